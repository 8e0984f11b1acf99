//! Warns of what was not set, once something comes to depend on it: an output, a condition or an index.

use super::Walker;
use super::cell::{Cell, Gap, Read};
use super::part_name::part_name;
use crate::check::tree::{FunctionId, Storage, VariableId};
use crate::diagnostic::{Code, Diagnostic, Span};
use std::collections::BTreeSet;

pub(super) const LEFTOVERS: &str = "some devices give zero, and some whatever was there";
const OLD_VALUE: &str = "some devices keep the argument's old value, and some do not";
const SET_IT: &str = "set it on every path, or make it `inout` to keep the argument's value";
pub(super) const FORK: &str = "whether it is set depends on this";

impl Walker<'_, '_> {
    pub(super) fn depend_on_output(&mut self, value: &[Cell], output: VariableId, span: Span) {
        let is_from_elsewhere =
            |cell: &&Cell| cell.gap.is_some_and(|it| it.variable != output || it.read.is_some());
        let cells: Vec<_> = value.iter().filter(is_from_elsewhere).copied().collect();
        if !cells.is_empty() {
            self.depend_on(&cells, span, &format!("reaches `{}` here", self.unit.variables[output].name));
        }
    }

    /// Warns of each variable that left a gap in these cells. `effect` says what the value does at `span`.
    #[inline(never)]
    pub(super) fn depend_on(&mut self, cells: &[Cell], span: Span, effect: &str) {
        if !self.is_in_earnest() {
            return;
        }
        let mut gaps = self.mixtures.take(cells);
        gaps.retain(|gap| !gap.is_excused(self.guard));
        gaps.sort_by_key(|gap| gap.variable);
        for gaps in gaps.chunk_by(|one, other| one.variable == other.variable) {
            let gap = gaps[0];
            let code = if gap.left_by.is_some() { Code::UnsetOutParameter } else { Code::UnsetRead };
            if !self.is_news(code, &[self.unit.variables[gap.variable].span]) {
                continue;
            }
            let read = gap.read.unwrap_or(Read { span, fork: gap.fork() });
            let is_alike =
                |other: &&Gap| other.read.is_none_or(|it| it.fork.is_some() == read.fork.is_some());
            let unset: BTreeSet<_> = gaps.iter().filter(is_alike).map(|gap| usize::from(gap.cell)).collect();
            let mut warning = self.unset_read(gap, &part_name(self.unit, gap.variable, &unset), read);
            if let Some(fork) = read.fork {
                warning = warning.with_label(fork, FORK);
            }
            if read.span.to(span) != span {
                warning = warning.with_label(span, format!("the value {effect}"));
            }
            self.log.report(warning);
        }
    }

    fn unset_read(&self, gap: Gap, name: &str, read: Read) -> Diagnostic {
        let variable = &self.unit.variables[gap.variable];
        if let Some(function) = gap.left_by {
            let function = self.unit.functions[function].name;
            let verb = if read.fork.is_some() { "can leave" } else { "leaves" };
            let message = format!("`{function}` {verb} `{name}` unset: {OLD_VALUE}");
            let warning = Diagnostic::warning(Code::UnsetOutParameter, message).at(variable.span);
            return warning.with_label(read.span, "the caller uses it here").with_help(SET_IT);
        }
        let verb = if read.fork.is_some() { "can be" } else { "is" };
        let help = match variable.storage {
            Storage::Out => {
                "an `out` parameter does not start with its argument's value; make it `inout` for that"
            }
            _ if variable.storage == Storage::Output || variable.span == Span::default() => "write it first",
            _ => "give it a value where it is declared",
        };
        Diagnostic::warning(Code::UnsetRead, format!("`{name}` {verb} read before it is set: {LEFTOVERS}"))
            .at(read.span)
            .with_label(variable.span, "declared here")
            .with_help(help)
    }

    /// Warns of an `out` parameter that its function never names, whatever the callers do with it.
    pub(super) fn check_is_named(&mut self, function: FunctionId, parameter: VariableId) {
        let variable = &self.unit.variables[parameter];
        let is_forgotten = variable.storage == Storage::Out && !variable.used && !variable.name.is_empty();
        if is_forgotten && self.is_news(Code::UnsetOutParameter, &[variable.span]) {
            let message = format!(
                "`{}` never sets `{}`: {OLD_VALUE}",
                self.unit.functions[function].name, variable.name
            );
            self.log.report(
                Diagnostic::warning(Code::UnsetOutParameter, message).at(variable.span).with_help(SET_IT),
            );
        }
    }
}
