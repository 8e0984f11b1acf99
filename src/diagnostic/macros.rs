//! Diagnostics that arise in a macro: each is said once, and points at the definition too.

use super::log::MOST_REPEATS;
use super::{Code, Diagnostic, Severity, Span};
use rustc_hash::FxHashMap;

/// One call of a macro in the source.
#[derive(Clone, Copy)]
pub(crate) struct MacroCall {
    pub call: Span,
    pub definition: Span,
    /// Tells the macro's name to [`Log::label_macros`](super::Log::label_macros).
    pub name: u32,
}

/// The name of a macro, and what was said of it.
type Remark = (u32, Code, bool, String);

#[derive(Clone, Default)]
pub(super) struct Macros {
    /// The outermost ones, in the order of their spans.
    pub calls: Vec<MacroCall>,
    /// For each remark, where the last call that drew it starts, and how many did.
    remarks: FxHashMap<Remark, (u32, u32)>,
}

fn remark(call: &MacroCall, diagnostic: &Diagnostic) -> Remark {
    (call.name, diagnostic.0.code, diagnostic.severity() == Severity::Error, diagnostic.message().to_owned())
}

impl Macros {
    /// The call that a diagnostic lies in.
    fn around(&self, diagnostic: &Diagnostic) -> Option<MacroCall> {
        let span = diagnostic.span()?;
        let before = self.calls.partition_point(|it| it.call.start <= span.start);
        self.calls[..before].last().copied().filter(|last| span.end <= last.call.end)
    }

    /// The same, unless it is only about the arguments. A token of the macro's body ends where the call does.
    pub fn blamed(&self, diagnostic: &Diagnostic) -> Option<MacroCall> {
        self.around(diagnostic).filter(|it| diagnostic.span().is_some_and(|span| span.end == it.call.end))
    }

    /// Counts a diagnostic, and tells whether the same has been said of its macro before.
    pub fn is_repeat(&mut self, diagnostic: &Diagnostic) -> bool {
        let Some(call) = self.blamed(diagnostic) else { return false };
        let (last, count) = self.remarks.entry(remark(&call, diagnostic)).or_default();
        let is_repeat = *count > 0;
        *count += u32::from(!is_repeat || *last != call.call.start);
        *last = call.call.start;
        is_repeat
    }

    /// Points a diagnostic that lies in a macro's call at that macro, unless it points there already.
    pub fn label<'n>(&self, diagnostic: &mut Diagnostic, name_of: impl Fn(u32) -> &'n str) {
        let Some(call) = self.around(diagnostic) else { return };
        if diagnostic.related().iter().any(|known| known.location.range == Some(call.definition.range())) {
            return;
        }
        let uses = self.blamed(diagnostic).and_then(|call| self.remarks.get(&remark(&call, diagnostic)));
        let others = match uses.map_or(0, |&(_, count)| count - 1) {
            0 => String::new(),
            1 => ", and the same goes for 1 more use of it".to_owned(),
            // Checking may have stopped before the last.
            MOST_REPEATS.. => ", and the same goes for many more uses of it".to_owned(),
            others => format!(", and the same goes for {others} more uses of it"),
        };
        let message = format!("`{}` is this macro{others}", name_of(call.name));
        *diagnostic = diagnostic.clone().with_label(call.definition, message);
    }
}
