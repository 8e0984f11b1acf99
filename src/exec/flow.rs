//! Structured control flow over a mask of invocations, for both executors.
//!
//! No routine can call itself, so each `IF`, loop and routine has one fixed home for its waiting
//! invocations, and there is no stack.

use super::ShadeError;
use super::budget::{Budget, instruction_cost};
use super::wide::{Invocations, whole_quads};
use crate::Stage;
use crate::il::{Instruction, Opcode, Shader};
use std::ops::Range;

/// What follows a run of straight-line instructions. An `opener` is the index of the run that ends
/// in the matching `IF`, `REP` or `LOOP`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    If,
    Else {
        opener: usize,
    },
    EndIf {
        opener: usize,
    },
    Loop {
        trips: u32,
    },
    EndLoop {
        opener: usize,
    },
    Break {
        opener: usize,
    },
    Continue {
        opener: usize,
    },
    Call {
        routine: usize,
    },
    Return {
        routine: usize,
    },
    /// The end of a routine, which is no instruction.
    End {
        routine: usize,
    },
}

/// Straight-line instructions. The one after them is their exit.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub body: Range<usize>,
    pub exit: Exit,
    /// The run whose exit closes the innermost arm, loop or routine that this one is in.
    pub closer: usize,
    /// What the budget pays for the body and the exit.
    cost: u64,
}

impl Run {
    fn new(shader: &Shader, body: Range<usize>, exit: Exit) -> Run {
        let costs = shader.instructions[body.clone()].iter().map(|each| instruction_cost(each.opcode));
        Run { cost: 1 + costs.sum::<u64>(), body, exit, closer: 0 }
    }
}

/// A shader's control flow.
#[derive(Debug)]
pub(super) struct Flowchart {
    pub runs: Vec<Run>,
    /// Each routine's first run.
    entries: Vec<usize>,
    /// Some instruction reads the other invocations of its quad.
    needs_helpers: bool,
}

/// Whether an instruction takes differences across its quad.
pub(super) fn reads_neighbours(stage: Stage, opcode: Opcode) -> bool {
    use Opcode::{Ddx, Ddy, Tex, Txb, Txp};
    stage == Stage::Fragment && matches!(opcode, Ddx | Ddy | Tex | Txb | Txp)
}

impl Flowchart {
    pub fn new(shader: &Shader) -> Flowchart {
        let (mut runs, mut entries) = (Vec::new(), Vec::new());
        let (mut openers, mut loops) = (Vec::new(), Vec::new());
        for (routine, definition) in shader.routines.iter().enumerate() {
            entries.push(runs.len());
            let mut start = definition.instructions.start;
            for index in definition.instructions.clone() {
                let instruction = &shader.instructions[index];
                let here = runs.len();
                let innermost = |open: &[usize]| *open.last().expect("the verifier has matched the nesting");
                let exit = match instruction.opcode {
                    Opcode::If => Exit::If,
                    Opcode::Else => Exit::Else { opener: innermost(&openers) },
                    Opcode::EndIf => Exit::EndIf { opener: innermost(&openers) },
                    Opcode::Rep | Opcode::Loop => Exit::Loop { trips: shader.trip_count(instruction) },
                    Opcode::EndRep | Opcode::EndLoop => Exit::EndLoop { opener: innermost(&openers) },
                    Opcode::Brk => Exit::Break { opener: innermost(&loops) },
                    Opcode::Cont => Exit::Continue { opener: innermost(&loops) },
                    Opcode::Cal => Exit::Call { routine: instruction.callee.into() },
                    Opcode::Ret => Exit::Return { routine },
                    _ => continue,
                };
                match exit {
                    Exit::If => openers.push(here),
                    Exit::EndIf { .. } => _ = openers.pop(),
                    Exit::Loop { .. } => _ = (openers.push(here), loops.push(here)),
                    Exit::EndLoop { .. } => _ = (openers.pop(), loops.pop()),
                    _ => {}
                }
                runs.push(Run::new(shader, start..index, exit));
                start = index + 1;
            }
            runs.push(Run::new(shader, start..definition.instructions.end, Exit::End { routine }));
        }
        if runs.is_empty() {
            runs.push(Run::new(shader, 0..0, Exit::End { routine: 0 }));
            entries.push(0);
        }
        find_closers(&mut runs);
        let needs_helpers = shader.instructions.iter().any(|i| reads_neighbours(shader.stage, i.opcode));
        Flowchart { runs, entries, needs_helpers }
    }

    /// The `LOOP` whose counter must be written on entering a run, and the index of the run that it ends.
    pub fn counter<'a>(&self, shader: &'a Shader, run: usize) -> Option<(&'a Instruction, usize)> {
        let before = shader.instructions.get(self.runs[run].body.start.checked_sub(1)?)?;
        (before.opcode == Opcode::Loop).then(|| (before, run - 1))
    }
}

fn find_closers(runs: &mut [Run]) {
    let (mut closer, mut outer) = (0, Vec::new());
    for (index, run) in runs.iter_mut().enumerate().rev() {
        match run.exit {
            Exit::End { .. } | Exit::Else { .. } => closer = index,
            Exit::EndIf { .. } | Exit::EndLoop { .. } => outer.push(std::mem::replace(&mut closer, index)),
            Exit::If | Exit::Loop { .. } => {
                closer = outer.pop().expect("the verifier has matched the nesting")
            }
            _ => {}
        }
        run.closer = closer;
    }
}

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
    /// By opener.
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
            next = self.take_exit(flowchart, flowchart.runs[idle].closer, 0);
        }
        Ok(next)
    }

    fn take_exit(&mut self, flowchart: &Flowchart, run: usize, passing: Invocations) -> Option<usize> {
        let (passed, failed) = (self.active & passing, self.active & !passing);
        match flowchart.runs[run].exit {
            Exit::If => (self.active, self.regions[run].waiting) = (passed, failed),
            Exit::Else { opener } => std::mem::swap(&mut self.active, &mut self.regions[opener].waiting),
            Exit::EndIf { opener } => self.active |= self.regions[opener].waiting,
            Exit::Loop { trips: 0 } => return Some(flowchart.runs[run + 1].closer + 1),
            Exit::Loop { trips } => self.regions[run] = Progress { trips, ..Progress::default() },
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

    /// Ends a trip. A quad leaves once only discarded invocations, or helpers that nothing reads, are in the loop.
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
