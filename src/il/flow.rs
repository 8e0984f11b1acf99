//! Basic blocks and loop counts.

use super::{Instruction, Shader, Source};
use std::ops::Range;

/// A run of instructions that is entered only at its start, and in which only the last can branch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// Its place among all of the shader's blocks. The text labels it `b<number>`, unless it starts a routine.
    pub number: usize,
    /// Its routine's place in [`Shader::routines`].
    pub routine: usize,
    /// Its part of [`Shader::instructions`]; empty only if the routine is.
    pub instructions: Range<usize>,
}

impl Shader {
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

    /// What a source that names a constant register directly reads, outside `SWZ`.
    pub(crate) fn constant_value(&self, source: &Source) -> [f32; 4] {
        let bits = self.constants[usize::from(source.register.index)];
        source.swizzle.map(|selector| {
            let value = f32::from_bits(bits[selector as usize]);
            let value = if source.absolute { value.abs() } else { value };
            if source.negate == 0 { value } else { -value }
        })
    }

    /// How often a `REP` or `LOOP` runs its body, unless it is left early.
    pub(crate) fn trip_count(&self, instruction: &Instruction) -> u32 {
        self.constant_value(&instruction.sources[0])[0] as u32
    }
}
