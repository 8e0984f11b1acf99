//! The built-in functions' signatures, in the specification's notation.

use super::operation::{Detail, Detail::*, Lookup, Operation, Operation::*};
use crate::language::{ALWAYS, Availability, ES_100, Extension::*, Version};
use crate::{BasicType, ScalarKind};

/// What a built-in function does.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    Apply(Operation),
    Lookup(Lookup),
}

/// A parameter's or result's type. In one signature, all that leave the size open have the same size.
#[derive(Clone, Copy, Debug)]
enum Pattern {
    Exactly(BasicType),
    /// A float or a vector of them.
    Generic,
    Vector(ScalarKind),
    Matrix,
}

impl Pattern {
    fn with_size(self, size: usize) -> Option<BasicType> {
        match (self, size) {
            (Pattern::Exactly(ty), _) => Some(ty),
            (Pattern::Generic, _) => Some(BasicType::vector(ScalarKind::Float, size)),
            (_, 1) => None,
            (Pattern::Vector(kind), _) => Some(BasicType::vector(kind, size)),
            (Pattern::Matrix, _) => Some([BasicType::Mat2, BasicType::Mat3, BasicType::Mat4][size - 2]),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Signature {
    result: Pattern,
    parameters: &'static [Pattern],
    /// The parameters as the specification writes them.
    pub notation: &'static [&'static str],
    pub action: Action,
    pub availability: Availability,
}

impl Signature {
    /// The result's type, if the signature takes arguments of exactly these types.
    pub fn accept(&self, arguments: &[BasicType]) -> Option<BasicType> {
        if arguments.len() != self.parameters.len() {
            return None;
        }
        let mut size = None;
        for (&pattern, &argument) in self.parameters.iter().zip(arguments) {
            let wanted = match pattern {
                Pattern::Exactly(ty) => ty,
                _ => pattern.with_size(*size.get_or_insert(argument.rows()))?,
            };
            if wanted != argument {
                return None;
            }
        }
        self.result.with_size(size.unwrap_or(1))
    }
}

/// The overloads of the built-in function with this name; none if this version has no such function.
/// Each still has to be asked for its availability, since the versions and stages differ in their overloads.
pub(crate) fn signatures(name: &str, version: Version) -> &'static [Signature] {
    let rows = rows(name);
    if rows.iter().any(|row| row.availability.is_in(version)) { rows } else { &[] }
}

/// The name of every built-in function of a version.
pub(crate) fn function_names<'n>(version: Version) -> impl Iterator<Item = &'n str> {
    NAMES.iter().copied().filter(move |name| !signatures(name, version).is_empty())
}

#[rustfmt::skip]
macro_rules! pattern {
    (genType) => { Pattern::Generic };
    (vec) => { Pattern::Vector(ScalarKind::Float) };
    (ivec) => { Pattern::Vector(ScalarKind::Int) };
    (bvec) => { Pattern::Vector(ScalarKind::Bool) };
    (mat) => { Pattern::Matrix };
    (bool) => { Pattern::Exactly(BasicType::Bool) };
    (float) => { Pattern::Exactly(BasicType::Float) };
    (vec2) => { Pattern::Exactly(BasicType::Vec2) };
    (vec3) => { Pattern::Exactly(BasicType::Vec3) };
    (vec4) => { Pattern::Exactly(BasicType::Vec4) };
    (sampler2D) => { Pattern::Exactly(BasicType::Sampler2D) };
    (sampler3D) => { Pattern::Exactly(BasicType::Sampler3D) };
    (samplerCube) => { Pattern::Exactly(BasicType::SamplerCube) };
    (samplerExternalOES) => { Pattern::Exactly(BasicType::SamplerExternal) };
}

macro_rules! functions {
    ($($name:ident { $($result:ident($($parameter:ident),*) = $action:expr, $availability:expr;)* })*) => {
        const NAMES: &[&str] = &[$(stringify!($name)),*];

        /// The rows with this name, of every version.
        fn rows(name: &str) -> &'static [Signature] {
            match name {
                $(stringify!($name) => const {
                    &[$(Signature {
                        result: pattern!($result),
                        parameters: &const { [$(pattern!($parameter)),*] },
                        notation: &[$(stringify!($parameter)),*],
                        action: $action,
                        availability: $availability,
                    }),*]
                },)*
                _ => &[],
            }
        }
    };
}

