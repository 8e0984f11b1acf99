//! The vocabulary that every stage shares: stages, precisions and the types that are not aggregates.

use std::fmt;

/// Which part of the pipeline a shader runs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// Runs once for each vertex.
    Vertex,
    /// Runs once for each fragment.
    Fragment,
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

/// What one component of a [`BasicType`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScalarKind {
    /// A 32-bit float.
    Float,
    /// An integer, held in a float and so exact up to 2^24.
    Int,
    /// A truth value, held as 0 or 1.
    Bool,
    /// A handle to a texture.
    Sampler,
}

macro_rules! basic_types {
    ($($variant:ident $name:literal $kind:ident $columns:literal $rows:literal $gl:literal;)*) => {
        /// A scalar, vector, matrix or sampler type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum BasicType {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl BasicType {
            pub(crate) const ALL: &[BasicType] = &[$(BasicType::$variant),*];

            /// The GLSL keyword.
            pub const fn name(self) -> &'static str {
                match self { $(BasicType::$variant => $name,)* }
            }

            pub(crate) fn from_name(name: &str) -> Option<BasicType> {
                match name { $($name => Some(BasicType::$variant),)* _ => None }
            }

            /// What each component holds.
            pub const fn kind(self) -> ScalarKind {
                match self { $(BasicType::$variant => ScalarKind::$kind,)* }
            }

            /// The columns of a matrix, each of which takes a register; 1 for any other type.
            pub const fn columns(self) -> usize {
                match self { $(BasicType::$variant => $columns,)* }
            }

            /// The components of a vector or of one column of a matrix; 1 for scalars and samplers.
            pub const fn rows(self) -> usize {
                match self { $(BasicType::$variant => $rows,)* }
            }

            /// The `GLenum` that `glGetActiveUniform` reports, such as `GL_FLOAT_VEC4`.
            pub const fn gl_enum(self) -> u32 {
                match self { $(BasicType::$variant => $gl,)* }
            }
        }
    };
}

basic_types! {
    Float "float" Float 1 1 0x1406;
    Vec2 "vec2" Float 1 2 0x8B50;
    Vec3 "vec3" Float 1 3 0x8B51;
    Vec4 "vec4" Float 1 4 0x8B52;
    Int "int" Int 1 1 0x1404;
    IVec2 "ivec2" Int 1 2 0x8B53;
    IVec3 "ivec3" Int 1 3 0x8B54;
    IVec4 "ivec4" Int 1 4 0x8B55;
    Bool "bool" Bool 1 1 0x8B56;
    BVec2 "bvec2" Bool 1 2 0x8B57;
    BVec3 "bvec3" Bool 1 3 0x8B58;
    BVec4 "bvec4" Bool 1 4 0x8B59;
    Mat2 "mat2" Float 2 2 0x8B5A;
    Mat3 "mat3" Float 3 3 0x8B5B;
    Mat4 "mat4" Float 4 4 0x8B5C;
    Sampler2D "sampler2D" Sampler 1 1 0x8B5E;
    Sampler3D "sampler3D" Sampler 1 1 0x8B5F;
    SamplerCube "samplerCube" Sampler 1 1 0x8B60;
    SamplerExternal "samplerExternalOES" Sampler 1 1 0x8D66;
}

impl BasicType {
    /// Columns times rows.
    pub const fn components(self) -> usize {
        self.columns() * self.rows()
    }

    /// The scalar or vector of 1 to 4 floats, ints or bools.
    pub(crate) const fn vector(kind: ScalarKind, rows: usize) -> BasicType {
        BasicType::ALL[kind as usize * 4 + rows - 1]
    }

    pub(crate) const fn is_matrix(self) -> bool {
        self.columns() > 1
    }

    pub(crate) const fn is_sampler(self) -> bool {
        matches!(self.kind(), ScalarKind::Sampler)
    }
}

impl fmt::Display for BasicType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
