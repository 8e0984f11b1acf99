//! What has to be settled before lowering: which functions stay subroutines, and which variables
//! live in fixed registers.

use crate::check::tree::{Element, FunctionId, Storage, Unit, VariableId};
use crate::codegen::survey::Survey;

/// Once inlining is over budget, functions of this size stay subroutines.
pub(super) const SUBROUTINE_SIZE: u32 = 100;
/// Loads hide constants, so fixing one array can show that another needs it too. After this many
/// rounds the rest make do with selects.
const ARRAY_ROUNDS: u32 = 3;

#[derive(Default)]
pub(super) struct Plan {
    /// Each before those that it calls.
    pub subroutines: Vec<FunctionId>,
    /// By function; empty until subroutines have been chosen.
    is_subroutine: Vec<bool>,
    /// By variable; empty if none is.
    is_fixed: Vec<bool>,
    array_rounds: u32,
}

impl Plan {
    pub fn inlines_everything(&self) -> bool {
        self.is_subroutine.is_empty()
    }

    pub fn is_subroutine(&self, id: FunctionId) -> bool {
        self.is_subroutine.get(id.0 as usize) == Some(&true)
    }

    pub fn fixes_nothing(&self) -> bool {
        self.is_fixed.is_empty()
    }

    pub fn is_fixed(&self, id: VariableId) -> bool {
        self.is_fixed.get(id.0 as usize) == Some(&true)
    }

    pub fn can_fix_more_arrays(&self) -> bool {
        self.array_rounds < ARRAY_ROUNDS
    }

    fn fix(&mut self, unit: &Unit, variables: impl Iterator<Item = VariableId>) {
        self.is_fixed.resize(unit.variables.len(), false);
        variables.for_each(|id| self.is_fixed[id.0 as usize] = true);
    }

    pub fn fix_arrays(&mut self, unit: &Unit, arrays: &[VariableId]) {
        self.array_rounds += 1;
        self.fix(unit, arrays.iter().copied());
    }

    /// Keeps functions of at least `size` as subroutines. A sampler cannot be passed in a register,
    /// so a function that takes or returns one is always inlined.
    pub fn choose_subroutines(&mut self, unit: &Unit, main: FunctionId, size: u32) {
        let mut survey = Survey::new(unit);
        survey.restart();
        survey.function(main);
        survey.statements(unit.initializers);
        self.is_subroutine = vec![false; unit.functions.len()];
        for &id in survey.functions.iter().rev() {
            let function = &unit.functions[id.0 as usize];
            let parameters =
                function.parameters.iter().map(|parameter| unit.variables[parameter.0 as usize].ty);
            let passes_sampler = parameters.chain([function.result]).any(|ty| match ty.element {
                Element::Basic(basic) => basic.is_sampler(),
                Element::Struct(id) => unit.structs[id.0 as usize].has_sampler,
                Element::Void | Element::Error => false,
            });
            if id != main && !passes_sampler && survey.size_of(id) >= size {
                self.is_subroutine[id.0 as usize] = true;
                self.subroutines.push(id);
            }
        }
        survey.restart();
        self.subroutines.iter().for_each(|&id| _ = survey.function(id));
        let is_shared = |id: &VariableId| {
            matches!(unit.variables[id.0 as usize].storage, Storage::Global | Storage::Output)
        };
        self.fix(unit, survey.named.iter().copied().filter(is_shared));
    }
}
