//! What the versions of the language allow, where no table says it.

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::language::Version;

impl Checker<'_, '_> {
    #[inline]
    pub(super) fn is_300(&self) -> bool {
        self.version >= Version::Es300
    }

    /// Reports something that only GLSL ES 3.00 has, but that phones allow in 1.00. It tells whether that is forgiven.
    #[cold]
    pub(super) fn allow_from_300(&mut self, error: Diagnostic) -> bool {
        self.log.forgive_as_phones_do(self.options.leniency.version_300_features, error)
    }

    /// Whether the shader may use some such syntax. In 1.00 it is reported, with how to do without.
    pub(super) fn require_300(&mut self, what: &str, instead: &str, span: Span) -> bool {
        self.is_300() || self.allow_from_300(lacking(what, instead, span))
    }
}

/// The error for syntax that came with GLSL ES 3.00.
pub(super) fn lacking(what: &str, instead: &str, span: Span) -> Diagnostic {
    let error = Diagnostic::error(Code::Syntax, format!("GLSL ES 1.00 has no {what}")).at(span);
    error.with_help(format!("that is GLSL ES 3.00; {instead}"))
}
