//! Getting texels from memory into vectors.
//!
//! `offsets` are always one vector's, and an *order* names each byte of a word by its place among those that were read:
//! `0x0302_0100` is the first four, as they lie in memory.

use crate::exec::image::Image;
use crate::exec::wide::CHUNK;
use fearless_simd::prelude::*;

/// The image that each invocation of a vector reads. Bytes past its end read as zero.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    One(&'a [u8]),
    /// Each has an index among these.
    Each(&'a [Image<'a>], &'a [i32]),
}

impl Source<'_> {
    /// The four bytes that lie `skip` after each offset.
    #[inline(always)]
    pub fn words<S: Simd>(self, simd: S, offsets: &[i32], skip: usize) -> S::i32s {
        if let Source::One(bytes) = self
            && let Some(words) = shuffled_words(simd, &bytes[skip..], offsets, 0x0302_0100)
        {
            return words;
        }
        S::u8s::from_slice(simd, &self.one_by_one::<4>(offsets, skip).as_flattened()[..S::u8s::LEN]).bitcast()
    }

    /// Two words, in these orders, of the eight bytes at each offset.
    #[inline(always)]
    pub fn shuffled_eights<S: Simd>(self, simd: S, offsets: &[i32], orders: [i32; 2]) -> [S::i32s; 2] {
        if let Source::One(bytes) = self
            && let Some(words) = shuffled_eights(simd, bytes, offsets, orders)
        {
            return words;
        }
        two_words(simd, self.one_by_one::<8>(offsets, 0).each_ref(), orders)
    }

    #[inline(never)]
    fn one_by_one<const N: usize>(self, offsets: &[i32], skip: usize) -> [[u8; N]; CHUNK] {
        let mut texels = [[0; N]; CHUNK];
        let read = |bytes: &[u8], offset: i32| {
            let rest = bytes.get(offset as u32 as usize + skip..).unwrap_or_default();
            rest.first_chunk()
                .copied()
                .unwrap_or_else(|| std::array::from_fn(|i| rest.get(i).copied().unwrap_or(0)))
        };
        let places = texels.iter_mut().zip(offsets);
        match self {
            Source::One(bytes) => places.for_each(|(texel, &offset)| *texel = read(bytes, offset)),
            Source::Each(images, indices) => {
                places
                    .zip(indices)
                    .for_each(|((texel, &offset), &i)| *texel = read(&images[i as usize].bytes, offset));
            }
        }
        texels
    }
}

/// The four bytes at each offset, in this order, unless some are past the end.
#[inline(always)]
pub(super) fn shuffled_words<S: Simd>(simd: S, bytes: &[u8], offsets: &[i32], order: i32) -> Option<S::i32s> {
    if let Some((windows, places)) = windows(simd, bytes, offsets, 4) {
        return Some(pick::<S>(windows, places + order));
    }
    let words = gather::<S, 4>(bytes, offsets)?;
    let words = S::i32s::from_fn(
        simd,
        #[inline(always)]
        |i| i32::from_le_bytes(*words[i]),
    );
    Some(shuffled(simd, words, order))
}

/// Two words, in these orders, of the eight bytes at each offset, unless some are past the end.
#[inline(always)]
pub(super) fn shuffled_eights<S: Simd>(
    simd: S,
    bytes: &[u8],
    offsets: &[i32],
    orders: [i32; 2],
) -> Option<[S::i32s; 2]> {
    if let Some((windows, places)) = windows(simd, bytes, offsets, 8) {
        return Some([pick::<S>(windows, places + orders[0]), pick::<S>(windows, places + orders[1])]);
    }
    Some(two_words(simd, gather::<S, 8>(bytes, offsets)?, orders))
}

/// Each word with its bytes in this order.
#[inline(always)]
pub(super) fn shuffled<S: Simd>(simd: S, words: S::i32s, order: i32) -> S::i32s {
    let order = S::i32s::from_fn(
        simd,
        #[inline(always)]
        |i| order + (i as i32 % 4) * 0x0404_0404,
    );
    words.swizzle_dyn_within_blocks(order.to_bytes())
}

/// The bytes at each offset, unless some are past the end.
#[inline(always)]
fn gather<'a, S: Simd, const N: usize>(bytes: &'a [u8], offsets: &[i32]) -> Option<[&'a [u8; N]; CHUNK]> {
    let mut found = [&[0; N]; CHUNK];
    for i in 0..S::i32s::LEN {
        let offset = offsets[i] as u32 as usize;
        found[i] = bytes.get(offset..offset.checked_add(N)?)?.first_chunk()?;
    }
    Some(found)
}

/// Two words, in these orders, of each invocation's eight bytes. Shuffles within blocks of 16 bytes are the quick ones, so
/// each block's four invocations are split between the same block of two vectors.
#[inline(always)]
fn two_words<S: Simd>(simd: S, eights: [&[u8; 8]; CHUNK], orders: [i32; 2]) -> [S::i32s; 2] {
    let mut halves = [S::i32s::splat(simd, 0); 2];
    for half in 0..2 {
        let eights = S::u64s::from_fn(
            simd,
            #[inline(always)]
            |i| u64::from_ne_bytes(*eights[i / 2 * 4 + 2 * half + i % 2]),
        );
        // The first half has its first words first, and the second half has them last.
        let order = S::i32s::from_fn(
            simd,
            #[inline(always)]
            |i| orders[(i / 2 + half) % 2] + (i as i32 % 2) * 0x0808_0808,
        );
        halves[half] = eights.to_bytes().swizzle_dyn_within_blocks(order.to_bytes()).bitcast();
    }
    let places = S::i32s::from_fn(
        simd,
        #[inline(always)]
        |i| i as i32 % 4,
    );
    [places.simd_lt(2).select(halves[0], halves[1]), halves[0].slide_within_blocks::<2>(halves[1])]
}

/// Neighbouring fragments mostly read neighbouring texels of two rows. Then two loads of a whole vector, around what the
/// first and the last invocation read, hold `reach` bytes from every offset. Gives those, and each offset's place among
/// them in all four bytes of a word. Only AVX-512 picks bytes quickly enough.
#[inline(always)]
fn windows<S: Simd>(simd: S, bytes: &[u8], offsets: &[i32], reach: u32) -> Option<([S::u8s; 2], S::i32s)> {
    let length = S::u8s::LEN;
    if length < 64 {
        return None;
    }
    let (last_start, margin) = (bytes.len().checked_sub(length)?, length / 2 - 4);
    let first = (offsets[0] as u32 as usize).saturating_sub(margin).min(last_start);
    let second = (offsets[S::i32s::LEN - 1] as u32 as usize).saturating_sub(margin).min(last_start);
    let offsets: S::u32s = S::i32s::from_slice(simd, offsets).bitcast();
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
