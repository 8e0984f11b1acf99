//! The values of numbers as they are written.

use super::token::Kind;
use crate::bits::Bits;
use crate::language::Version;
use crate::{BasicType, ScalarKind};

/// The value of a decimal, octal or hexadecimal integer; one too large is `i64::MAX`.
pub(super) fn integer(text: &str) -> Option<i64> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] if !digits.is_empty() => (16, digits),
        digits @ [b'0', ..] => (8, digits),
        digits => (10, digits),
    };
    digits.iter().try_fold(0_i64, |value, &digit| {
        Some(value.saturating_mul(radix.into()).saturating_add(char::from(digit).to_digit(radix)?.into()))
    })
}

/// The kind of token that a number is, and its value; `None` if it is malformed.
pub(super) fn literal(text: &str, version: Version) -> Option<(Kind, Bits)> {
    if let Some(value) = integer(text) {
        return Some((
            Kind::Literal(BasicType::Int),
            crate::language::Dialect { version, exact_ints: false }.encoding(ScalarKind::Int).whole(value),
        ));
    }
    let (kind, digits) = match text.strip_suffix(['f', 'F']) {
        Some(digits) => (Kind::SuffixedFloat, digits),
        // This is an octal integer with an 8 or a 9 in it, which would parse as a float.
        None if text.bytes().all(|byte| byte.is_ascii_digit()) => return None,
        None => (Kind::Literal(BasicType::Float), text),
    };
    Some((kind, digits.parse::<f32>().ok()?.into()))
}
