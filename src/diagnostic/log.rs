//! Where the stages of one compilation put their diagnostics.

use super::{Code, Diagnostic, Outcome, Severity, SourceText, Span};
use crate::Version;

/// Keeps a limited number of errors, and as many warnings.
#[derive(Clone)]
pub(crate) struct Log {
    diagnostics: Vec<Diagnostic>,
    limit: u32,
    errors: u32,
    warnings: u32,
    stopped: bool,
    /// The version of the shader, which decides the profile that would forgive a mistake.
    pub version: Version,
}

impl Log {
    pub fn new(limit: u32) -> Log {
        let (limit, version) = (limit.max(1), Version::default());
        Log { diagnostics: Vec::new(), limit, errors: 0, warnings: 0, stopped: false, version }
    }

    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) {
        let repeats = |last: &Diagnostic| *last == diagnostic;
        if self.stopped || self.diagnostics.last().is_some_and(repeats) {
            return;
        }
        let is_error = diagnostic.severity() == Severity::Error;
        let count = if is_error { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= self.limit {
            self.diagnostics.push(diagnostic);
        } else if *count - 1 == self.limit {
            let message = format!("only the first {} {}s are reported", self.limit, diagnostic.severity());
            let notice = Diagnostic::error(Code::LimitExceeded, message);
            self.diagnostics.push(if is_error { notice } else { notice.into_warning() });
            self.stopped = is_error;
        }
    }

    #[cold]
    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, message).at(span));
    }

    /// Reports an error after which nothing more is worth saying.
    #[cold]
    pub fn stop(&mut self, error: Diagnostic) {
        self.report(error);
        self.stopped = true;
    }

    /// Reports that the input is past the limit with this name in [`Limits`](crate::Limits), and stops.
    #[cold]
    pub fn past_limit(&mut self, span: Span, what: &str, name: &str, limit: u32) {
        let error = Diagnostic::error(Code::LimitExceeded, what).at(span);
        self.stop(error.with_help(format!("`limits.{name}` is {limit}")));
    }

    /// Reports a mistake that a [`Leniency`](crate::Leniency) switch forgives: a warning if it is on.
    #[cold]
    pub fn forgive(&mut self, switch_is_on: bool, error: Diagnostic) {
        self.forgive_in(
            if self.version < Version::Es300 { "lenient" } else { "lenient3" },
            switch_is_on,
            error,
        );
    }

    /// The same, for a switch that only `lenient3` turns on. It tells whether the mistake is forgiven.
    #[cold]
    pub fn forgive_as_phones_do(&mut self, switch_is_on: bool, error: Diagnostic) -> bool {
        self.forgive_in("lenient3", switch_is_on, error);
        switch_is_on
    }

    fn forgive_in(&mut self, profile: &str, switch_is_on: bool, error: Diagnostic) {
        self.report(match switch_is_on {
            true => error.into_warning(),
            false => error.with_remedy(&format!("the `{profile}` profile accepts this")),
        });
    }

    /// Adds to each diagnostic the label that `label` finds for its span, unless it has that one.
    pub fn label_each(&mut self, label: impl Fn(Span) -> Option<(Span, String)>) {
        for diagnostic in &mut self.diagnostics {
            if let Some(range) = diagnostic.location().and_then(|location| location.range.clone())
                && let Some((span, message)) =
                    label(Span { start: range.start as u32, end: range.end as u32 })
                && diagnostic.related().iter().all(|known| known.location.range != Some(span.range()))
            {
                *diagnostic = diagnostic.clone().with_label(span, message);
            }
        }
    }

    pub fn error_count(&self) -> u32 {
        self.errors
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether further work is pointless, since nothing more will be reported.
    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    /// Drops the value if there were errors, and gives each diagnostic its lines and columns.
    pub fn finish<T>(self, value: Option<T>, source: &SourceText) -> Outcome<T> {
        let value = value.filter(|_| !self.has_errors());
        let mut diagnostics = self.diagnostics;
        let start = |diagnostic: &Diagnostic| Some(diagnostic.location()?.range.as_ref()?.start);
        diagnostics.sort_by_key(|diagnostic| start(diagnostic).unwrap_or(usize::MAX));
        for diagnostic in &mut diagnostics {
            let included_from = start(diagnostic).map(|start| source.included_from(start as u32));
            let Diagnostic(details) = diagnostic;
            details.included_from = included_from.unwrap_or_default();
            let related = details.related.iter_mut().map(|label| &mut label.location);
            details.location.iter_mut().chain(related).for_each(|location| source.locate(location));
        }
        Outcome { value, diagnostics }
    }
}
