//! The one table of the types that are not aggregates, and the kinds of texture that samplers read.

use crate::language::{ALWAYS, Availability, ES_100, ES_300, Extension, Version};
use crate::{Precision, ScalarKind};
use std::fmt;

/// What a sampler type's row says beyond what every type's does.
#[derive(Clone, Copy)]
pub(crate) struct Sampler {
    pub target: Target,
    /// What its lookups give.
    pub texel: ScalarKind,
    /// The precision that it has before any `precision` statement. If an extension gave it, a version that took
    /// the type in has none.
    pub default_precision: Option<Precision>,
}

macro_rules! basic_types {
    ($(
        $variant:ident $name:literal $kind:ident $columns:literal $rows:literal $gl:literal
        [$($availability:expr),+] $(reads $target:ident of $texel:ident, $precision:expr)?;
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
                // A match on bytes becomes a tree of tests, where one on strings would try each name in turn.
                #[allow(non_upper_case_globals, reason = "each is named as its variant")]
                mod bytes {
                    $(pub const $variant: &[u8] = $name.as_bytes();)*
                }
                match name.as_bytes() { $(bytes::$variant => Some(BasicType::$variant),)* _ => None }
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
                match self { $(BasicType::$variant => basic_types!(@sampler $kind $($target $texel $precision)?),)* }
            }
        }
    };
    (@sampler Sampler $target:ident $texel:ident $precision:expr) => {
        Some(Sampler { target: Target::$target, texel: ScalarKind::$texel, default_precision: $precision })
    };
    (@sampler Sampler) => { compile_error!("a sampler's row must say what it reads") };
    (@sampler $kind:ident) => { None };
}

// The columns are the variant, the GLSL name, the kind of scalar, the columns and rows, the GL enum, and
// the availability, of which there may be one for each range of versions. A sampler's row goes on with the
// kind of texture that it reads, the kind of its texels, and its default precision.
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
    Sampler2D "sampler2D" Sampler 1 1 0x8B5E [ALWAYS] reads Texture2D of Float, Some(Precision::Low);
    Sampler3D "sampler3D" Sampler 1 1 0x8B5F [ES_100.with(Extension::Texture3D), ES_300]
        reads Texture3D of Float, Some(Precision::Low);
    SamplerCube "samplerCube" Sampler 1 1 0x8B60 [ALWAYS] reads Cube of Float, Some(Precision::Low);
    SamplerExternal "samplerExternalOES" Sampler 1 1 0x8D66 [ES_100.with(Extension::ImageExternal), ES_300.with(Extension::ImageExternal3)]
        reads Texture2D of Float, Some(Precision::Low);
    Uint "uint" Uint 1 1 0x1405 [ES_300];
    UVec2 "uvec2" Uint 1 2 0x8DC6 [ES_300];
    UVec3 "uvec3" Uint 1 3 0x8DC7 [ES_300];
    UVec4 "uvec4" Uint 1 4 0x8DC8 [ES_300];
    Mat2x3 "mat2x3" Float 2 3 0x8B65 [ES_300];
    Mat2x4 "mat2x4" Float 2 4 0x8B66 [ES_300];
    Mat3x2 "mat3x2" Float 3 2 0x8B67 [ES_300];
    Mat3x4 "mat3x4" Float 3 4 0x8B68 [ES_300];
    Mat4x2 "mat4x2" Float 4 2 0x8B69 [ES_300];
    Mat4x3 "mat4x3" Float 4 3 0x8B6A [ES_300];
    Sampler2DArray "sampler2DArray" Sampler 1 1 0x8DC1 [ES_300] reads Array2D of Float, None;
    Sampler2DShadow "sampler2DShadow" Sampler 1 1 0x8B62 [ES_100.with(Extension::ShadowSamplers), ES_300]
        reads Shadow2D of Float, Some(Precision::Low);
    SamplerCubeShadow "samplerCubeShadow" Sampler 1 1 0x8DC5 [ES_300] reads ShadowCube of Float, None;
    Sampler2DArrayShadow "sampler2DArrayShadow" Sampler 1 1 0x8DC4 [ES_300] reads ShadowArray2D of Float, None;
    ISampler2D "isampler2D" Sampler 1 1 0x8DCA [ES_300] reads Texture2D of Int, None;
    ISampler3D "isampler3D" Sampler 1 1 0x8DCB [ES_300] reads Texture3D of Int, None;
    ISamplerCube "isamplerCube" Sampler 1 1 0x8DCC [ES_300] reads Cube of Int, None;
    ISampler2DArray "isampler2DArray" Sampler 1 1 0x8DCF [ES_300] reads Array2D of Int, None;
    USampler2D "usampler2D" Sampler 1 1 0x8DD2 [ES_300] reads Texture2D of Uint, None;
    USampler3D "usampler3D" Sampler 1 1 0x8DD3 [ES_300] reads Texture3D of Uint, None;
    USamplerCube "usamplerCube" Sampler 1 1 0x8DD4 [ES_300] reads Cube of Uint, None;
    USampler2DArray "usampler2DArray" Sampler 1 1 0x8DD7 [ES_300] reads Array2D of Uint, None;
}

