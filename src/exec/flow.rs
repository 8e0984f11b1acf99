//! Structured control flow for both executors, which run a group of invocations in step.
//!
//! An invocation that does not take an arm, or has left a loop, waits while the others run, and rejoins them
//! at the end. No routine can call itself, so each `IF`, loop and routine needs room for only one set of
//! waiting invocations, and there is no stack.

use super::ShadeError;
use super::budget::Budget;
use super::flowchart::{Exit, Flowchart};
use super::wide::{Invocations, whole_quads};

/// The state of one `IF`, loop or routine.
#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    /// Invocations that rejoin at its end, or at the `ELSE`.
    waiting: Invocations,
    /// Invocations that rejoin for the next trip.
    continued: Invocations,
    trip: u32,
    trips: u32,
    /// The run to return to.
    caller: usize,
}

/// Which invocations of a batch are where.
#[derive(Clone, Debug)]
pub(super) struct Flow {
    /// The invocations that execute the current run.
    pub active: Invocations,
    /// The invocations whose results are wanted: covered, and not discarded.
    pub live: Invocations,
    discarded: Invocations,
    /// The invocations that can affect a live one.
    pub wanted: Invocations,
    needs_helpers: bool,
    /// Each branch and loop, by the index of its opener.
    regions: Vec<Progress>,
    routines: Vec<Progress>,
    pub budget: Budget,
}

impl Flow {
    pub fn new(flowchart: &Flowchart) -> Flow {
        Flow {
            active: 0,
            live: 0,
            discarded: 0,
            wanted: 0,
            needs_helpers: flowchart.needs_helpers,
            regions: vec![Progress::default(); flowchart.runs.len()],
            routines: vec![Progress::default(); flowchart.entries.len()],
            budget: Budget::default(),
        }
    }

    /// Readies a batch, which starts at run 0.
    pub fn start(&mut self, live: Invocations) {
        (self.active, self.discarded) = (Invocations::MAX, 0);
        self.routines[0].waiting = 0;
        self.set_live(live);
        self.budget.start_group();
    }

    fn set_live(&mut self, live: Invocations) {
        self.live = live;
        self.wanted = if self.needs_helpers { whole_quads(live) } else { live };
    }

    pub fn discard(&mut self, invocations: Invocations) {
        self.discarded |= invocations & self.active;
        self.set_live(self.live & !self.discarded);
    }

    /// The invocations whose results the current run must get right.
    #[inline(always)]
    pub fn needed(&self) -> Invocations {
        self.active & self.wanted
    }

    /// The trips that a loop has finished.
    pub fn trip(&self, opener: usize) -> u32 {
        self.regions[opener].trip
    }

    /// Takes a run's exit, given the invocations that pass its condition. Gives the next run to execute, if any.
    #[inline(always)]
    pub fn leave(
        &mut self,
        flowchart: &Flowchart,
        run: usize,
        passing: Invocations,
    ) -> Result<Option<usize>, ShadeError> {
        self.budget.spend(flowchart.runs[run].cost)?;
        let mut next = self.take_exit(flowchart, run, passing);
        while let Some(idle) = next.filter(|_| self.needed() == 0) {
            next = self.take_exit(flowchart, flowchart.runs[idle].skip_to, 0);
        }
        Ok(next)
    }

    fn take_exit(&mut self, flowchart: &Flowchart, run: usize, passing: Invocations) -> Option<usize> {
        let (passed, failed) = (self.active & passing, self.active & !passing);
        match flowchart.runs[run].exit {
            Exit::If { .. } => (self.active, self.regions[run].waiting) = (passed, failed),
            Exit::Else { opener } => std::mem::swap(&mut self.active, &mut self.regions[opener].waiting),
            Exit::EndIf { opener } => self.active |= self.regions[opener].waiting,
            Exit::Loop { closer, trips: 0 } => return Some(closer + 1),
            Exit::Loop { trips, .. } => self.regions[run] = Progress { trips, ..Progress::default() },
            Exit::EndLoop { opener } if self.repeats(opener) => return Some(opener + 1),
            Exit::EndLoop { opener } => self.active |= self.regions[opener].waiting,
            Exit::Break { opener } => {
                self.regions[opener].waiting |= passed;
                self.active = failed;
            }
            Exit::Continue { opener } => {
                self.regions[opener].continued |= passed;
                self.active = failed;
            }
            Exit::Call { routine } => {
                self.routines[routine] = Progress { waiting: failed, caller: run + 1, ..Progress::default() };
                self.active = passed;
                return Some(flowchart.entries[routine]);
            }
            Exit::Return { routine } => {
                self.routines[routine].waiting |= passed;
                self.active = failed;
            }
            Exit::End { routine: 0 } => return None,
            Exit::End { routine } => {
                self.active |= self.routines[routine].waiting;
                return Some(self.routines[routine].caller);
            }
        }
        Some(run + 1)
    }

    /// Ends a trip, and gives whether there is another. A quad leaves the loop once all of its invocations that
    /// are still in it are discarded, or are helpers that nothing reads.
    fn repeats(&mut self, opener: usize) -> bool {
        let region = &mut self.regions[opener];
        self.active |= std::mem::take(&mut region.continued);
        region.trip += 1;
        let keepers = self.active & self.wanted & !self.discarded;
        let leaving = self.active & self.wanted & !whole_quads(keepers);
        region.waiting |= leaving;
        self.active &= !leaving;
        if keepers != 0 && region.trip == region.trips {
            self.budget.exhaust_loop(region.trips);
        }
        keepers != 0 && region.trip < region.trips
    }
}
