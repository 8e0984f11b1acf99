//! Basic blocks, the nesting of branches and loops, and loop counts.

use super::{Control, Instruction, Opcode, Shader};
use std::ops::Range;

/// A run of instructions that is entered only at its start, and in which only the last can branch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// Its index among all of the shader's blocks. The text labels it `b<number>`, unless it starts a routine.
    pub number: usize,
    /// Its routine's index in [`Shader::routines`].
    pub routine: usize,
    /// Its part of [`Shader::instructions`]; empty only if the routine is.
    pub instructions: Range<usize>,
}

/// A branch or a loop, by the indices of its instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Region {
    /// Its `IF`, `REP` or `LOOP`.
    pub opener: usize,
    /// Its `ELSE`, if it has one.
    pub otherwise: Option<usize>,
    /// Its `ENDIF`, `ENDREP` or `ENDLOOP`.
    pub closer: usize,
}

/// Where one instruction lies among its routine's branches and loops.
/// The instructions that open, divide and close a region lie outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nesting {
    /// How many regions it is in.
    pub depth: usize,
    /// The region that it opens, divides or closes.
    pub own: Option<Region>,
    /// The innermost region that it is in.
    pub around: Option<Region>,
    /// The innermost loop that it is in, which a `BRK` or `CONT` acts on.
    pub innermost_loop: Option<Region>,
}

impl Shader {
    /// For each instruction, where it lies among the branches and loops.
    pub fn regions(&self) -> Vec<Nesting> {
        let mut nestings: Vec<Nesting> = Vec::with_capacity(self.instructions.len());
        // The regions that are open, each with the innermost loop in it.
        let mut open: Vec<(Region, Option<Region>)> = Vec::new();
        let mut in_order = self.matched_regions().into_iter();
        for Instruction { opcode, .. } in &self.instructions {
            let closed = opcode.closes().then(|| open.pop().expect("regions nest").0);
            let own = closed.or_else(|| opcode.opens().then(|| in_order.next()).flatten());
            let (around, innermost_loop) = (open.last().map(|it| it.0), open.last().and_then(|it| it.1));
            nestings.push(Nesting { depth: open.len(), own, around, innermost_loop });
            if let Some(region) = own.filter(|_| opcode.opens()) {
                open.push((
                    region,
                    if opcode.control() == Some(Control::Loop) { own } else { innermost_loop },
                ));
            }
        }
        nestings
    }

    /// Every region, in the order of their openers.
    fn matched_regions(&self) -> Vec<Region> {
        let (mut regions, mut open) = (Vec::<Region>::new(), Vec::<usize>::new());
        for (index, Instruction { opcode, .. }) in self.instructions.iter().enumerate() {
            if *opcode == Opcode::Else {
                regions[*open.last().expect("regions nest")].otherwise = Some(index);
            } else if opcode.closes() {
                regions[open.pop().expect("regions nest")].closer = index;
            } else if opcode.opens() {
                open.push(regions.len());
                regions.push(Region { opener: index, otherwise: None, closer: index });
            }
        }
        regions
    }

    /// The basic blocks of all routines, in order.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        let (mut number, mut routine, mut start) = (0, 0, 0);
        std::iter::from_fn(move || {
            let routine_end = self.routines.get(routine)?.instructions.end;
            let branch = self.instructions[start..routine_end].iter().position(|i| i.opcode.ends_block());
            let end = branch.map_or(routine_end, |offset| start + offset + 1);
            let block = Block { number, routine, instructions: start..end };
            (number, start) = (number + 1, end);
            routine += usize::from(end == routine_end);
            Some(block)
        })
    }

    /// What a `REP` or `LOOP` reads: its count in x, and a `LOOP`'s first value and step in y and z.
    pub(crate) fn loop_control(&self, instruction: &Instruction) -> [f32; 4] {
        instruction.sources[0].constant_value(&self.constants).expect("a loop reads a constant directly")
    }

    /// How often a `REP` or `LOOP` runs its body, unless it is left early.
    pub(crate) fn trip_count(&self, instruction: &Instruction) -> u32 {
        self.loop_control(instruction)[0] as u32
    }
}
