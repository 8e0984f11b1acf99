//! Getting texels from memory into vectors, and their channels from their bits.

use crate::exec::format::{FROM_SRGB, Field, Number};
use crate::exec::image::Image;
use crate::exec::wide::CHUNK;
use fearless_simd::prelude::*;

/// The image that each invocation of a vector reads.
#[derive(Clone, Copy)]
pub(super) enum Source<'a, S: Simd> {
    One(&'a [u8]),
    /// Each has an index among these.
    Each(&'a [Image<'a>], S::i32s),
}

impl<S: Simd> Source<'_, S> {
    /// The four bytes at each offset. Any that are past the image's end are zero.
    #[inline(always)]
    pub fn words(self, simd: S, offsets: S::i32s) -> S::i32s {
        let words = match self {
            Source::One(bytes) => {
                if let Some((windows, places)) = windows(simd, bytes, offsets, 4) {
                    return pick::<S>(windows, places + 0x0302_0100);
                }
                if fit::<S>(offsets, 4, bytes) {
                    return S::i32s::from_fn(
                        simd,
                        #[inline(always)]
                        |i| i32::from_le_bytes(bytes_at(bytes, offsets[i])),
                    );
                }
                words_near_the_end(bytes, offsets.as_slice())
            }
            Source::Each(images, indices) => words_of_each(images, indices.as_slice(), offsets.as_slice()),
        };
        S::i32s::from_slice(simd, &words[..S::i32s::LEN])
    }

    /// The texel of `size` bytes, at most 4, at each offset and the texel after it, as [`paired`] arranges them. It is
    /// `None` if they cannot be read together.
    #[inline(always)]
    pub fn neighbours(self, simd: S, offsets: S::i32s, size: i32) -> Option<[S::i32s; 2]> {
        let Source::One(bytes) = self else { return None };
        let low = 0x0100_0100 + size * 0x0101_0000;
        if let Some((windows, places)) = windows(simd, bytes, offsets, 8) {
            return Some([
                pick::<S>(windows, places + low),
                pick::<S>(windows, places + (low + 0x0202_0202)),
            ]);
        }
        if !fit::<S>(offsets, 8, bytes) {
            return None;
        }
        // Each eight bytes become a word of low halves and a word of high halves.
        let order = S::i32s::from_fn(
            simd,
            #[inline(always)]
            |i| [0, 0x0202_0202, 0x0808_0808, 0x0A0A_0A0A][i % 4],
        ) + low;
        let first = eights(simd, bytes, offsets, 0).swizzle_dyn_within_blocks(order.to_bytes());
        let second = eights(simd, bytes, offsets, S::u64s::LEN).swizzle_dyn_within_blocks(order.to_bytes());
        Some([first.unzip_low(second), first.unzip_high(second)])
    }
}

/// Bytes 0 and 1 of both words, then bytes 2 and 3 of both.
#[inline(always)]
pub(super) fn paired<S: Simd>(left: S::i32s, right: S::i32s) -> [S::i32s; 2] {
    [(left & 0xFFFF) | (right << 16), ((left >> 16) & 0xFFFF) | (right & !0xFFFF)]
}

#[inline(always)]
fn fit<S: Simd>(offsets: S::i32s, reach: i32, bytes: &[u8]) -> bool {
    !offsets.simd_gt(bytes.len() as i32 - reach).any_true()
}

#[inline(always)]
fn bytes_at<const N: usize>(bytes: &[u8], offset: i32) -> [u8; N] {
    *bytes.array_windows().nth(offset as u32 as usize).expect("the offsets fit")
}

#[inline(always)]
fn eights<S: Simd>(simd: S, bytes: &[u8], offsets: S::i32s, first: usize) -> S::i32s {
    let eights = S::u64s::from_fn(
        simd,
        #[inline(always)]
        |i| u64::from_ne_bytes(bytes_at(bytes, offsets[first + i])),
    );
    eights.bitcast()
}

/// Neighbouring fragments mostly read neighbouring texels of two rows. Then two loads of a whole vector, around what the
/// first and the last invocation read, hold `reach` bytes from every offset. Gives those, and each offset's place among
/// them in all four bytes of a word. Only AVX-512 picks bytes quickly enough.
#[inline(always)]
fn windows<S: Simd>(simd: S, bytes: &[u8], offsets: S::i32s, reach: u32) -> Option<([S::u8s; 2], S::i32s)> {
    let length = S::u8s::LEN;
    if length < 64 {
        return None;
    }
    let (last_start, margin) = (bytes.len().checked_sub(length)?, length / 2 - 4);
    let first = (offsets[0] as u32 as usize).saturating_sub(margin).min(last_start);
    let second = (offsets[S::i32s::LEN - 1] as u32 as usize).saturating_sub(margin).min(last_start);
    let offsets: S::u32s = offsets.bitcast();
    let (in_first, in_second, most) =
        (offsets - first as u32, offsets - second as u32, length as u32 - reach);
    if in_first.min(in_second).simd_gt(most).any_true() {
        return None;
    }
    let places = in_first.simd_le(most).select(in_first, in_second + length as u32) * 0x0101_0101;
    let (first, second) = (&bytes[first..first + length], &bytes[second..second + length]);
    Some(([S::u8s::from_slice(simd, first), S::u8s::from_slice(simd, second)], places.bitcast()))
}

#[inline(always)]
fn pick<S: Simd>([first, second]: [S::u8s; 2], places: S::i32s) -> S::i32s {
    first.concat_swizzle_dyn(second, places.to_bytes()).bitcast()
}

#[inline(never)]
fn words_near_the_end(bytes: &[u8], offsets: &[i32]) -> [i32; CHUNK] {
    let mut words = [0; CHUNK];
    words.iter_mut().zip(offsets).for_each(|(word, &offset)| *word = word_at(bytes, offset));
    words
}

#[inline(never)]
fn words_of_each(images: &[Image<'_>], indices: &[i32], offsets: &[i32]) -> [i32; CHUNK] {
    let mut words = [0; CHUNK];
    for ((word, &index), &offset) in words.iter_mut().zip(indices).zip(offsets) {
        *word = word_at(&images[index as usize].bytes, offset);
    }
    words
}

#[inline(always)]
fn word_at(bytes: &[u8], offset: i32) -> i32 {
    let offset = offset as u32 as usize;
    match bytes.array_windows().nth(offset) {
        Some(&word) => i32::from_le_bytes(word),
        None => bytes.iter().skip(offset).rfold(0, |word, &byte| word << 8 | i32::from(byte)),
    }
}

/// A channel, from the word that holds it. A fraction is left as a whole number, for [`normalised`] to divide once the
/// texels are blended.
#[inline(always)]
pub(super) fn channel<S: Simd>(simd: S, field: Field, words: S::i32s) -> S::f32s {
    let (start, width) = (u32::from(field.start % 32), u32::from(field.width));
    let bits = (words >> start) & field.mask().cast_signed();
    match field.number {
        Number::Unorm => bits.to_float(),
        Number::Snorm => ((bits << (32 - width)) >> (32 - width)).max(-(field.mask() as i32 / 2)).to_float(),
        Number::Srgb => {
            let table = &*FROM_SRGB;
            S::f32s::from_fn(
                simd,
                #[inline(always)]
                |i| table[usize::from(bits[i] as u8)],
            )
        }
        Number::Float if width < 32 => from_halves::<S>(bits << 15_u32.saturating_sub(width)),
        Number::Float | Number::Uint => bits.bitcast(),
        Number::Int => ((bits << (32 - width)) >> (32 - width)).bitcast(),
    }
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
