//! The signatures of the built-in functions that read no texture, in the specification's notation.

use super::notation::{Action, Pattern, Signature, functions};
use super::operation::Operation::{self, *};
use super::texture_functions;
use crate::language::{ALWAYS, Availability, ES_100, ES_300, Extension, Version};

/// The overloads of the built-in function with this name; none if this version has no such function.
/// Each still has to be asked for its availability, since the versions and stages differ in their overloads.
pub(crate) fn signatures(name: &str, version: Version) -> &'static [Signature] {
    let rows = rows(name).or_else(|| texture_functions::rows(name)).unwrap_or_default();
    if rows.iter().any(|row| row.availability.is_in(version)) { rows } else { &[] }
}

/// The name of every built-in function of a version.
pub(crate) fn function_names<'n>(version: Version) -> impl Iterator<Item = &'n str> {
    NAMES
        .iter()
        .chain(texture_functions::NAMES)
        .copied()
        .filter(move |name| !signatures(name, version).is_empty())
}

const fn op(operation: Operation) -> Action {
    Action::Apply(operation)
}

const DERIVATIVES: Availability = ES_100.fragment().with(Extension::StandardDerivatives);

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
    sinh { genType(genType) = op(Sinh), ES_300; }
    cosh { genType(genType) = op(Cosh), ES_300; }
    tanh { genType(genType) = op(Tanh), ES_300; }
    asinh { genType(genType) = op(Asinh), ES_300; }
    acosh { genType(genType) = op(Acosh), ES_300; }
    atanh { genType(genType) = op(Atanh), ES_300; }

    pow { genType(genType, genType) = op(Pow), ALWAYS; }
    exp { genType(genType) = op(Exp), ALWAYS; }
    log { genType(genType) = op(Log), ALWAYS; }
    exp2 { genType(genType) = op(Exp2), ALWAYS; }
    log2 { genType(genType) = op(Log2), ALWAYS; }
    sqrt { genType(genType) = op(Sqrt), ALWAYS; }
    inversesqrt { genType(genType) = op(InverseSqrt), ALWAYS; }

    abs {
        genType(genType) = op(Abs), ALWAYS;
        genIType(genIType) = op(Abs), ES_300;
    }
    sign {
        genType(genType) = op(Sign), ALWAYS;
        genIType(genIType) = op(Sign), ES_300;
    }
    floor { genType(genType) = op(Floor), ALWAYS; }
    trunc { genType(genType) = op(Trunc), ES_300; }
    round { genType(genType) = op(Round), ES_300; }
    roundEven { genType(genType) = op(Round), ES_300; }
    ceil { genType(genType) = op(Ceil), ALWAYS; }
    fract { genType(genType) = op(Fract), ALWAYS; }
    mod {
        genType(genType, genType) = op(Mod), ALWAYS;
        genType(genType, float) = op(Mod), ALWAYS;
    }
    modf { genType(genType, genType) = Action::SplitWhole, ES_300; }
    min {
        genType(genType, genType) = op(Min), ALWAYS;
        genType(genType, float) = op(Min), ALWAYS;
        genIType(genIType, genIType) = op(Min), ES_300;
        genIType(genIType, int) = op(Min), ES_300;
        genUType(genUType, genUType) = op(Min), ES_300;
        genUType(genUType, uint) = op(Min), ES_300;
    }
    max {
        genType(genType, genType) = op(Max), ALWAYS;
        genType(genType, float) = op(Max), ALWAYS;
        genIType(genIType, genIType) = op(Max), ES_300;
        genIType(genIType, int) = op(Max), ES_300;
        genUType(genUType, genUType) = op(Max), ES_300;
        genUType(genUType, uint) = op(Max), ES_300;
    }
    clamp {
        genType(genType, genType, genType) = op(Clamp), ALWAYS;
        genType(genType, float, float) = op(Clamp), ALWAYS;
        genIType(genIType, genIType, genIType) = op(Clamp), ES_300;
        genIType(genIType, int, int) = op(Clamp), ES_300;
        genUType(genUType, genUType, genUType) = op(Clamp), ES_300;
        genUType(genUType, uint, uint) = op(Clamp), ES_300;
    }
    mix {
        genType(genType, genType, genType) = op(Mix), ALWAYS;
        genType(genType, genType, float) = op(Mix), ALWAYS;
        genType(genType, genType, genBType) = op(Select), ES_300;
    }
    step {
        genType(genType, genType) = op(Step), ALWAYS;
        genType(float, genType) = op(Step), ALWAYS;
    }
    smoothstep {
        genType(genType, genType, genType) = op(SmoothStep), ALWAYS;
        genType(float, float, genType) = op(SmoothStep), ALWAYS;
    }
    isnan { genBType(genType) = op(IsNan), ES_300; }
    isinf { genBType(genType) = op(IsInf), ES_300; }
    floatBitsToInt { genIType(genType) = op(BitCast), ES_300; }
    floatBitsToUint { genUType(genType) = op(BitCast), ES_300; }
    intBitsToFloat { genType(genIType) = op(BitCast), ES_300; }
    uintBitsToFloat { genType(genUType) = op(BitCast), ES_300; }

    packSnorm2x16 { uint(vec2) = op(PackSnorm), ES_300; }
    unpackSnorm2x16 { vec2(uint) = op(UnpackSnorm), ES_300; }
    packUnorm2x16 { uint(vec2) = op(PackUnorm), ES_300; }
    unpackUnorm2x16 { vec2(uint) = op(UnpackUnorm), ES_300; }
    packHalf2x16 { uint(vec2) = op(PackHalf), ES_300; }
    unpackHalf2x16 { vec2(uint) = op(UnpackHalf), ES_300; }

    length { float(genType) = op(Length), ALWAYS; }
    distance { float(genType, genType) = op(Distance), ALWAYS; }
    dot { float(genType, genType) = op(Dot), ALWAYS; }
    cross { vec3(vec3, vec3) = op(Cross), ALWAYS; }
    normalize { genType(genType) = op(Normalize), ALWAYS; }
    faceforward { genType(genType, genType, genType) = op(FaceForward), ALWAYS; }
    reflect { genType(genType, genType) = op(Reflect), ALWAYS; }
    refract { genType(genType, genType, float) = op(Refract), ALWAYS; }

    matrixCompMult { mat(mat, mat) = op(MatrixCompMult), ALWAYS; }
    outerProduct { matCxR(vecR, vecC) = op(OuterProduct), ES_300; }
    transpose { matRxC(matCxR) = op(Transpose), ES_300; }
    determinant { float(matN) = op(Determinant), ES_300; }
    inverse { matN(matN) = op(Inverse), ES_300; }

    lessThan {
        bvec(vec, vec) = op(Less), ALWAYS;
        bvec(ivec, ivec) = op(Less), ALWAYS;
        bvec(uvec, uvec) = op(Less), ES_300;
    }
    lessThanEqual {
        bvec(vec, vec) = op(LessEqual), ALWAYS;
        bvec(ivec, ivec) = op(LessEqual), ALWAYS;
        bvec(uvec, uvec) = op(LessEqual), ES_300;
    }
    greaterThan {
        bvec(vec, vec) = op(Greater), ALWAYS;
        bvec(ivec, ivec) = op(Greater), ALWAYS;
        bvec(uvec, uvec) = op(Greater), ES_300;
    }
    greaterThanEqual {
        bvec(vec, vec) = op(GreaterEqual), ALWAYS;
        bvec(ivec, ivec) = op(GreaterEqual), ALWAYS;
        bvec(uvec, uvec) = op(GreaterEqual), ES_300;
    }
    equal {
        bvec(vec, vec) = op(Equal), ALWAYS;
        bvec(ivec, ivec) = op(Equal), ALWAYS;
        bvec(uvec, uvec) = op(Equal), ES_300;
        bvec(bvec, bvec) = op(Equal), ALWAYS;
    }
    notEqual {
        bvec(vec, vec) = op(NotEqual), ALWAYS;
        bvec(ivec, ivec) = op(NotEqual), ALWAYS;
        bvec(uvec, uvec) = op(NotEqual), ES_300;
        bvec(bvec, bvec) = op(NotEqual), ALWAYS;
    }
    any { bool(bvec) = op(Any), ALWAYS; }
    all { bool(bvec) = op(All), ALWAYS; }
    not { bvec(bvec) = op(Not), ALWAYS; }

    dFdx {
        genType(genType) = op(Ddx), DERIVATIVES;
        genType(genType) = op(Ddx), ES_300.fragment();
    }
    dFdy {
        genType(genType) = op(Ddy), DERIVATIVES;
        genType(genType) = op(Ddy), ES_300.fragment();
    }
    fwidth {
        genType(genType) = op(Fwidth), DERIVATIVES;
        genType(genType) = op(Fwidth), ES_300.fragment();
    }
}
