//! The two ways in which a back end refuses a shader.

use crate::Diagnostic;
use crate::diagnostic::Code;

pub(super) fn inexpressible(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Inexpressible, message)
}

pub(super) fn too_large(format: &str) -> Diagnostic {
    Diagnostic::error(Code::LimitExceeded, format!("the shader is too large to write as {format}"))
}
