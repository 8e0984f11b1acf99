//! Starts as many threads as `--jobs` asks for.

use rayon::{ThreadPool, ThreadPoolBuilder};
use std::num::NonZeroUsize;

/// A pool of at most `useful` threads. `None` leaves the work to this thread, also if no other can be started.
pub fn pool(jobs: Option<NonZeroUsize>, useful: usize) -> Option<ThreadPool> {
    let wanted = || jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let threads = if useful > 1 { wanted().min(useful) } else { 1 };
    if threads > 1 { ThreadPoolBuilder::new().num_threads(threads).build().ok() } else { None }
}
