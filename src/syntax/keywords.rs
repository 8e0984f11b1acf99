//! The table of keywords and reserved words. The names of types are rows of `types.rs`.

use super::token::{Jump, Kind, Qualifier};
use crate::diagnostic::{Code, Diagnostic};
use crate::il::Interpolation;
use crate::language::{ALWAYS, ES_100, ES_300, Version};
use crate::{BasicType, Precision};

/// What kind of token a word is in a version of the language.
pub(super) fn classify(word: &str, version: Version) -> Kind {
    let kind = listed(word, version);
    if matches!(kind, Kind::Identifier | Kind::Reserved)
        && let Some(ty) = BasicType::from_name(word)
        && let Some(availability) = ty.availability(version)
        // An extension's type is a keyword only if the language reserves the word for it. Otherwise a
        // shader without the extension may use it as a name, so the checker decides what it is.
        && (availability.extension.is_none() || kind == Kind::Reserved)
    {
        return Kind::Type(Some(ty));
    }
    kind
}

/// The error for a use of a reserved word, with what its author may have meant.
#[cold]
pub(super) fn reserved_word(word: &str) -> Diagnostic {
    let help = match word {
        "switch" | "default" => Some("`switch` is GLSL ES 3.00; use `if` and `else`"),
        "flat" => Some("`flat` is GLSL ES 3.00; give a `varying` the same value at each vertex"),
        "attribute" => Some("GLSL ES 3.00 has `in` instead"),
        "varying" => Some("GLSL ES 3.00 has `out` in a vertex shader instead, and `in` in a fragment shader"),
        "half" | "double" | "fixed" => Some("as a type, write `float` with a precision qualifier"),
        _ => (listed(word, Version::Es100) == Kind::Identifier)
            .then_some("it is free in GLSL ES 1.00, but not in 3.00"),
    };
    Diagnostic::error(Code::ReservedWord, format!("`{word}` is a reserved word")).with_optional_help(help)
}

/// Each row gives some words, their kind, and the versions in which they are of that kind. A word whose
/// meaning changes has a row for each meaning. A word with no row in a version is an identifier there.
macro_rules! keywords {
    ($($($word:literal)+ => $kind:expr, $availability:expr;)*) => {
        #[inline]
        fn listed(word: &str, version: Version) -> Kind {
            match word {
                $($($word)|+ if $availability.is_in(version) => $kind,)*
                _ => Kind::Identifier,
            }
        }
    };
}

keywords! {
    "attribute" => Kind::Qualifier(Qualifier::Attribute), ES_100;
    "varying" => Kind::Qualifier(Qualifier::Varying), ES_100;
    "const" => Kind::Qualifier(Qualifier::Const), ALWAYS;
    "uniform" => Kind::Qualifier(Qualifier::Uniform), ALWAYS;
    "invariant" => Kind::Qualifier(Qualifier::Invariant), ALWAYS;
    "in" => Kind::Qualifier(Qualifier::In), ALWAYS;
    "out" => Kind::Qualifier(Qualifier::Out), ALWAYS;
    "inout" => Kind::Qualifier(Qualifier::InOut), ALWAYS;
    "smooth" => Kind::Qualifier(Qualifier::Interpolation(Interpolation::Smooth)), ES_300;
    "flat" => Kind::Qualifier(Qualifier::Interpolation(Interpolation::Flat)), ES_300;
    "centroid" => Kind::Qualifier(Qualifier::Centroid), ES_300;
    "layout" => Kind::Layout, ES_300;
    "lowp" => Kind::Qualifier(Qualifier::Precision(Precision::Low)), ALWAYS;
    "mediump" => Kind::Qualifier(Qualifier::Precision(Precision::Medium)), ALWAYS;
    "highp" => Kind::Qualifier(Qualifier::Precision(Precision::High)), ALWAYS;

    "break" => Kind::Jump(Jump::Break), ALWAYS;
    "continue" => Kind::Jump(Jump::Continue), ALWAYS;
    "discard" => Kind::Jump(Jump::Discard), ALWAYS;
    "case" => Kind::Case, ES_300;
    "default" => Kind::Default, ES_300;
    "do" => Kind::Do, ALWAYS;
    "else" => Kind::Else, ALWAYS;
    "for" => Kind::For, ALWAYS;
    "if" => Kind::If, ALWAYS;
    "precision" => Kind::Precision, ALWAYS;
    "return" => Kind::Return, ALWAYS;
    "struct" => Kind::Struct, ALWAYS;
    "switch" => Kind::Switch, ES_300;
    "while" => Kind::While, ALWAYS;

    "true" "false" => Kind::Literal(BasicType::Bool), ALWAYS;
    "void" => Kind::Type(None), ALWAYS;
    "mat2x2" => Kind::Type(Some(BasicType::Mat2)), ES_300;
    "mat3x3" => Kind::Type(Some(BasicType::Mat3)), ES_300;
    "mat4x4" => Kind::Type(Some(BasicType::Mat4)), ES_300;

    "asm" "class" "union" "enum" "typedef" "template" "this" "goto" "inline" "noinline" "volatile" "public"
    "static" "extern" "external" "interface" "long" "short" "double" "half" "fixed" "unsigned" "superp"
    "input" "output" "hvec2" "hvec3" "hvec4" "dvec2" "dvec3" "dvec4" "fvec2" "fvec3" "fvec4" "sampler1D"
    "sampler1DShadow" "sampler2DRect" "sampler3DRect" "sampler2DRectShadow" "sizeof" "cast" "namespace"
    "using" => Kind::Reserved, ALWAYS;
    "packed" "switch" "default" "flat" "sampler3D" "sampler2DShadow" => Kind::Reserved, ES_100;
    "attribute" "varying" "coherent" "restrict" "readonly" "writeonly" "resource" "atomic_uint" "noperspective"
    "patch" "sample" "subroutine" "common" "partition" "active" "filter" "image1D" "image2D" "image3D"
    "imageCube" "iimage1D" "iimage2D" "iimage3D" "iimageCube" "uimage1D" "uimage2D" "uimage3D" "uimageCube"
    "image1DArray" "image2DArray" "iimage1DArray" "iimage2DArray" "uimage1DArray" "uimage2DArray" "imageBuffer"
    "iimageBuffer" "uimageBuffer" "sampler1DArray" "sampler1DArrayShadow" "isampler1D" "isampler1DArray"
    "usampler1D" "usampler1DArray" "isampler2DRect" "usampler2DRect" "samplerBuffer" "isamplerBuffer"
    "usamplerBuffer" "sampler2DMS" "isampler2DMS" "usampler2DMS" "sampler2DMSArray" "isampler2DMSArray"
    "usampler2DMSArray" => Kind::Reserved, ES_300;
}

#[test]
fn a_type_of_an_extension_is_a_keyword_only_if_its_word_is_reserved() {
    let kind = |word| classify(word, Version::Es100);
    assert_eq!(kind("sampler2D"), Kind::Type(Some(BasicType::Sampler2D)));
    assert_eq!(kind("sampler3D"), Kind::Type(Some(BasicType::Sampler3D)));
    assert_eq!(kind("samplerExternalOES"), Kind::Identifier);
    assert_eq!(kind("sampler1D"), Kind::Reserved);
}