impl BasicType {
    /// The scalar or vector of 1 to 4 floats, integers or bools.
    #[inline]
    pub(crate) const fn vector(kind: ScalarKind, rows: usize) -> BasicType {
        use BasicType::*;
        let by_size = match kind {
            ScalarKind::Float => &[Float, Vec2, Vec3, Vec4],
            ScalarKind::Int => &[Int, IVec2, IVec3, IVec4],
            ScalarKind::Uint => &[Uint, UVec2, UVec3, UVec4],
            ScalarKind::Bool => &[Bool, BVec2, BVec3, BVec4],
            ScalarKind::Sampler => panic!("there are no vectors of samplers"),
        };
        by_size[rows - 1]
    }

    /// The matrix of 2 to 4 columns and 2 to 4 rows.
    #[inline]
    pub(crate) const fn matrix(columns: usize, rows: usize) -> BasicType {
        use BasicType::*;
        [[Mat2, Mat2x3, Mat2x4], [Mat3x2, Mat3, Mat3x4], [Mat4x2, Mat4x3, Mat4]][columns - 2][rows - 2]
    }

    /// What the lookups of a sampler type give: floats, ints or uints. `None` for any other type.
    pub const fn texel_kind(self) -> Option<ScalarKind> {
        match self.sampler() {
            Some(row) => Some(row.texel),
            None => None,
        }
    }

    /// Whether version 1.0 of the IL has it.
    pub(crate) const fn is_original(self) -> bool {
        self as u8 <= BasicType::SamplerExternal as u8
    }

    pub(crate) const fn is_matrix(self) -> bool {
        self.columns() > 1
    }

    pub(crate) const fn is_vector(self) -> bool {
        self.rows() > 1 && !self.is_matrix()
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
    ($($(#[$attribute:meta])* $variant:ident $name:literal $dimensions:literal $axes:literal $sizes:literal $is_shadow:literal;)*) => {
        /// The kind of texture that a lookup reads.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Target {
            $($(#[$attribute])* $variant,)*
        }

        impl Target {
            /// Each, with its name in IL text, in the order of their discriminants.
            pub(crate) const NAMES: &[(Target, &str)] = &[$((Target::$variant, $name)),*];

            /// How many coordinates a lookup takes. An array's layer is one of them, and a reference value is not.
            pub const fn dimensions(self) -> usize {
                match self { $(Target::$variant => $dimensions,)* }
            }

            /// How many of the coordinates have gradients and offsets: all but an array's layer.
            pub const fn axes(self) -> usize {
                match self { $(Target::$variant => $axes,)* }
            }

            /// How many numbers give the size of a level: width, height, and depth or layers if it has those.
            pub const fn sizes(self) -> usize {
                match self { $(Target::$variant => $sizes,)* }
            }

            /// Whether a lookup compares depths with a reference value, which follows the coordinates.
            pub const fn is_shadow(self) -> bool {
                match self { $(Target::$variant => $is_shadow,)* }
            }
        }
    };
}

// The columns are the variant, its name in IL text, and the answers of `dimensions`, `axes`, `sizes` and `is_shadow`.
// Add new rows at the end.
targets! {
    /// `2D`, which also serves external images.
    #[default]
    Texture2D "2D" 2 2 2 false;
    /// `3D`
    Texture3D "3D" 3 3 3 false;
    /// `CUBE`
    Cube "CUBE" 3 3 2 false;
    /// `ARRAY2D`
    Array2D "ARRAY2D" 3 2 3 false;
    /// `SHADOW2D`
    Shadow2D "SHADOW2D" 2 2 2 true;
    /// `SHADOWCUBE`
    ShadowCube "SHADOWCUBE" 3 3 2 true;
    /// `SHADOWARRAY2D`
    ShadowArray2D "SHADOWARRAY2D" 3 2 3 true;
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
