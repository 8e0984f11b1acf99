//! [`Format::decode`](crate::exec::Format::decode), a vector of texels at a time.

use crate::exec::format::{FROM_SRGB, Field, Number};
use fearless_simd::prelude::*;

/// A channel, from the words that hold it. A fraction is left as a whole number, for [`normalised`] to divide once the
/// texels are blended.
#[inline(always)]
pub(super) fn channels<S: Simd, const N: usize>(simd: S, field: Field, words: [S::i32s; N]) -> [S::f32s; N] {
    let (start, width) = (u32::from(field.start % 32), u32::from(field.width));
    let mut values = [S::f32s::splat(simd, 0.0); N];
    macro_rules! each {
        (|$bits:ident| $value:expr) => {
            for (value, words) in values.iter_mut().zip(words) {
                let $bits = (words >> start) & field.mask().cast_signed();
                *value = $value;
            }
        };
    }
    match field.number {
        Number::Unorm => each!(|bits| bits.to_float()),
        Number::Snorm => {
            each!(|bits| ((bits << (32 - width)) >> (32 - width)).max(-(field.mask() as i32 / 2)).to_float())
        }
        Number::Srgb => each!(|bits| from_srgb(simd, bits)),
        Number::Float if width < 32 => each!(|bits| from_halves::<S>(bits << 15_u32.saturating_sub(width))),
        Number::Float | Number::Uint => each!(|bits| bits.bitcast()),
        Number::Int => each!(|bits| ((bits << (32 - width)) >> (32 - width)).bitcast()),
    }
    values
}

#[inline(always)]
fn from_srgb<S: Simd>(simd: S, bytes: S::i32s) -> S::f32s {
    let (table, bytes) = (&*FROM_SRGB, bytes.to_array());
    let bytes = std::hint::black_box(&bytes).as_ref();
    S::f32s::from_fn(
        simd,
        #[inline(always)]
        |i| table[usize::from(bytes[i] as u8)],
    )
}

#[inline(always)]
pub(super) fn normalised<S: Simd>(field: Field, values: S::f32s) -> S::f32s {
    match field.number {
        Number::Unorm => values / field.mask() as f32,
        Number::Snorm => values / (field.mask() / 2) as f32,
        Number::Srgb | Number::Float | Number::Int | Number::Uint => values,
    }
}

#[inline(always)]
fn from_halves<S: Simd>(halves: S::i32s) -> S::f32s {
    const BIAS: i32 = (127 - 15) << 23;
    let magnitudes = halves & 0x7FFF;
    let normal = (magnitudes << 13) + BIAS;
    let subnormal: S::i32s = (magnitudes.to_float::<S::f32s>() * (1.0 / (1 << 24) as f32)).bitcast();
    let finite = magnitudes.simd_lt(0x0400).select(subnormal, normal);
    (magnitudes.simd_lt(0x7C00).select(finite, normal + BIAS) | ((halves & 0x8000) << 16)).bitcast()
}
