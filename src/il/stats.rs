//! What a shader costs.

use super::{Class, File, Instruction, Opcode, Register, Shader};
use rustc_hash::FxHashSet;
use serde::Serialize;

/// A shader's size and worst-case work. It serialises as `--emit stats` prints it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Every statement but declarations, labels and `END`.
    pub instructions: usize,
    /// Arithmetic instructions.
    pub alu: usize,
    /// Texture lookups.
    pub texture: usize,
    /// Links in the chain of dependent lookups, by ARB's rule and in the order of the text; at least 1.
    pub texture_indirections: usize,
    /// Control flow instructions, with `SCC` and `KIL`.
    pub flow: usize,
    /// Temporary registers.
    pub temporaries: usize,
    /// Uniform and constant registers together.
    pub parameters: usize,
    /// Constant registers alone.
    pub constants: usize,
    /// Sampler slots.
    pub samplers: usize,
    /// The most instructions that one run can execute: the longer arm of each `IF`, and every trip
    /// of each loop. It saturates.
    pub worst_case_executed: u64,
}

/// The indices of the lookups and `KIL`s that each start another texture indirection
/// (ARB_fragment_program, issue 24): they read a temporary written since the last, or write one that
/// arithmetic has used since then.
pub(crate) fn new_indirections(instructions: &[Instruction]) -> impl Iterator<Item = usize> {
    let temporary = |register: Register| (register.file == File::Temp).then_some(register.index);
    let (mut written, mut computed_with) = (FxHashSet::default(), FxHashSet::default());
    (0..instructions.len()).filter(move |&index| {
        let instruction = &instructions[index];
        let result =
            temporary(instruction.destination.register).filter(|_| instruction.opcode.has_destination());
        let mut read = instruction.sources().iter().filter_map(|source| temporary(source.register));
        let mut starts = false;
        if instruction.opcode.class() == Class::Texture || instruction.opcode == Opcode::Kil {
            starts = read.any(|temp| written.contains(&temp))
                || result.is_some_and(|temp| computed_with.contains(&temp));
        } else {
            computed_with.extend(read.chain(result));
        }
        if starts {
            (written, computed_with) = Default::default();
        }
        written.extend(result);
        starts
    })
}

impl Shader {
    /// Counts its instructions and registers.
    pub fn stats(&self) -> Stats {
        let count = |class| self.instructions.iter().filter(|i| i.opcode.class() == class).count();
        Stats {
            instructions: self.instructions.len(),
            alu: count(Class::Alu),
            texture: count(Class::Texture),
            texture_indirections: 1 + new_indirections(&self.instructions).count(),
            flow: count(Class::Flow),
            temporaries: self.temps.into(),
            parameters: self.register_count(File::Uniform) + self.constants.len(),
            constants: self.constants.len(),
            samplers: self.register_count(File::Sampler),
            worst_case_executed: self.worst_case_executed(),
        }
    }

    fn worst_case_executed(&self) -> u64 {
        let mut costs = vec![0_u64; self.routines.len()];
        let regions = self.regions();
        // For an instruction that opens an arm or a loop, the cost of what came before it.
        let mut before = vec![0_u64; self.instructions.len()];
        // Calls go only to later routines, so each callee is costed before its callers.
        for (number, routine) in self.routines.iter().enumerate().rev() {
            let mut cost = 0_u64;
            for index in routine.instructions.clone() {
                let (instruction, with_this) = (&self.instructions[index], cost.saturating_add(1));
                cost = match regions[index].own {
                    Some(region) if index == region.closer => {
                        let opener = &self.instructions[region.opener];
                        let trips =
                            if opener.opcode == Opcode::If { 1 } else { self.trip_count(opener).into() };
                        let first_arm = region.otherwise.map_or(0, |otherwise| before[otherwise]);
                        before[region.opener]
                            .saturating_add(cost.max(first_arm).saturating_add(1).saturating_mul(trips))
                    }
                    Some(_) => {
                        before[index] = with_this;
                        0
                    }
                    None if instruction.opcode == Opcode::Cal => {
                        with_this.saturating_add(costs[usize::from(instruction.callee)])
                    }
                    None => with_this,
                };
            }
            costs[number] = cost;
        }
        costs.first().copied().unwrap_or(0)
    }
}
