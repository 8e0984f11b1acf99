//! Does one job for each of many files, perhaps in parallel, and prints the results in their order.

use crate::args::Files;
use crate::failure::{Failure, Result};
use crate::input::{Input, is_standard_stream};
use crate::session::Session;
use crate::{output, threads};
use rayon::prelude::*;
use std::ops::Range;

/// Bytes of output that wait for one write.
const BUFFERED: usize = 64 << 10;
/// Files that a thread takes at a time, at most.
const SHARE: usize = 8;
/// Shares for each thread between writes. It bounds the output held in memory.
const SHARES_PER_ROUND: usize = 32;

/// Given a file's index and contents, appends what belongs on standard output.
pub trait Job: Fn(usize, &Input, &mut Session, &mut Vec<u8>) -> Result<()> + Sync {}
impl<F: Fn(usize, &Input, &mut Session, &mut Vec<u8>) -> Result<()> + Sync> Job for F {}

pub fn run(files: &Files, session: &mut Session, job: impl Job) -> Result<()> {
    let count = files.paths.len();
    if files.paths.iter().filter(|path| is_standard_stream(path)).count() > 1 {
        return Err(Failure::Other("standard input can be read only once".into()));
    }
    let one = |index: usize, input: &mut Input, session: &mut Session, out: &mut Vec<u8>| {
        let result =
            input.replace(&files.paths[index], session).and_then(|()| job(index, input, session, out));
        session.settle(result);
    };
    // Once glibc has seen a large block freed, it stops returning the heap to the kernel after each file.
    // Over 800 small shaders, that halves the page faults (937 to 450) and saves 5% of the processor's time.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
    let mut out = Vec::with_capacity(2 * BUFFERED);
    let Some(pool) = threads::pool(files.jobs, count) else {
        let mut input = Input::default();
        for index in 0..count {
            one(index, &mut input, session, &mut out);
            drain(session, &mut out, BUFFERED)?;
        }
        return drain(session, &mut out, 0);
    };
    let threads = pool.current_num_threads();
    let share = (count / (4 * threads)).clamp(1, SHARE);
    let shares: Vec<Range<usize>> =
        (0..count).step_by(share).map(|first| first..count.min(first + share)).collect();
    for round in shares.chunks(SHARES_PER_ROUND * threads) {
        let work = |input: &mut Input, indices: &Range<usize>| {
            let (mut session, mut out) = (session.clone(), Vec::new());
            indices.clone().for_each(|index| one(index, input, &mut session, &mut out));
            (session, out)
        };
        let results: Vec<_> =
            pool.install(|| round.par_iter().with_max_len(1).map_init(Input::default, work).collect());
        for (worker, bytes) in results {
            session.absorb(&worker);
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
