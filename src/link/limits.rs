//! Holding a program's variables to the device's limits.

use crate::diagnostic::Code;
use crate::{Diagnostic, Stage};
use std::fmt::Display;

/// Whether a stage's variable, given by its index, counts against a limit.
pub(super) type Counts<'a> = &'a dyn Fn(Stage, usize) -> bool;

/// A field of `Limits`: its name and value.
pub(super) type Limit = (&'static str, u32);

pub(super) fn within(
    needed: u32,
    (name, limit): Limit,
    code: Code,
    subject: impl Display,
    unit: &str,
) -> Result<(), Diagnostic> {
    if needed <= limit {
        return Ok(());
    }
    let error = Diagnostic::error(code, format!("{subject} need {needed} {unit}, and the limit is {limit}"));
    Err(error.with_help(format!("the limit is `limits.{name}`")))
}
