//! What has to be settled before lowering: which functions stay subroutines, and which variables
//! live in fixed registers.

use crate::check::tree::{FunctionId, Storage, Unit, VariableId};
use crate::codegen::survey::Survey;

/// Once inlining is over budget, functions of this size stay subroutines.
pub(super) const SUBROUTINE_SIZE: u32 = 100;
/// Loads hide constants, so fixing one variable can show that another needs it too. After this many
/// rounds the rest make do with selects and phis.
const PROMOTION_ROUNDS: u32 = 3;

#[derive(Default)]
pub(super) struct Plan {
    /// Each before those that it calls.
    pub subroutines: Vec<FunctionId>,
    /// By function, the size of each that is a subroutine. Empty until they have been chosen.
    pub subroutine_sizes: Vec<Option<u32>>,
    /// By variable; empty if none is.
    is_fixed: Vec<bool>,
    promotion_rounds: u32,
}

impl Plan {
    pub fn inlines_everything(&self) -> bool {
        self.subroutine_sizes.is_empty()
    }

    pub fn is_subroutine(&self, id: FunctionId) -> bool {
        matches!(self.subroutine_sizes.get(id.0 as usize), Some(Some(_)))
    }

    pub fn fixes_nothing(&self) -> bool {
        self.is_fixed.is_empty()
    }

    pub fn is_fixed(&self, id: VariableId) -> bool {
        self.is_fixed.get(id.0 as usize) == Some(&true)
    }

    pub fn can_fix_more(&self) -> bool {
        self.promotion_rounds < PROMOTION_ROUNDS
    }

    fn fix(&mut self, unit: &Unit, variables: impl Iterator<Item = VariableId>) {
        self.is_fixed.resize(unit.variables.len(), false);
        variables.for_each(|id| self.is_fixed[id.0 as usize] = true);
    }

    pub fn fix_promoted(&mut self, unit: &Unit, promoted: &[VariableId]) {
        self.promotion_rounds += 1;
        self.fix(unit, promoted.iter().copied());
    }

    /// Keeps functions of at least `size` as subroutines. A sampler cannot be passed in a register,
    /// so a function that takes one is always inlined.
    pub fn choose_subroutines(&mut self, unit: &Unit, main: FunctionId, size: u32) {
        let mut survey = Survey::new(unit, &[]);
        survey.reach(&[main], unit.initializers);
        self.subroutine_sizes = vec![None; unit.functions.len()];
        for &id in survey.functions.iter().rev() {
            let mut parameters = unit.functions[id.0 as usize].parameters.iter();
            let takes_sampler =
                parameters.any(|it| unit.variables[it.0 as usize].ty.has_sampler(unit.structs));
            if id != main && !takes_sampler && survey.size_of(id) >= Some(size) {
                self.subroutine_sizes[id.0 as usize] = survey.size_of(id);
                self.subroutines.push(id);
            }
        }
        let mut survey = Survey::new(unit, &[]);
        survey.reach(&self.subroutines, &[]);
        let is_shared = |&id: &VariableId| {
            survey.is_named(id)
                && matches!(unit.variables[id.0 as usize].storage, Storage::Global | Storage::Output)
        };
        self.fix(unit, (0..unit.variables.len() as u32).map(VariableId).filter(is_shared));
    }
}
