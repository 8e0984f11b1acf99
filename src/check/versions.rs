//! What the versions of the language allow, where no table says it.

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::language::Version;

impl Checker<'_, '_> {
    #[inline]
    pub(super) fn is_300(&self) -> bool {
        self.version >= Version::Es300
    }

    /// Whether the shader has something that came with GLSL ES 3.00. If not, that is reported, with how to do without.
    pub(super) fn require_300(&mut self, what: &str, instead: &str, span: Span) -> bool {
        if !self.is_300() {
            let error = Diagnostic::error(Code::Syntax, format!("{} has no {what}", self.version)).at(span);
            self.log.report(error.with_help(format!("that is GLSL ES 3.00; {instead}")));
        }
        self.is_300()
    }
}
