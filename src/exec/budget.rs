//! What work costs, and how much of it a shader may do. docs/executor.md states the rules.
//!
//! A unit is the time of one plain instruction, about 100 ns at most, whether for a quad on the reference
//! interpreter or for a batch on the SIMD engine. No cost may depend on an invocation whose result is
//! unused: it holds what earlier batches left, which differs with the number of threads.

use super::ShadeError;
use crate::Limits;
use crate::il::{Class, Opcode};

/// An index that differs between the invocations of a batch, for each component that it moves.
pub(super) const DIVERGENT_INDEX: u64 = 8;
/// Each angle that is too large for the polynomials. Its sine or cosine is slow by any method.
pub(super) const HUGE_ANGLE: u64 = 1;
/// A batch of lookups in textures that do not say what they cost.
pub(super) const UNKNOWN_TEXTURE: u32 = 24;
/// A batch of `TXF`s, in any texture.
pub(super) const FETCH: u64 = 24;

/// What an instruction costs on either engine. The SIMD engine adds to it when it leaves its quick paths.
pub(super) fn instruction_cost(opcode: Opcode) -> u64 {
    match opcode {
        Opcode::Ex2 | Opcode::F2i | Opcode::F2u | Opcode::Lg2 => 2,
        Opcode::Cos | Opcode::Idiv | Opcode::Imod | Opcode::Sin | Opcode::Udiv | Opcode::Umod => 3,
        Opcode::Exp | Opcode::F2h | Opcode::H2f | Opcode::Log | Opcode::Pow => 4,
        Opcode::Scs => 6,
        _ if opcode.class() == Class::Texture => 5,
        _ => 1,
    }
}

/// What a function costs when the SIMD engine computes it one invocation at a time.
pub(super) fn one_by_one_cost(opcode: Opcode, invocations: u32) -> u64 {
    let invocations_per_unit = if matches!(opcode, Opcode::Log | Opcode::Pow) { 1 } else { 6 };
    invocations.div_ceil(invocations_per_unit).into()
}

/// Bounds the work of each group of invocations that run together: a quad, or a batch. A group is *endless* if
/// only the cap on trips ended one of its loops. All of a draw's endless groups must also fit in one budget.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    limit: u64,
    /// The trip count that the compiler gives a loop whose end it cannot see.
    loop_cap: u32,
    /// What the current group may still spend.
    left: u64,
    /// Whether the current group is endless.
    is_endless: bool,
    /// What endless groups have spent in this draw.
    pub spent_endlessly: u64,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget::new(Limits::default().executed_instructions.into())
    }
}

impl Budget {
    pub fn new(limit: u64) -> Budget {
        let loop_cap = Limits::default().loop_iterations;
        Budget { limit, loop_cap, left: limit, is_endless: false, spent_endlessly: 0 }
    }

    pub fn start_group(&mut self) {
        (self.left, self.is_endless) = (self.limit, false);
    }

    #[inline(always)]
    pub fn spend(&mut self, cost: u64) -> Result<(), ShadeError> {
        self.left = self.left.checked_sub(cost).ok_or(ShadeError::OverBudget { limit: self.limit })?;
        Ok(())
    }

    /// Spends in the middle of a run, where nothing can fail. If that leaves nothing, the run's exit fails.
    #[inline(always)]
    pub fn surcharge(&mut self, cost: u64) {
        self.left = self.left.saturating_sub(cost);
    }

    /// Notes that a loop has made all of its trips, and that some invocation had not left it.
    #[inline(always)]
    pub fn exhaust_loop(&mut self, trips: u32) {
        self.is_endless |= trips == self.loop_cap;
    }

    pub fn finish_group(&mut self) -> Result<(), ShadeError> {
        if !self.is_endless {
            return Ok(());
        }
        self.spent_endlessly = self.spent_endlessly.saturating_add(self.limit - self.left);
        self.check(self.spent_endlessly)
    }

    pub fn check(&self, spent: u64) -> Result<(), ShadeError> {
        if spent > self.limit { Err(ShadeError::OverBudget { limit: self.limit }) } else { Ok(()) }
    }
}
