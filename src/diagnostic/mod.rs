//! Coded messages about a shader, and the places that they point to.

mod codes;

pub(crate) use codes::Code;

/// A range of bytes in a shader's source strings, joined end to end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

/// A line of a shader's source as it is stored, whatever `#line` says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLine {
    /// Which source string, from 0.
    pub string: u32,
    /// The line in that string, from 1.
    pub line: u32,
}

/// Whether a diagnostic stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The result is still usable.
    Warning,
    /// There is no result.
    Error,
}

/// One error or warning.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    severity: Severity,
    code: Code,
    message: String,
    span: Option<Span>,
    line: Option<SourceLine>,
    help: Option<String>,
}

impl Diagnostic {
    pub(crate) fn error(code: Code, message: impl Into<String>) -> Diagnostic {
        let message = message.into();
        Diagnostic { severity: Severity::Error, code, message, span: None, line: None, help: None }
    }

    pub(crate) fn warning(code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(code, message) }
    }

    /// Points at a range of the source.
    pub(crate) fn at(self, span: Span) -> Diagnostic {
        Diagnostic { span: Some(span), ..self }
    }

    /// Points at a whole line, for stages that have only the IL's line table.
    pub(crate) fn on_line(self, line: Option<SourceLine>) -> Diagnostic {
        Diagnostic { line, ..self }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(help.into()), ..self }
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The code, such as `S0032`.
    pub fn code(&self) -> &'static str {
        self.code.text()
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.code(), self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// A result, unless there were errors, with everything that was reported on the way.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Outcome<T> {
    /// `None` exactly when one of the diagnostics is an error.
    pub value: Option<T>,
    /// Errors and warnings, in the order of the source.
    pub diagnostics: Vec<Diagnostic>,
}
