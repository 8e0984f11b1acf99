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
use crate::il::{File, Source};

fn inexpressible(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Inexpressible, message)
}

fn too_large(target: &str) -> Diagnostic {
    Diagnostic::error(Code::LimitExceeded, format!("the shader is too large to write as {target}"))
}

/// What a source reads, if it names a constant directly.
fn constant_value(constants: &[[u32; 4]], source: Source) -> Option<[f32; 4]> {
    let register = source.register;
    (register.file == File::Constant && register.relative.is_none()).then(|| {
        let [x, y, z, w] = constants[usize::from(register.index)].map(f32::from_bits);
        std::array::from_fn(|lane| {
            let value = [x, y, z, w, 0.0, 1.0][source.swizzle[lane] as usize];
            let value = if source.absolute { value.abs() } else { value };
            if source.negate >> lane & 1 == 1 { -value } else { value }
        })
    })
}
