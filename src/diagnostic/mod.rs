//! Coded messages about a shader, and the locations that they point to.

mod codes;
mod escape;
mod excerpt;
mod file;
mod log;
mod macros;
mod origins;
mod regions;
mod report;
mod source;
mod suggest;
mod text;
mod warnings;

pub(crate) use codes::Code;
pub use escape::escape_controls;
pub(crate) use escape::printable;
pub use file::SourceFile;
pub(crate) use log::Log;
pub(crate) use macros::MacroCall;
pub(crate) use origins::{Declaration, Origins};
pub use report::Reporter;
pub(crate) use source::SourceText;
pub(crate) use suggest::{Tolerance, did_you_mean, nearest};
pub use warnings::{UnknownCode, WarningLevel, Warnings};

use crate::Stage;
use std::fmt::{self, Write};
use std::ops::Range;

/// A range of bytes in a shader's source strings, joined end to end, with its files pasted in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The least span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A line of a shader's source as it is stored, whatever `#line` says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLine {
    /// Which source string, from 0. Each prelude and included file is one more:
    /// see [`Shader::source_file`](crate::Shader::source_file).
    pub string: u32,
    /// The line in that string, from 1.
    pub line: u32,
}

/// Where in the source a diagnostic points.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The source string, from 0 or as `#line` numbers it.
    pub string: u32,
    /// The line, from 1 or as `#line` numbers it.
    pub line: u32,
    /// The line in its string as it is stored, from 1, whatever `#line` says. An editor goes by this one.
    pub stored_line: u32,
    /// The character in the line, from 1; `None` for the whole line.
    pub column: Option<u32>,
    /// The bytes in the source strings joined end to end, or in `file`; UTF-16 is counted as UTF-8.
    pub range: Option<Range<usize>>,
    /// The prelude or included file that it is in; `None` for the shader itself.
    pub file: Option<SourceFile>,
}

impl From<Span> for Location {
    // `SourceText::locate` fills in the rest.
    fn from(span: Span) -> Location {
        Location { range: Some(span.range()), ..Location::default() }
    }
}

impl From<SourceLine> for Location {
    /// The whole of that line.
    fn from(SourceLine { string, line }: SourceLine) -> Location {
        Location { string, line, stored_line: line, ..Location::default() }
    }
}

/// Another location that explains a diagnostic, such as an earlier declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// What is there.
    pub message: String,
    /// Where it is.
    pub location: Location,
    /// For a message about a program, which of its two shaders the location is in.
    pub stage: Option<Stage>,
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

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Warning => "warning",
            Severity::Error => "error",
        })
    }
}

/// One error or warning. Its texts are single lines, free of control characters.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    severity: Severity,
    code: Code,
    message: String,
    stage: Option<Stage>,
    location: Option<Location>,
    included_from: Vec<Location>,
    related: Vec<Label>,
    help: Option<String>,
    /// What a pragma at one of its declarations says of it, if it is the linker's.
    level: Option<WarningLevel>,
}

impl Diagnostic {
    #[cold]
    pub(crate) fn error(code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic(Box::new(Details {
            severity: Severity::Error,
            code,
            message: printable(&message.into()),
            stage: None,
            location: None,
            included_from: Vec::new(),
            related: Vec::new(),
            help: None,
            level: None,
        }))
    }

