//! Back ends: from the IL to ARB assembly, SPIR-V and Graphviz. They know no GLSL.
//!
//! Each takes one [`Shader`]. For two stages that agree on their varyings, take both from a linked program.

mod arb;
mod dot;
mod layout;
mod spirv;

pub use arb::{Arb, ArbUsage, arb};
pub use dot::{Graph, dot};
pub use layout::{Binding, Role, bindings};
pub use spirv::{SpirvOptions, spirv, spirv_with};

use crate::Diagnostic;
use crate::diagnostic::Code;
#[cfg(doc)]
use crate::il::Shader;

fn inexpressible(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Inexpressible, message)
}

fn too_large(target: &str) -> Diagnostic {
    Diagnostic::error(Code::LimitExceeded, format!("the shader is too large to write as {target}"))
}
