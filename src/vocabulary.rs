//! The small enums that every module shares: stages, precisions and kinds of scalar.

use std::fmt;

/// Which part of the pipeline a shader runs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// Runs once for each vertex.
    Vertex,
    /// Runs once for each fragment.
    Fragment,
}

impl Stage {
    pub(crate) fn opposite(self) -> Stage {
        match self {
            Stage::Vertex => Stage::Fragment,
            Stage::Fragment => Stage::Vertex,
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stage::Vertex => "vertex",
            Stage::Fragment => "fragment",
        })
    }
}

/// The least range and accuracy that a value needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Precision {
    /// `lowp`
    Low,
    /// `mediump`
    Medium,
    /// `highp`
    High,
}

impl Precision {
    /// The GLSL qualifier.
    pub fn keyword(self) -> &'static str {
        ["lowp", "mediump", "highp"][self as usize]
    }
}

/// What one component of a [`BasicType`](crate::BasicType) holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScalarKind {
    /// A 32-bit float.
    Float,
    /// A signed integer. It has 32 bits if the shader [has exact ints](crate::Shader::has_exact_ints). If not, it is
    /// held in a float, and so is exact up to 2^24.
    Int,
    /// A truth value, held as 0 or 1.
    Bool,
    /// A handle to a texture.
    Sampler,
    /// An unsigned 32-bit integer.
    Uint,
}

impl ScalarKind {
    /// Whether it is `Int` or `Uint`.
    pub(crate) const fn is_integer(self) -> bool {
        matches!(self, ScalarKind::Int | ScalarKind::Uint)
    }
}
