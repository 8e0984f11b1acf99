//! What a shader costs.

use super::{Class, File, Opcode, Shader};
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

/// An `IF` or a loop whose end is yet to come.
struct Region {
    before: u64,
    trips: u64,
    other_arm: u64,
}

impl Shader {
    /// Counts its instructions and registers.
    pub fn stats(&self) -> Stats {
        let count = |class| self.instructions.iter().filter(|i| i.opcode.class() == class).count();
        Stats {
            instructions: self.instructions.len(),
            alu: count(Class::Alu),
            texture: count(Class::Texture),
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
        let mut open = Vec::new();
        // Calls go only to later routines, so each callee is costed before its callers.
        for (place, routine) in self.routines.iter().enumerate().rev() {
            let mut cost = 0_u64;
            for instruction in &self.instructions[routine.instructions.clone()] {
                let with_this = cost.saturating_add(1);
                cost = match instruction.opcode {
                    Opcode::If | Opcode::Rep | Opcode::Loop => {
                        let is_loop = instruction.opcode != Opcode::If;
                        let trips = if is_loop { self.trip_count(instruction).into() } else { 1 };
                        open.push(Region { before: with_this, trips, other_arm: 0 });
                        0
                    }
                    Opcode::Else => {
                        open.last_mut().expect("regions nest").other_arm = with_this;
                        0
                    }
                    Opcode::EndIf | Opcode::EndRep | Opcode::EndLoop => {
                        let region = open.pop().expect("regions nest");
                        let body = cost.max(region.other_arm).saturating_add(1);
                        region.before.saturating_add(body.saturating_mul(region.trips))
                    }
                    Opcode::Cal => with_this.saturating_add(costs[usize::from(instruction.callee)]),
                    _ => with_this,
                };
            }
            costs[place] = cost;
        }
        costs.first().copied().unwrap_or(0)
    }
}
