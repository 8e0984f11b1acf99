//! Making operands from others.

use crate::il::{Destination, Instruction, Mask, Opcode, Register, Source};

/// One lane of a source, in all four.
pub(super) fn lane(source: Source, lane: usize) -> Source {
    Source { swizzle: [source.swizzle[lane]; 4], ..source }
}

pub(super) fn negated(source: Source) -> Source {
    Source { negate: (!Mask::from_bits(source.negate)).bits(), ..source }
}

pub(super) fn magnitude(source: Source) -> Source {
    Source { absolute: true, negate: 0, ..source }
}

/// The lanes that an instruction reads of one of its sources.
pub(super) fn lanes_read(instruction: &Instruction, source: usize) -> Mask {
    Mask::from_bits(instruction.lanes_read(source))
}

/// The components of that source's register which those lanes select.
pub(super) fn components_read(instruction: &Instruction, source: usize) -> Mask {
    Mask::from_bits(instruction.components_read(source))
}

/// Where a result goes, and whether it is clamped on the way.
#[derive(Clone, Copy)]
pub(super) struct Sink {
    pub register: Register,
    pub mask: Mask,
    pub saturate: bool,
}

impl Sink {
    pub fn new(register: Register, mask: Mask) -> Sink {
        Sink { register, mask, saturate: false }
    }

    /// Its mask is empty if the instruction has no result.
    pub fn of(instruction: &Instruction) -> Sink {
        let Destination { register, mask } = instruction.destination;
        Sink { register, mask: Mask::from_bits(mask), saturate: instruction.saturate }
    }

    pub fn only(self, mask: Mask) -> Sink {
        Sink { mask, ..self }
    }

    pub fn read(self) -> Source {
        Source::new(self.register)
    }

    /// An instruction whose result goes here.
    pub fn instruction(self, opcode: Opcode, sources: &[Source]) -> Instruction {
        let mut instruction = Instruction::new(opcode);
        instruction.destination = Destination { register: self.register, mask: self.mask.bits() };
        instruction.saturate = self.saturate;
        instruction.sources[..sources.len()].copy_from_slice(sources);
        instruction
    }
}
