//! What has to be settled before an attempt at lowering: which functions stay subroutines, and which variables live in
//! fixed registers.
//!
//! A variable gets fixed registers if a subroutine shares it with its callers, since each routine is a graph of its
//! own, or if an earlier attempt promoted it: see `promotion.rs`. At first there are none of either.

use super::survey::Survey;
use crate::check::tree::{FunctionId, Storage, Unit, VariableId};

/// Once inlining has passed its limit, functions of at least this many operations stay subroutines.
pub(super) const SUBROUTINE_SIZE: u32 = 100;
/// A load is never a constant, so to fix one variable can make an index unknown, and another need fixing too. After this
/// many rounds the rest make do with selects and phis.
const PROMOTION_ROUNDS: u32 = 3;

#[derive(Default)]
pub(super) struct Plan {
    /// Each is before those that it calls.
    pub subroutines: Vec<FunctionId>,
    /// By function: its size, if it is a subroutine. Empty until subroutines have been chosen.
    pub subroutine_sizes: Vec<Option<u32>>,
    /// By variable. Empty until subroutines have been chosen or a variable promoted.
    is_fixed: Vec<bool>,
    promotion_rounds: u32,
}

impl Plan {
    pub fn has_chosen_subroutines(&self) -> bool {
        !self.subroutine_sizes.is_empty()
    }

    pub fn is_subroutine(&self, id: FunctionId) -> bool {
        self.has_chosen_subroutines() && self.subroutine_sizes[id].is_some()
    }

    /// If false, no variable is in fixed registers.
    pub fn may_fix_variables(&self) -> bool {
        !self.is_fixed.is_empty()
    }

    pub fn is_fixed(&self, id: VariableId) -> bool {
        self.may_fix_variables() && self.is_fixed[id]
    }

    pub fn allows_promotion(&self) -> bool {
        self.promotion_rounds < PROMOTION_ROUNDS
    }

    pub fn fix_promoted(&mut self, unit: &Unit, promoted: &[VariableId]) {
        self.promotion_rounds += 1;
        self.fix(unit, promoted.iter().copied());
    }

    fn fix(&mut self, unit: &Unit, variables: impl Iterator<Item = VariableId>) {
        self.is_fixed.resize(unit.variables.len(), false);
        variables.for_each(|id| self.is_fixed[id] = true);
    }

    /// Keeps the functions of at least `least_size` as subroutines, and fixes the variables that they share.
    pub fn choose_subroutines(&mut self, unit: &Unit, main: FunctionId, least_size: u32) {
        let mut whole_shader = Survey::new(unit, &[]);
        whole_shader.reach(&[main], unit.initializers);
        self.subroutine_sizes = vec![None; unit.functions.len()];
        for &(id, size) in whole_shader.reached.iter().rev() {
            // No register can pass a sampler, so a function that takes one is always inlined.
            let mut parameters = unit.functions[id].parameters.iter();
            let takes_sampler =
                parameters.any(|&parameter| unit.variables[parameter].ty.has_sampler(unit.structs));
            if id != main && !takes_sampler && size >= least_size {
                self.subroutine_sizes[id] = Some(size);
                self.subroutines.push(id);
            }
        }

        let mut in_subroutines = Survey::new(unit, &[]);
        in_subroutines.reach(&self.subroutines, &[]);
        let is_shared = |&id: &VariableId| {
            in_subroutines.is_named(id)
                && matches!(unit.variables[id].storage, Storage::Global | Storage::Output)
        };
        self.fix(unit, (0..unit.variables.len() as u32).map(VariableId).filter(is_shared));
    }
}
