//! Keeps the time and the memory that lowering takes bounded, although inlining and unrolling can multiply code.
//!
//! *Work* is about one unit for each expression or statement lowered, and for each scalar copied. Two limits apply.
//! All of it counts towards `limits.generated_code`, and to pass that is an error. Work on *duplicates*, which are
//! the second and later times that a function or a loop's body is lowered, also counts towards `limits.inlining`.
//! Past that, loops stay loops and large functions stay subroutines.

use super::{Lowered, Lowering};
use crate::check::induction::TRIP_FUEL;
use crate::codegen::ssa::{Graph, Scalar};
use crate::codegen::too_large;

/// The work that one node stands for, as the later passes all have to handle it.
const NODE_WORK: u64 = 13;
/// The work between two comparisons with `limits.generated_code`.
const AUDIT_INTERVAL: u64 = 256;

pub(super) struct Budget {
    /// So far, without that of the current routine's nodes.
    work: u64,
    next_audit: u64,
    /// The work on duplicates that have been finished.
    duplicated: u64,
    /// If this point is in a duplicate, the work that had been done when it began.
    duplicating_since: Option<u64>,
    /// The product of the trips of the unrolled loops that this point is in.
    pub unrolled_trips: u32,
    /// How many more steps may be tried one by one, to count the trips of loops.
    pub trip_fuel: u32,
}

impl Budget {
    pub fn new() -> Budget {
        Budget {
            work: 0,
            next_audit: 0,
            duplicated: 0,
            duplicating_since: None,
            unrolled_trips: 1,
            trip_fuel: TRIP_FUEL,
        }
    }

    /// Counts work where it is not convenient to fail. The next [`Lowering::spend`] sees it.
    pub fn charge(&mut self, work: usize) {
        self.work += work as u64;
    }

    pub fn charge_for_finished(&mut self, routine: &Graph) {
        self.work += routine.nodes.len() as u64 * NODE_WORK;
    }

    pub fn is_duplicating(&self) -> bool {
        self.duplicating_since.is_some()
    }

    /// Notes that the code from here on is, or is not, a duplicate.
    pub fn set_duplicating(&mut self, is_duplicate: bool) {
        self.duplicated = self.work_on_duplicates();
        self.duplicating_since = is_duplicate.then_some(self.work);
    }

    fn work_on_duplicates(&self) -> u64 {
        self.duplicated + self.duplicating_since.map_or(0, |since| self.work - since)
    }
}

impl Lowering<'_> {
    /// Counts work, and fails if there has been too much.
    #[inline]
    pub(super) fn spend(&mut self, work: usize) -> Lowered {
        self.budget.charge(work);
        if self.budget.work < self.budget.next_audit { Ok(()) } else { self.audit() }
    }

    /// Fails if there has been too much work.
    pub(super) fn audit(&mut self) -> Lowered {
        self.budget.next_audit = self.budget.work + AUDIT_INTERVAL;
        // However high the limit is set, each node and each constant must have an index that fits a scalar.
        let (graph, max_index) = (&self.builder.graph, Scalar::MAX_INDEX / 2);
        let limit = self.options.limits.generated_code.min(max_index);
        let work = self.budget.work + graph.nodes.len() as u64 * NODE_WORK;
        if work <= u64::from(limit) && graph.constants.len() <= max_index as usize {
            return Ok(());
        }
        let error = too_large("generating its code takes too much work", self.here());
        Err(error.with_help(format!("`limits.generated_code` is {limit}")).into())
    }

    /// Whether `limits.inlining` allows more duplicates.
    pub(super) fn may_duplicate(&self) -> bool {
        self.budget.work_on_duplicates() <= self.options.limits.inlining.into()
    }
}
