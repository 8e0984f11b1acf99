//! Summarises a loop. Its phis have to be made before its body is lowered, so lowering must know what the body will
//! write. It also wants the body's size, to decide on unrolling.

use super::{Seen, Survey};
use crate::check::induction::Induction;
use crate::check::tree::{Loop, VariableId};
use std::ops::Range;

/// What lowering has to know of a loop before it starts on the body.
#[derive(Clone)]
pub(crate) struct LoopSummary {
    /// The size of the body and the condition. The step is left out, as it folds away when the loop is unrolled.
    pub size: u32,
    step_size: u32,
    /// Its part of [`Survey::written_lists`].
    written: Range<usize>,
    /// It has an index, which only the step writes.
    pub keeps_index: bool,
    /// It has a `continue` of its own.
    pub continues: bool,
    /// It holds a `return` from the function that it is in.
    pub returns: bool,
    /// Some array in it is indexed by a variable.
    pub indexes_array: bool,
}

impl Survey<'_> {
    /// The variables from outside a loop that it writes.
    pub fn written(&self, summary: &LoopSummary) -> &[VariableId] {
        &self.written_lists[summary.written.clone()]
    }

    pub fn summary(&mut self, looped: &Loop) -> LoopSummary {
        self.make_tables();
        if let Some(summary) = &self.summaries[looped.number as usize] {
            return summary.clone();
        }
        self.last_entry.0 += 1;
        let outer = std::mem::replace(&mut self.seen, Seen { entry: self.last_entry, ..Seen::default() });
        let first_write = self.writes.len();
        let size = self.statements(looped.body).saturating_add(self.expressions(&looped.condition));
        // The step has not been walked yet, so its write is not among these.
        let keeps_index =
            Induction::of(looped).is_some_and(|it| !self.writes[first_write..].contains(&it.index));
        let step_size = self.expressions(&looped.step);
        let Seen { entry, continues, returns, indexes_array } = std::mem::replace(&mut self.seen, outer);

        let first = self.written_lists.len();
        for id in self.writes.drain(first_write..) {
            let marks = &mut self.variables[id];
            let is_from_outside = marks.declared_in < entry;
            if is_from_outside && marks.listed_by != entry {
                marks.listed_by = entry;
                self.written_lists.push(id);
            }
        }
        let written = first..self.written_lists.len();
        let summary =
            LoopSummary { size, step_size, written, keeps_index, continues, returns, indexes_array };
        self.summaries[looped.number as usize].insert(summary).clone()
    }

    /// Walks a loop that is inside what is being surveyed, and gives its size.
    pub(super) fn inner_loop(&mut self, looped: &Loop) -> u32 {
        if !self.summarizes {
            let parts = looped.condition.iter().chain(&looped.step);
            return self.statements(looped.body).saturating_add(self.expressions(parts));
        }
        let summary = self.summary(looped);
        self.visits += summary.written.len();
        self.writes.extend_from_slice(&self.written_lists[summary.written]);
        self.seen.returns |= summary.returns;
        self.seen.indexes_array |= summary.indexes_array;
        summary.size.saturating_add(summary.step_size)
    }
}
