//! The values of numbers as they are written.

use super::token::Kind;
use crate::BasicType;
use crate::bits::Bits;
use crate::language::{Dialect, Version};

/// The value of a decimal, octal or hexadecimal integer; one too large is `i64::MAX`.
fn integer(text: &str) -> Option<i64> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] if !digits.is_empty() => (16, digits),
        digits @ [b'0', ..] => (8, digits),
        digits => (10, digits),
    };
    digits.iter().try_fold(0_i64, |value, &digit| {
        Some(value.saturating_mul(radix.into()).saturating_add(char::from(digit).to_digit(radix)?.into()))
    })
}

/// The value and type of an integer. From GLSL ES 3.00 on, a `u` after its digits makes it a `uint`.
#[inline]
pub(super) fn typed_integer(text: &str, version: Version) -> Option<(i64, BasicType)> {
    match text.strip_suffix(['u', 'U']) {
        Some(digits) if version >= Version::Es300 => Some((integer(digits)?, BasicType::Uint)),
        _ => Some((integer(text)?, BasicType::Int)),
    }
}

/// The kind of token that a number is, and its value; `None` if it is malformed or too large.
pub(super) fn literal(text: &str, dialect: Dialect) -> Option<(Kind, Bits)> {
    let is_300 = dialect.version >= Version::Es300;
    if let Some((value, ty)) = typed_integer(text, dialect.version) {
        let value = match u32::try_from(value) {
            Err(_) if is_300 => return None,
            // GLSL ES 1.00 sets no bound, so the nearest `int` has to do.
            Err(_) if dialect.exact_ints => i32::MAX.into(),
            _ => value,
        };
        return Some((Kind::Literal(ty), dialect.encoding(ty.kind()).whole(value)));
    }
    let is_whole = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let (kind, digits) = match text.strip_suffix(['f', 'F']) {
        Some(digits) if is_300 && !is_whole(digits) => (Kind::Literal(BasicType::Float), digits),
        Some(digits) => (Kind::SuffixedFloat, digits),
        // This is an octal integer with an 8 or a 9 in it, which would parse as a float.
        None if is_whole(text) => return None,
        None => (Kind::Literal(BasicType::Float), text),
    };
    Some((kind, digits.parse::<f32>().ok()?.into()))
}
