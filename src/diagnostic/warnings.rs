//! Which warnings are dropped, and which are errors.

use super::{Code, escape_controls};
use std::fmt;

/// What becomes of a warning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningLevel {
    /// It is not reported.
    Allow,
    /// It is reported as a warning.
    #[default]
    Warn,
    /// It is reported as an error, so there is no result.
    Deny,
}

/// The level of each warning, in compiling and in linking. Errors are never affected.
///
/// ```
/// use esslc::{Options, Stage, WarningLevel};
///
/// let mut options = Options::default();
/// options.warnings.set("C0012", WarningLevel::Allow)?;
/// options.warnings.set("all", WarningLevel::Deny)?;
/// assert!(esslc::check(Stage::Vertex, &["lowp float x = 3.0;"], &options).diagnostics.is_empty());
/// assert!(esslc::compile(Stage::Vertex, &["// There is no main."], &options).value.is_none());
/// # Ok::<(), esslc::UnknownCode>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Warnings {
    all: Option<WarningLevel>,
    /// In the order of the codes, each at most once.
    by_code: Vec<(Code, WarningLevel)>,
}

impl Warnings {
    /// Sets the level of one code, such as `C0012`, or of `all`. A code's own level wins, whichever was set first.
    pub fn set(&mut self, code: &str, level: WarningLevel) -> Result<(), UnknownCode> {
        if code.eq_ignore_ascii_case("all") {
            self.all = Some(level);
            return Ok(());
        }
        let code = Code::named(code).ok_or_else(|| UnknownCode(code.to_owned()))?;
        match self.by_code.binary_search_by_key(&code, |&(code, _)| code) {
            Ok(index) => self.by_code[index].1 = level,
            Err(index) => self.by_code.insert(index, (code, level)),
        }
        Ok(())
    }

    /// The level of a code. For `all`, or anything else that is no code, it is that of the codes that have none.
    pub fn level(&self, code: &str) -> WarningLevel {
        Code::named(code).map_or(self.all, |code| self.chosen(code)).unwrap_or_default()
    }

    /// The level of a code, if it or `all` was given one.
    pub(super) fn chosen(&self, code: Code) -> Option<WarningLevel> {
        self.own(code).or(self.all)
    }

    /// The level that was set for this very code.
    pub(super) fn own(&self, code: Code) -> Option<WarningLevel> {
        self.by_code.iter().find(|&&(each, _)| each == code).map(|&(_, level)| level)
    }
}

/// The error of [`Warnings::set`]: no diagnostic has that code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownCode(String);

impl fmt::Display for UnknownCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (text, example) = (escape_controls(&self.0), Code::OutOfRange.text());
        write!(
            f,
            "no warning has the code `{text}`; give one as its message does, such as `{example}`, or `all`"
        )
    }
}

impl std::error::Error for UnknownCode {}
