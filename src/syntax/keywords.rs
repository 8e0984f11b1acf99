//! The table of keywords and reserved words. The names of types are rows of `types.rs`.

use super::token::{Jump, Kind, Qualifier};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::{ALWAYS, ES_100, ES_300, Version};
use crate::{BasicType, Precision};

/// What kind of token a word is in a version of the language.
#[inline(always)]
pub(super) fn classify(word: &str, version: Version) -> Kind {
    // This only saves time: every keyword starts with a small letter, and has more.
    if !matches!(word.as_bytes(), [b'a'..=b'z', _, ..]) {
        return Kind::Identifier;
    }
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
        #[inline(always)]
        fn listed(word: &str, version: Version) -> Kind {
            // A match on bytes becomes a tree of tests, where one on strings would try each word in turn.
            match word.as_bytes() {
                $($($word)|+ if $availability.is_in(version) => $kind,)*
                _ => Kind::Identifier,
            }
        }
    };
}

keywords! {
    b"attribute" => Kind::Qualifier(Qualifier::Attribute), ES_100;
    b"varying" => Kind::Qualifier(Qualifier::Varying), ES_100;
    b"const" => Kind::Qualifier(Qualifier::Const), ALWAYS;
    b"uniform" => Kind::Qualifier(Qualifier::Uniform), ALWAYS;
    b"invariant" => Kind::Qualifier(Qualifier::Invariant), ALWAYS;
    b"in" => Kind::Qualifier(Qualifier::In), ALWAYS;
    b"out" => Kind::Qualifier(Qualifier::Out), ALWAYS;
    b"inout" => Kind::Qualifier(Qualifier::InOut), ALWAYS;
    b"smooth" => Kind::Qualifier(Qualifier::Smooth), ES_300;
    b"flat" => Kind::Qualifier(Qualifier::Flat), ES_300;
    b"centroid" => Kind::Qualifier(Qualifier::Centroid), ES_300;
    b"layout" => Kind::Layout, ES_300;
    b"lowp" => Kind::Qualifier(Qualifier::Precision(Precision::Low)), ALWAYS;
    b"mediump" => Kind::Qualifier(Qualifier::Precision(Precision::Medium)), ALWAYS;
    b"highp" => Kind::Qualifier(Qualifier::Precision(Precision::High)), ALWAYS;

    b"break" => Kind::Jump(Jump::Break), ALWAYS;
    b"continue" => Kind::Jump(Jump::Continue), ALWAYS;
    b"discard" => Kind::Jump(Jump::Discard), ALWAYS;
    b"case" => Kind::Case, ES_300;
    b"default" => Kind::Default, ES_300;
    b"do" => Kind::Do, ALWAYS;
    b"else" => Kind::Else, ALWAYS;
    b"for" => Kind::For, ALWAYS;
    b"if" => Kind::If, ALWAYS;
    b"precision" => Kind::Precision, ALWAYS;
    b"return" => Kind::Return, ALWAYS;
    b"struct" => Kind::Struct, ALWAYS;
    b"switch" => Kind::Switch, ES_300;
    b"while" => Kind::While, ALWAYS;

    b"true" b"false" => Kind::Literal(BasicType::Bool), ALWAYS;
    b"void" => Kind::Type(None), ALWAYS;
    b"mat2x2" => Kind::Type(Some(BasicType::Mat2)), ES_300;
    b"mat3x3" => Kind::Type(Some(BasicType::Mat3)), ES_300;
    b"mat4x4" => Kind::Type(Some(BasicType::Mat4)), ES_300;

    b"asm" b"class" b"union" b"enum" b"typedef" b"template" b"this" b"goto" b"inline" b"noinline" b"volatile"
    b"public" b"static" b"extern" b"external" b"interface" b"long" b"short" b"double" b"half" b"fixed"
    b"unsigned" b"superp" b"input" b"output" b"hvec2" b"hvec3" b"hvec4" b"dvec2" b"dvec3" b"dvec4" b"fvec2"
    b"fvec3" b"fvec4" b"sampler1D" b"sampler1DShadow" b"sampler2DRect" b"sampler3DRect" b"sampler2DRectShadow"
    b"sizeof" b"cast" b"namespace" b"using" => Kind::Reserved, ALWAYS;
    b"packed" b"switch" b"default" b"flat" b"sampler3D" b"sampler2DShadow" => Kind::Reserved, ES_100;
    b"attribute" b"varying" b"coherent" b"restrict" b"readonly" b"writeonly" b"resource" b"atomic_uint"
    b"noperspective" b"patch" b"sample" b"subroutine" b"common" b"partition" b"active" b"filter" b"image1D"
    b"image2D" b"image3D" b"imageCube" b"iimage1D" b"iimage2D" b"iimage3D" b"iimageCube" b"uimage1D"
    b"uimage2D" b"uimage3D" b"uimageCube" b"image1DArray" b"image2DArray" b"iimage1DArray" b"iimage2DArray"
    b"uimage1DArray" b"uimage2DArray" b"imageBuffer" b"iimageBuffer" b"uimageBuffer" b"sampler1DArray"
    b"sampler1DArrayShadow" b"isampler1D" b"isampler1DArray" b"usampler1D" b"usampler1DArray"
    b"isampler2DRect" b"usampler2DRect" b"samplerBuffer" b"isamplerBuffer" b"usamplerBuffer" b"sampler2DMS"
    b"isampler2DMS" b"usampler2DMS" b"sampler2DMSArray" b"isampler2DMSArray" b"usampler2DMSArray"
    => Kind::Reserved, ES_300;
}

#[test]
fn a_type_of_an_extension_is_a_keyword_only_if_its_word_is_reserved() {
    let kind = |word| classify(word, Version::Es100);
    assert_eq!(kind("sampler2D"), Kind::Type(Some(BasicType::Sampler2D)));
    assert_eq!(kind("sampler3D"), Kind::Type(Some(BasicType::Sampler3D)));
    assert_eq!(kind("samplerExternalOES"), Kind::Identifier);
    assert_eq!(kind("sampler1D"), Kind::Reserved);
}