const fn op(operation: Operation) -> Action {
    Action::Apply(operation)
}

const fn tex(detail: Detail) -> Action {
    Action::Lookup(Lookup { projective: false, detail, offset: [0; 3] })
}

const fn proj(detail: Detail) -> Action {
    Action::Lookup(Lookup { projective: true, detail, offset: [0; 3] })
}

const DERIVATIVES: Availability = ES_100.fragment().with(StandardDerivatives);
const GRAD: Availability = ES_100.with(TextureLod);
const LOD: Availability = GRAD.fragment();

functions! {
    radians { genType(genType) = op(Radians), ALWAYS; }
    degrees { genType(genType) = op(Degrees), ALWAYS; }
    sin { genType(genType) = op(Sin), ALWAYS; }
    cos { genType(genType) = op(Cos), ALWAYS; }
    tan { genType(genType) = op(Tan), ALWAYS; }
    asin { genType(genType) = op(Asin), ALWAYS; }
    acos { genType(genType) = op(Acos), ALWAYS; }
    atan {
        genType(genType, genType) = op(Atan), ALWAYS;
        genType(genType) = op(Atan), ALWAYS;
    }

    pow { genType(genType, genType) = op(Pow), ALWAYS; }
    exp { genType(genType) = op(Exp), ALWAYS; }
    log { genType(genType) = op(Log), ALWAYS; }
    exp2 { genType(genType) = op(Exp2), ALWAYS; }
    log2 { genType(genType) = op(Log2), ALWAYS; }
    sqrt { genType(genType) = op(Sqrt), ALWAYS; }
    inversesqrt { genType(genType) = op(InverseSqrt), ALWAYS; }

    abs { genType(genType) = op(Abs), ALWAYS; }
    sign { genType(genType) = op(Sign), ALWAYS; }
    floor { genType(genType) = op(Floor), ALWAYS; }
    ceil { genType(genType) = op(Ceil), ALWAYS; }
    fract { genType(genType) = op(Fract), ALWAYS; }
    mod {
        genType(genType, genType) = op(Mod), ALWAYS;
        genType(genType, float) = op(Mod), ALWAYS;
    }
    min {
        genType(genType, genType) = op(Min), ALWAYS;
        genType(genType, float) = op(Min), ALWAYS;
    }
    max {
        genType(genType, genType) = op(Max), ALWAYS;
        genType(genType, float) = op(Max), ALWAYS;
    }
    clamp {
        genType(genType, genType, genType) = op(Clamp), ALWAYS;
        genType(genType, float, float) = op(Clamp), ALWAYS;
    }
    mix {
        genType(genType, genType, genType) = op(Mix), ALWAYS;
        genType(genType, genType, float) = op(Mix), ALWAYS;
    }
    step {
        genType(genType, genType) = op(Step), ALWAYS;
        genType(float, genType) = op(Step), ALWAYS;
    }
    smoothstep {
        genType(genType, genType, genType) = op(SmoothStep), ALWAYS;
        genType(float, float, genType) = op(SmoothStep), ALWAYS;
    }

    length { float(genType) = op(Length), ALWAYS; }
    distance { float(genType, genType) = op(Distance), ALWAYS; }
    dot { float(genType, genType) = op(Dot), ALWAYS; }
    cross { vec3(vec3, vec3) = op(Cross), ALWAYS; }
    normalize { genType(genType) = op(Normalize), ALWAYS; }
    faceforward { genType(genType, genType, genType) = op(FaceForward), ALWAYS; }
    reflect { genType(genType, genType) = op(Reflect), ALWAYS; }
    refract { genType(genType, genType, float) = op(Refract), ALWAYS; }
    matrixCompMult { mat(mat, mat) = op(MatrixCompMult), ALWAYS; }

    lessThan {
        bvec(vec, vec) = op(Less), ALWAYS;
        bvec(ivec, ivec) = op(Less), ALWAYS;
    }
    lessThanEqual {
        bvec(vec, vec) = op(LessEqual), ALWAYS;
        bvec(ivec, ivec) = op(LessEqual), ALWAYS;
    }
    greaterThan {
        bvec(vec, vec) = op(Greater), ALWAYS;
        bvec(ivec, ivec) = op(Greater), ALWAYS;
    }
    greaterThanEqual {
        bvec(vec, vec) = op(GreaterEqual), ALWAYS;
        bvec(ivec, ivec) = op(GreaterEqual), ALWAYS;
    }
    equal {
        bvec(vec, vec) = op(Equal), ALWAYS;
        bvec(ivec, ivec) = op(Equal), ALWAYS;
        bvec(bvec, bvec) = op(Equal), ALWAYS;
    }
    notEqual {
        bvec(vec, vec) = op(NotEqual), ALWAYS;
        bvec(ivec, ivec) = op(NotEqual), ALWAYS;
        bvec(bvec, bvec) = op(NotEqual), ALWAYS;
    }
    any { bool(bvec) = op(Any), ALWAYS; }
    all { bool(bvec) = op(All), ALWAYS; }
    not { bvec(bvec) = op(Not), ALWAYS; }

    texture2D {
        vec4(sampler2D, vec2) = tex(Implicit), ES_100;
        vec4(sampler2D, vec2, float) = tex(Bias), ES_100.fragment();
        vec4(samplerExternalOES, vec2) = tex(Implicit), ES_100.with(ImageExternal);
    }
    texture2DProj {
        vec4(sampler2D, vec3) = proj(Implicit), ES_100;
        vec4(sampler2D, vec4) = proj(Implicit), ES_100;
        vec4(sampler2D, vec3, float) = proj(Bias), ES_100.fragment();
        vec4(sampler2D, vec4, float) = proj(Bias), ES_100.fragment();
        vec4(samplerExternalOES, vec3) = proj(Implicit), ES_100.with(ImageExternal);
        vec4(samplerExternalOES, vec4) = proj(Implicit), ES_100.with(ImageExternal);
    }
    texture2DLod { vec4(sampler2D, vec2, float) = tex(Level), ES_100.vertex(); }
    texture2DProjLod {
        vec4(sampler2D, vec3, float) = proj(Level), ES_100.vertex();
        vec4(sampler2D, vec4, float) = proj(Level), ES_100.vertex();
    }
    textureCube {
        vec4(samplerCube, vec3) = tex(Implicit), ES_100;
        vec4(samplerCube, vec3, float) = tex(Bias), ES_100.fragment();
    }
    textureCubeLod { vec4(samplerCube, vec3, float) = tex(Level), ES_100.vertex(); }

    dFdx { genType(genType) = op(Ddx), DERIVATIVES; }
    dFdy { genType(genType) = op(Ddy), DERIVATIVES; }
    fwidth { genType(genType) = op(Fwidth), DERIVATIVES; }

    texture3D {
        vec4(sampler3D, vec3) = tex(Implicit), ES_100.with(Texture3D);
        vec4(sampler3D, vec3, float) = tex(Bias), ES_100.fragment().with(Texture3D);
    }
    texture3DProj {
        vec4(sampler3D, vec4) = proj(Implicit), ES_100.with(Texture3D);
        vec4(sampler3D, vec4, float) = proj(Bias), ES_100.fragment().with(Texture3D);
    }
    texture3DLod { vec4(sampler3D, vec3, float) = tex(Level), ES_100.vertex().with(Texture3D); }
    texture3DProjLod { vec4(sampler3D, vec4, float) = proj(Level), ES_100.vertex().with(Texture3D); }

    texture2DLodEXT { vec4(sampler2D, vec2, float) = tex(Level), LOD; }
    texture2DProjLodEXT {
        vec4(sampler2D, vec3, float) = proj(Level), LOD;
        vec4(sampler2D, vec4, float) = proj(Level), LOD;
    }
    textureCubeLodEXT { vec4(samplerCube, vec3, float) = tex(Level), LOD; }
    texture2DGradEXT { vec4(sampler2D, vec2, vec2, vec2) = tex(Gradients), GRAD; }
    texture2DProjGradEXT {
        vec4(sampler2D, vec3, vec2, vec2) = proj(Gradients), GRAD;
        vec4(sampler2D, vec4, vec2, vec2) = proj(Gradients), GRAD;
    }
    textureCubeGradEXT { vec4(samplerCube, vec3, vec3, vec3) = tex(Gradients), GRAD; }
}
