//! Back ends: from the IL to ARB assembly, SPIR-V, a host's GLSL and Graphviz. They never see the source.
//!
//! Each takes one [`Shader`](crate::Shader). For two stages that agree on their varyings, take both from a linked program.

mod arb;
mod arrays;
mod bindings;
mod built_ins;
mod discards;
mod dot;
mod errors;
mod few;
mod glsl;
mod integers;
mod options;
mod ports;
mod spirv;
mod targets;
mod uniform_blocks;

pub use arb::{Arb, ArbUsage, arb};
pub use bindings::{Binding, Role, bindings};
pub use dot::{Graph, dot};
pub use glsl::{Glsl, GlslOptions, GlslVersion, glsl};
pub use options::OptionError;
pub use spirv::{Descriptor, Descriptors, SpirvOptions, spirv, spirv_with};
