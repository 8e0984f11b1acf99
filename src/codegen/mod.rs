//! From the typed tree to IL.

use crate::check::tree::Unit;
use crate::{Diagnostic, Options, SourceLine, il};

/// Generates a checked shader's IL. `line_of` gives the line that a byte offset is on.
pub(crate) fn generate(
    unit: &Unit,
    options: &Options,
    line_of: &dyn Fn(u32) -> SourceLine,
) -> Result<il::Shader, Diagnostic> {
    let _ = (unit, options, line_of);
    Err(Diagnostic::error(crate::diagnostic::Code::LimitExceeded, "code generation is not written yet"))
}
