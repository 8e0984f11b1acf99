//! Back ends: from the IL to ARB assembly, SPIR-V and Graphviz. They know no GLSL.
//!
//! Each takes one [`Shader`](crate::Shader). For two stages that agree on their varyings, take both from a linked program.

mod arb;
mod bindings;
mod built_ins;
mod dot;
mod errors;
mod integers;
mod ports;
mod spirv;
mod targets;
mod uniform_blocks;

pub use arb::{Arb, ArbUsage, arb};
pub use bindings::{Binding, Role, bindings};
pub use dot::{Graph, dot};
pub use spirv::{SpirvOptions, spirv, spirv_with};
