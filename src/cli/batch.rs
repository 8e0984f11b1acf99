//! Does one job for each of many files, perhaps in parallel, and prints the results in their order.

use crate::failure::Result;
use crate::input::Input;
use crate::session::Session;
use crate::{output, threads};
use rayon::prelude::*;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;

/// Bytes of output that wait for one write.
const BUFFERED: usize = 64 << 10;
/// Files that a thread takes at a time, at most.
const SHARE: usize = 8;
/// Shares for each thread between writes. It bounds the output held in memory.
const SHARES_PER_ROUND: usize = 32;

/// Given a file's index and contents, `job` appends what belongs on standard output.
pub fn read_each(
    paths: &[PathBuf],
    jobs: Option<NonZeroUsize>,
    session: &mut Session,
    job: impl Fn(usize, &Input, &mut Session, &mut Vec<u8>) -> Result<()> + Sync,
) -> Result<()> {
    each(paths.len(), jobs, session, |index, input: &mut Input, session, out| {
        input.replace(&paths[index], session)?;
        job(index, input, session, out)
    })
}

/// Does `job` for each index below `count`, with a `Scratch` that is reused from one to the next.
pub fn each<Scratch: Default>(
    count: usize,
    jobs: Option<NonZeroUsize>,
    session: &mut Session,
    job: impl Fn(usize, &mut Scratch, &mut Session, &mut Vec<u8>) -> Result<()> + Sync,
) -> Result<()> {
    let one = |index: usize, scratch: &mut Scratch, session: &mut Session, out: &mut Vec<u8>| {
        let result = job(index, scratch, session, out);
        session.settle(result);
    };
    // Once glibc has seen a large block freed, it stops returning the heap to the kernel after each file.
    // Over 800 small shaders, that halves the page faults (937 to 450) and saves 5% of the processor's time.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
    let mut out = Vec::with_capacity(2 * BUFFERED);
    let Some(pool) = threads::pool(jobs, count) else {
        let mut scratch = Scratch::default();
        for index in 0..count {
            one(index, &mut scratch, session, &mut out);
            drain(session, &mut out, BUFFERED)?;
        }
        return drain(session, &mut out, 0);
    };
    let threads = pool.current_num_threads();
    let share = (count / (4 * threads)).clamp(1, SHARE);
    let shares: Vec<Range<usize>> =
        (0..count).step_by(share).map(|first| first..count.min(first + share)).collect();
    for round in shares.chunks(SHARES_PER_ROUND * threads) {
        let work = |scratch: &mut Scratch, indices: &Range<usize>| {
            let (mut session, mut out) = (session.fork(), Vec::new());
            indices.clone().for_each(|index| one(index, scratch, &mut session, &mut out));
            (session, out)
        };
        let results: Vec<_> =
            pool.install(|| round.par_iter().with_max_len(1).map_init(Scratch::default, work).collect());
        for (worker, bytes) in results {
            session.absorb(worker);
            out.extend(bytes);
            drain(session, &mut out, BUFFERED)?;
        }
    }
    drain(session, &mut out, 0)
}

/// Writes the messages, and the output once there are `least` bytes of it.
fn drain(session: &mut Session, out: &mut Vec<u8>, least: usize) -> Result<()> {
    session.flush();
    if out.len() >= least {
        output::print(out)?;
        out.clear();
    }
    Ok(())
}
