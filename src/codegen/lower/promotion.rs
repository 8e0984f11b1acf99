//! Finds the variables that would be better off in fixed registers than in slots.
//!
//! There are two kinds. One is a long array that is indexed at run time, which in slots needs a select for each
//! element. The other is merged far more often than it is written: a value needs a phi at the join of each branch
//! around it, so if each arm of a chain of 500 `else if`s sets a variable of its own, that makes 125,000 phis. In
//! fixed registers each write is one store, and joins cost nothing.
//!
//! Once a variable is *promoted*, this attempt at lowering will be thrown away. It goes on only to find the others, and
//! meanwhile ignores writes to that variable and takes its value for unknown.

use super::Lowering;
use crate::check::tree::{Storage, Unit, VariableId};
use bumpalo::Bump;

/// How often a value may be merged for each time that it is written.
const MERGES_PER_WRITE: u32 = 4;
/// How many components of one variable may be merged on top of that.
const FREE_MERGES: u32 = 64;

/// What has happened to one variable.
#[derive(Clone, Copy, Default)]
struct Account {
    components_written: u32,
    components_merged: u32,
    is_promoted: bool,
}

pub(super) struct Promotions<'a> {
    /// By variable.
    accounts: &'a mut [Account],
    /// Of all variables. Until this passes `limits.merging`, merges promote nothing.
    components_merged: u64,
    pub promoted: Vec<VariableId>,
}

impl<'a> Promotions<'a> {
    pub fn new(unit: &Unit, arena: &'a Bump) -> Promotions<'a> {
        Promotions {
            accounts: arena.alloc_slice_fill_default(unit.variables.len()),
            components_merged: 0,
            promoted: Vec::new(),
        }
    }

    pub fn includes(&self, id: VariableId) -> bool {
        self.accounts[id].is_promoted
    }

    pub fn note_write(&mut self, id: VariableId, components: usize) {
        let account = &mut self.accounts[id];
        account.components_written = account.components_written.saturating_add(components as u32);
    }
}

impl Lowering<'_> {
    /// Promotes a variable if that is possible, and tells whether it is.
    pub(super) fn promote(&mut self, id: VariableId) -> bool {
        let variable = &self.unit.variables[id];
        // No temporary can hold a sampler, and flat code could not skip a store.
        let is_ruled_out = matches!(variable.storage, Storage::Input | Storage::Uniform | Storage::Block)
            || variable.ty.has_sampler(self.unit.structs)
            || self.options.flat;
        let is_possible = !is_ruled_out && !self.plan.is_fixed(id) && self.plan.allows_promotion();
        if is_possible && !self.promotions.includes(id) {
            self.promotions.accounts[id].is_promoted = true;
            self.promotions.promoted.push(id);
        }
        is_possible
    }

    /// Counts components of a variable that are about to be merged, which may promote it. Tells whether the merge
    /// should go ahead: for a promoted variable it would be wasted.
    pub(super) fn admit_merge(&mut self, variable: Option<VariableId>, components: usize) -> bool {
        let Some(id) = variable else { return true };
        let (limit, account) = (self.options.limits.merging, &mut self.promotions.accounts[id]);
        account.components_merged = account.components_merged.saturating_add(components as u32);
        self.promotions.components_merged += components as u64;
        let allowed = account
            .components_written
            .saturating_mul(MERGES_PER_WRITE)
            .saturating_add(FREE_MERGES.min(limit));
        let is_excessive =
            self.promotions.components_merged > limit.into() && account.components_merged > allowed;
        !(account.is_promoted || is_excessive && self.promote(id))
    }
}
