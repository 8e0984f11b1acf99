//! A shader as runs of straight-line instructions, with the target of every jump worked out in advance.

use super::budget::instruction_cost;
use crate::Stage;
use crate::il::{Control, Instruction, Nesting, Opcode, Property, Shader};
use std::ops::Range;

/// What follows a run of straight-line instructions.
///
/// An `opener` is the index of the run that ends in the matching `IF`, `REP` or `LOOP`, and a `closer` that of
/// the run that ends in the matching `ENDIF`, `ENDREP` or `ENDLOOP`. `End` is the end of a routine, which is no
/// instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    If { closer: usize },
    Else { opener: usize },
    EndIf { opener: usize },
    Loop { closer: usize, trips: u32 },
    EndLoop { opener: usize },
    Break { opener: usize },
    Continue { opener: usize },
    Call { routine: usize },
    Return { routine: usize },
    End { routine: usize },
}

/// Straight-line instructions. The one after them is their exit.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub body: Range<usize>,
    pub exit: Exit,
    /// The last run of the innermost arm, loop or routine that this one is in. With no invocation active,
    /// everything up to that run's exit is skipped.
    pub skip_to: usize,
    /// What the budget pays for the body and the exit.
    pub cost: u64,
}

impl Run {
    fn new(shader: &Shader, body: Range<usize>, exit: Exit, skip_to: usize) -> Run {
        let costs = shader.instructions[body.clone()].iter().map(|each| instruction_cost(each.opcode));
        Run { cost: 1 + costs.sum::<u64>(), body, exit, skip_to }
    }
}

/// A shader's control flow.
#[derive(Clone, Debug)]
pub(super) struct Flowchart {
    pub runs: Vec<Run>,
    /// Each routine's first run.
    pub entries: Vec<usize>,
    /// Some instruction reads its quad, so that uncovered and discarded fragments must run too, as helpers.
    pub needs_helpers: bool,
}

/// Whether an instruction's result depends on the other fragments of its quad.
pub(super) fn reads_quad(stage: Stage, opcode: Opcode) -> bool {
    stage == Stage::Fragment && opcode.has(Property::ReadsQuad)
}

impl Flowchart {
    pub fn new(shader: &Shader) -> Flowchart {
        let (nestings, run_of) = (shader.regions(), run_of_each_instruction(shader));
        let (mut runs, mut entries) = (Vec::new(), Vec::new());
        for (routine, definition) in shader.routines.iter().enumerate() {
            let Range { mut start, end } = definition.instructions;
            let exits = (start..end).filter(|&index| shader.instructions[index].opcode.ends_block());
            let last_run = runs.len() + exits.clone().count();
            entries.push(runs.len());
            for index in exits {
                let (instruction, nesting) = (&shader.instructions[index], &nestings[index]);
                let exit = Exit::of(shader, instruction, nesting, routine, &run_of);
                let skip_to = match nesting.around {
                    _ if instruction.opcode.closes() => runs.len(),
                    Some(region) => {
                        run_of[region.otherwise.filter(|&it| index < it).unwrap_or(region.closer)]
                    }
                    None => last_run,
                };
                runs.push(Run::new(shader, start..index, exit, skip_to));
                start = index + 1;
            }
            runs.push(Run::new(shader, start..end, Exit::End { routine }, last_run));
        }
        // A shader with no `main` ends at once.
        if runs.is_empty() {
            runs.push(Run::new(shader, 0..0, Exit::End { routine: 0 }, 0));
            entries.push(0);
        }
        let needs_helpers = shader.instructions.iter().any(|it| reads_quad(shader.stage, it.opcode));
        Flowchart { runs, entries, needs_helpers }
    }

    /// If a run starts the body of a `LOOP`, which writes its counter before each trip: that instruction, and
    /// the loop's opener.
    pub fn counter<'a>(&self, shader: &'a Shader, run: usize) -> Option<(&'a Instruction, usize)> {
        let before = shader.instructions.get(self.runs[run].body.start.checked_sub(1)?)?;
        (before.opcode == Opcode::Loop).then(|| (before, run - 1))
    }
}

/// For each instruction, the index of the run that it is in or is the exit of.
fn run_of_each_instruction(shader: &Shader) -> Vec<usize> {
    let (mut run_of, mut run) = (Vec::with_capacity(shader.instructions.len()), 0);
    for routine in &shader.routines {
        for instruction in &shader.instructions[routine.instructions.clone()] {
            run_of.push(run);
            run += usize::from(instruction.opcode.ends_block());
        }
        run += 1;
    }
    run_of
}

impl Exit {
    /// What an instruction that ends a block does.
    fn of(
        shader: &Shader,
        instruction: &Instruction,
        nesting: &Nesting,
        routine: usize,
        run_of: &[usize],
    ) -> Exit {
        // Only `BRK` and `CONT` act on a region that is not their own.
        let region = || nesting.own.or(nesting.innermost_loop).expect("the verifier has matched the nesting");
        let (opener, closer) = (|| run_of[region().opener], || run_of[region().closer]);
        match instruction.opcode.control().expect("the instruction ends a block") {
            Control::If => Exit::If { closer: closer() },
            Control::Else => Exit::Else { opener: opener() },
            Control::EndIf => Exit::EndIf { opener: opener() },
            Control::Loop => Exit::Loop { closer: closer(), trips: shader.trip_count(instruction) },
            Control::EndLoop => Exit::EndLoop { opener: opener() },
            Control::Break => Exit::Break { opener: opener() },
            Control::Continue => Exit::Continue { opener: opener() },
            Control::Call => Exit::Call { routine: instruction.callee.into() },
            Control::Return => Exit::Return { routine },
        }
    }
}
