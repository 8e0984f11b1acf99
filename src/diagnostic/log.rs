//! Where the stages of one compilation put their diagnostics.

use super::macros::{MacroCall, Macros};
use super::regions::Regions;
use super::{
    Code, Diagnostic, Location, Outcome, Severity, SourceText, Span, UnknownCode, WarningLevel, Warnings,
};
use crate::{Options, Version};

/// Finding an error's help can take a search of the whole shader, so even those that are not kept have a limit.
pub(super) const MOST_REPEATS: u32 = 1_000;

/// Keeps a limited number of errors, and as many warnings.
#[derive(Clone)]
pub(crate) struct Log {
    diagnostics: Vec<Diagnostic>,
    limit: u32,
    /// Denied warnings count as errors here.
    errors: u32,
    warnings: u32,
    /// The errors that were not kept, since they had been said.
    repeats: u32,
    has_errors: bool,
    stopped: bool,
    levels: Warnings,
    pub(super) regions: Regions,
    macros: Macros,
    /// The version of the shader, which decides the profile that would forgive a mistake.
    pub version: Version,
}

impl Log {
    pub fn new(options: &Options) -> Log {
        Log {
            diagnostics: Vec::new(),
            limit: options.limits.diagnostics.max(1),
            errors: 0,
            warnings: 0,
            repeats: 0,
            has_errors: false,
            stopped: false,
            levels: options.warnings.clone(),
            regions: Regions::default(),
            macros: Macros::default(),
            version: Version::default(),
        }
    }

    #[cold]
    pub fn report(&mut self, mut diagnostic: Diagnostic) {
        if self.stopped {
            return;
        }
        let is_error = diagnostic.severity() == Severity::Error;
        if is_error {
            self.has_errors = true;
            if self.levels.own(diagnostic.0.code) == Some(WarningLevel::Allow) {
                diagnostic = diagnostic.with_remedy("this is an error, and only a warning can be allowed");
            }
        } else {
            match self.level(&diagnostic) {
                WarningLevel::Allow => return,
                WarningLevel::Warn => {}
                WarningLevel::Deny => {
                    diagnostic.0.severity = Severity::Error;
                    diagnostic = diagnostic.with_remedy("this warning is denied");
                }
            }
        }
        if !self.macros.is_repeat(&diagnostic) && self.diagnostics.last() != Some(&diagnostic) {
            self.keep(diagnostic);
        } else if is_error {
            self.repeats += 1;
            self.stopped = self.repeats > MOST_REPEATS;
        }
    }

    /// A pragma at the place wins over one at its macro's definition, and both win over the options.
    fn level(&self, warning: &Diagnostic) -> WarningLevel {
        let definition = self.macros.blamed(warning).map(|it| it.definition).filter(|it| it.start < it.end);
        let mut levels = (warning.span().into_iter().chain(definition))
            .flat_map(|place| self.regions.around(place.start))
            .chain([&self.levels]);
        warning
            .0
            .level
            .or_else(|| levels.find_map(|levels| levels.chosen(warning.0.code)))
            .unwrap_or_default()
    }

    fn keep(&mut self, diagnostic: Diagnostic) {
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
            self.has_errors |= is_error;
        }
    }

    /// Gives a code, or `all`, a level in a region of the source, and in the uses of the macros defined there.
    pub fn set_level(&mut self, code: &str, level: WarningLevel, region: Span) -> Result<(), UnknownCode> {
        self.regions.levels_mut(region).set(code, level)
    }

    /// Ends the region that starts at `start`, if there is one.
    pub fn end_level(&mut self, start: u32, end: u32) {
        self.regions.end(start, end);
    }

    /// Notes an outermost call. They come in the order of their spans, each before anything is said of its tokens.
    pub fn note_macro_call(&mut self, call: MacroCall) {
        self.macros.calls.push(call);
    }

    /// Points each diagnostic that lies in a macro's call at that macro too.
    pub fn label_macros<'n>(&mut self, name_of: impl Fn(u32) -> &'n str) {
        self.diagnostics.iter_mut().for_each(|diagnostic| self.macros.label(diagnostic, &name_of));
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

    pub fn error_count(&self) -> u32 {
        self.errors
    }

    /// Whether the next stage has nothing sound to work on. A denied warning does not hold it back.
    pub fn has_errors(&self) -> bool {
        self.has_errors
    }

    /// Whether further work is pointless, since nothing more will be reported.
    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    /// Drops the value if there were errors.
    pub fn into_outcome<T>(self, value: Option<T>) -> Outcome<T> {
        Outcome { value: value.filter(|_| self.errors == 0), diagnostics: self.diagnostics }
    }

    /// The same, for diagnostics that have spans: it puts them in order, and gives each its lines and columns.
    pub fn finish<T>(self, value: Option<T>, source: &SourceText) -> Outcome<T> {
        let Outcome { value, mut diagnostics } = self.into_outcome(value);
        let start = |diagnostic: &Diagnostic| diagnostic.span().map(|span| span.start);
        diagnostics.sort_by_key(|diagnostic| start(diagnostic).unwrap_or(u32::MAX));
        for diagnostic in &mut diagnostics {
            let included_from = start(diagnostic).map(|start| source.included_from(start));
            let was_labelled_in_place = is_labelled_in_place(diagnostic);
            let Diagnostic(details) = diagnostic;
            details.included_from = included_from.unwrap_or_default();
            let related = details.related.iter_mut().map(|label| &mut label.location);
            details.location.iter_mut().chain(related).for_each(|location| source.locate(location));
            // Two spans are one place only if its file was read twice.
            if !was_labelled_in_place && is_labelled_in_place(diagnostic) {
                diagnostic.0.help =
                    Some("this file is included twice; start it with `#pragma once`".to_owned());
            }
        }
        Outcome { value, diagnostics }
    }
}

/// Whether a diagnostic has a label on the very bytes that it points at.
fn is_labelled_in_place(diagnostic: &Diagnostic) -> bool {
    let is_at = |at: &Location| diagnostic.related().iter().any(|label| label.location == *at);
    diagnostic.location().is_some_and(is_at)
}