    pub(crate) fn warning(code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).into_warning()
    }

    pub(crate) fn into_warning(mut self) -> Diagnostic {
        self.0.severity = Severity::Warning;
        self
    }

    /// Points at a range of the source, unless it is the default one of things that are not in it.
    pub(crate) fn at(mut self, span: Span) -> Diagnostic {
        self.0.location = (span != Span::default()).then(|| span.into());
        self
    }

    /// The range of the source that it points at.
    fn span(&self) -> Option<Span> {
        let range = self.location()?.range.as_ref()?;
        Some(Span { start: range.start as u32, end: range.end as u32 })
    }

    /// A state that should be impossible. No shader is better than a wrong one.
    #[cold]
    pub(crate) fn internal(what: &str) -> Diagnostic {
        Diagnostic::error(Code::Internal, format!("internal error: {what}"))
            .with_help("this is a fault in esslc; please report it, with the shader")
    }

    /// Points at a whole line, for stages that know only an instruction's line.
    pub(crate) fn on_line(mut self, line: Option<impl Into<Location>>) -> Diagnostic {
        self.0.location = line.map(Into::into);
        self
    }

    /// Points at a character of a text that is not GLSL. Both numbers start at 1.
    pub(crate) fn at_position(mut self, line: u32, column: u32) -> Diagnostic {
        self.0.location = Some(Location { column: Some(column), ..SourceLine { string: 0, line }.into() });
        self
    }

    /// Says which of a program's two shaders this is about.
    pub(crate) fn in_stage(mut self, stage: Stage) -> Diagnostic {
        self.0.stage = Some(stage);
        self
    }

    /// Adds a related location, unless the span is empty, as those of built-in things are.
    pub(crate) fn with_label(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        if span.start < span.end {
            self.0.related.push(Label {
                message: printable(&message.into()),
                location: span.into(),
                stage: None,
            });
        }
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Diagnostic {
        self.0.help = Some(printable(&help.into()));
        self
    }

    /// Adds to the help what would lift the error.
    pub(crate) fn with_remedy(self, remedy: &str) -> Diagnostic {
        let help = self.help().map_or(remedy.to_owned(), |help| format!("{help}; {remedy}"));
        self.with_help(help)
    }

    /// Names the switch of [`Restrictions`](crate::Restrictions) that makes this an error.
    pub(crate) fn under_restriction(self, switch: &str) -> Diagnostic {
        self.with_remedy(&format!("this is WebGL's rule, `restrictions.{switch}`"))
    }

    pub(crate) fn with_optional_help(self, help: Option<impl Into<String>>) -> Diagnostic {
        help.into_iter().fold(self, Diagnostic::with_help)
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The code, such as `S0032`.
    pub fn code(&self) -> &'static str {
        self.0.code.text()
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// For a message about one of a program's two shaders, which one.
    pub fn stage(&self) -> Option<Stage> {
        self.0.stage
    }

    /// Where it is wrong, if that is any one location.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// If it is in an included file, the `#include` of that file, then of the file that holds that, and so on.
    pub fn included_from(&self) -> &[Location] {
        &self.0.included_from
    }

    /// Other locations that explain it.
    pub fn related(&self) -> &[Label] {
        &self.0.related
    }

    /// What to do about it, if that is plain.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

/// A line of a GL info log: `ERROR: 0:12: S0032: ...`. A file has its name in place of the string's number.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.severity() == Severity::Error { "ERROR: " } else { "WARNING: " })?;
        let position = |Location { string, line, file, .. }: &Location| match file {
            Some(file) => format!("{}:{line}", printable(file.name())),
            None => format!("{string}:{line}"),
        };
        if let Some(location) = self.location() {
            write!(f, "{}: ", position(location))?;
        }
        write!(f, "{}: {}", self.code(), self.message())?;
        match &self.included_from().iter().map(position).collect::<Vec<_>>()[..] {
            [] => Ok(()),
            includers => write!(f, " (included from {})", includers.join(", from ")),
        }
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

impl<T> Outcome<T> {
    /// The value, or else the first error, for `?`. Any other errors, and the warnings, are dropped.
    ///
    /// ```
    /// use esslc::{Options, Stage};
    ///
    /// let compile = |source| esslc::compile(Stage::Vertex, &[source], &Options::default()).into_result();
    /// assert_eq!(compile("void main() {}")?.stage(), Stage::Vertex);
    /// assert!(compile("void main() { first; second; }").unwrap_err().message().contains("`first`"));
    /// # Ok::<(), esslc::Diagnostic>(())
    /// ```
    pub fn into_result(self) -> Result<T, Diagnostic> {
        self.value.ok_or_else(|| {
            let first = self.diagnostics.into_iter().find(|each| each.severity() == Severity::Error);
            first.unwrap_or_else(|| Diagnostic::error(Code::Internal, "there is no result, and no error"))
        })
    }

    /// The text for `glGetShaderInfoLog` or `glGetProgramInfoLog`: a line for each error.
    ///
    /// Apps take any text for a failure, so warnings are left out unless asked for.
    pub fn info_log(&self, with_warnings: bool) -> String {
        let mut log = String::new();
        for diagnostic in &self.diagnostics {
            if with_warnings || diagnostic.severity() == Severity::Error {
                writeln!(log, "{diagnostic}").expect("strings can be written to");
            }
        }
        log
    }
}
