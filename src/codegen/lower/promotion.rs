//! Finds the variables that would be better off in fixed registers than in slots.
//!
//! There are two kinds. One is a long array indexed at run time, which in slots needs a select for
//! each element. The other is merged far more often than it is written: a value set under 500
//! branches needs a phi at each of their joins, and 500 such values need 125,000. In fixed registers
//! each write is one store, and joins cost nothing.
//!
//! Once a variable is *promoted*, this attempt at lowering will be thrown away. It goes on only to
//! find the others, and meanwhile ignores writes to that variable and takes its value for unknown.

use super::Lowering;
use crate::check::tree::{Storage, VariableId};

/// How often a value may be merged for each time that it is written.
const MERGES_PER_WRITE: u32 = 4;
/// Components of one variable that may be merged on top of that.
const FREE_MERGES: u32 = 64;

#[derive(Clone, Copy, Default)]
struct Account {
    /// Both in components.
    written: u32,
    merged: u32,
    is_promoted: bool,
}

pub(super) struct Promotions {
    /// By variable.
    accounts: Vec<Account>,
    merged: u64,
    pub promoted: Vec<VariableId>,
}

impl Promotions {
    pub fn new(variables: usize) -> Promotions {
        Promotions { accounts: vec![Account::default(); variables], merged: 0, promoted: Vec::new() }
    }

    pub fn includes(&self, variable: Option<VariableId>) -> bool {
        !self.promoted.is_empty() && variable.is_some_and(|id| self.accounts[id.0 as usize].is_promoted)
    }

    pub fn note_write(&mut self, id: VariableId, components: usize) {
        let account = &mut self.accounts[id.0 as usize];
        account.written = account.written.saturating_add(components as u32);
    }
}

impl Lowering<'_> {
    /// Promotes a variable if it can be, and tells whether it now is.
    pub(super) fn promote(&mut self, id: VariableId) -> bool {
        let variable = &self.unit.variables[id.0 as usize];
        // No register holds a sampler, and flat code could not skip a store.
        let is_ruled_out = matches!(variable.storage, Storage::Input | Storage::Uniform)
            || variable.ty.has_sampler(self.unit.structs)
            || self.options.flat;
        let is_possible = !is_ruled_out && !self.plan.is_fixed(id) && self.plan.can_fix_more();
        let Promotions { accounts, promoted, .. } = &mut self.promotions;
        if is_possible && !std::mem::replace(&mut accounts[id.0 as usize].is_promoted, true) {
            promoted.push(id);
            self.slots_hold_values = false;
        }
        is_possible
    }

    /// Counts components of a variable that are about to be merged. False if they need not be, as
    /// the variable is promoted.
    pub(super) fn may_merge(&mut self, variable: Option<VariableId>, components: usize) -> bool {
        let Some(id) = variable else { return true };
        let (limit, account) = (self.options.limits.merging, &mut self.promotions.accounts[id.0 as usize]);
        account.merged = account.merged.saturating_add(components as u32);
        self.promotions.merged += components as u64;
        let allowed = account.written.saturating_mul(MERGES_PER_WRITE).saturating_add(FREE_MERGES.min(limit));
        let is_excessive = self.promotions.merged > limit.into() && account.merged > allowed;
        !(account.is_promoted || is_excessive && self.promote(id))
    }
}
