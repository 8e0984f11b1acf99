//! The one table of the types that are not aggregates, and the kinds of texture that samplers read.

use crate::language::{ALWAYS, Availability, ES_100, Extension, Version};
use crate::{Precision, ScalarKind};
use std::fmt;

/// What a sampler type's row says beyond what every type's does.
#[derive(Clone, Copy)]
pub(crate) struct Sampler {
    pub target: Target,
    /// The precision that it has before any `precision` statement.
    pub default_precision: Option<Precision>,
}

macro_rules! basic_types {
    ($(
        $variant:ident $name:literal $kind:ident $columns:literal $rows:literal $gl:literal
        [$($availability:expr),+] $(reads $target:ident, $precision:expr)?;
    )*) => {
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

            #[inline]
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

            /// Columns times rows.
            pub const fn components(self) -> usize {
                match self { $(BasicType::$variant => $columns * $rows,)* }
            }

            /// The `GLenum` that `glGetActiveUniform` reports, such as `GL_FLOAT_VEC4`.
            pub const fn gl_enum(self) -> u32 {
                match self { $(BasicType::$variant => $gl,)* }
            }

            /// On what terms a version has this type; `None` if it does not.
            #[inline]
            pub(crate) fn availability(self, version: Version) -> Option<Availability> {
                match self {
                    $($(BasicType::$variant if $availability.is_in(version) => Some($availability),)+)*
                    _ => None,
                }
            }

            /// The rest of its row, if it is a sampler.
            pub(crate) const fn sampler(self) -> Option<Sampler> {
                match self { $(BasicType::$variant => basic_types!(@sampler $kind $($target $precision)?),)* }
            }
        }
    };
    (@sampler Sampler $target:ident $precision:expr) => {
        Some(Sampler { target: Target::$target, default_precision: $precision })
    };
    (@sampler Sampler) => { compile_error!("a sampler's row must say what it reads") };
    (@sampler $kind:ident) => { None };
}

// The columns are the variant, the GLSL name, the kind of scalar, the columns and rows, the GL enum, and
// the availability, of which there may be one for each range of versions. A sampler's row goes on with the
// kind of texture that it reads and its default precision.
// Add new rows at the end, because users can see the discriminants.
basic_types! {
    Float "float" Float 1 1 0x1406 [ALWAYS];
    Vec2 "vec2" Float 1 2 0x8B50 [ALWAYS];
    Vec3 "vec3" Float 1 3 0x8B51 [ALWAYS];
    Vec4 "vec4" Float 1 4 0x8B52 [ALWAYS];
    Int "int" Int 1 1 0x1404 [ALWAYS];
    IVec2 "ivec2" Int 1 2 0x8B53 [ALWAYS];
    IVec3 "ivec3" Int 1 3 0x8B54 [ALWAYS];
    IVec4 "ivec4" Int 1 4 0x8B55 [ALWAYS];
    Bool "bool" Bool 1 1 0x8B56 [ALWAYS];
    BVec2 "bvec2" Bool 1 2 0x8B57 [ALWAYS];
    BVec3 "bvec3" Bool 1 3 0x8B58 [ALWAYS];
    BVec4 "bvec4" Bool 1 4 0x8B59 [ALWAYS];
    Mat2 "mat2" Float 2 2 0x8B5A [ALWAYS];
    Mat3 "mat3" Float 3 3 0x8B5B [ALWAYS];
    Mat4 "mat4" Float 4 4 0x8B5C [ALWAYS];
    Sampler2D "sampler2D" Sampler 1 1 0x8B5E [ALWAYS] reads Texture2D, Some(Precision::Low);
    Sampler3D "sampler3D" Sampler 1 1 0x8B5F [ES_100.with(Extension::Texture3D)]
        reads Texture3D, Some(Precision::Low);
    SamplerCube "samplerCube" Sampler 1 1 0x8B60 [ALWAYS] reads Cube, Some(Precision::Low);
    SamplerExternal "samplerExternalOES" Sampler 1 1 0x8D66 [ES_100.with(Extension::ImageExternal)]
        reads Texture2D, Some(Precision::Low);
}

impl BasicType {
    /// The scalar or vector of 1 to 4 floats, ints or bools.
    #[inline]
    pub(crate) const fn vector(kind: ScalarKind, rows: usize) -> BasicType {
        use BasicType::*;
        let by_size = match kind {
            ScalarKind::Float => &[Float, Vec2, Vec3, Vec4],
            ScalarKind::Int => &[Int, IVec2, IVec3, IVec4],
            ScalarKind::Bool => &[Bool, BVec2, BVec3, BVec4],
            ScalarKind::Sampler => panic!("there are no vectors of samplers"),
        };
        by_size[rows - 1]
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

macro_rules! targets {
    ($($(#[$attribute:meta])* $variant:ident $name:literal $dimensions:literal;)*) => {
        /// The kind of texture that a lookup reads.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Target {
            $($(#[$attribute])* $variant,)*
        }

        impl Target {
            /// Each, with its name in IL text, in the order of their discriminants.
            pub(crate) const NAMES: &[(Target, &str)] = &[$((Target::$variant, $name)),*];

            /// How many coordinates a lookup takes.
            pub const fn dimensions(self) -> usize {
                match self { $(Target::$variant => $dimensions,)* }
            }
        }
    };
}

// The columns are the variant, its name in IL text, and how many coordinates it takes. Add new rows at the end.
targets! {
    /// `2D`, which also serves external images.
    #[default]
    Texture2D "2D" 2;
    /// `3D`
    Texture3D "3D" 3;
    /// `CUBE`
    Cube "CUBE" 3;
}

impl Target {
    /// The kind of texture that a sampler type reads; `None` for any other type.
    pub const fn of(sampler: BasicType) -> Option<Target> {
        match sampler.sampler() {
            Some(row) => Some(row.target),
            None => None,
        }
    }
}
