//! Getting texels from memory into vectors.
//!
//! `offsets` are always one vector's, and an *order* names each byte of a word by its place among those that were read.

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
            && let Some((windows, places)) = windows(simd, &bytes[skip..], offsets, 4)
        {
            return pick::<S>(windows, places + 0x0302_0100);
        }
        self.scattered_words(simd, offsets, skip)
    }

    /// The four bytes at each offset, in this order.
    #[inline(always)]
    pub fn shuffled_words<S: Simd>(self, simd: S, offsets: &[i32], order: i32) -> S::i32s {
        if let Source::One(bytes) = self
            && let Some((windows, places)) = windows(simd, bytes, offsets, 4)
        {
            return pick::<S>(windows, places + order);
        }
        shuffled(simd, self.scattered_words(simd, offsets, 0), order)
    }

    #[inline(always)]
    fn scattered_words<S: Simd>(self, simd: S, offsets: &[i32], skip: usize) -> S::i32s {
        match self {
            Source::One(bytes) if fit(simd, offsets, 4, &bytes[skip..]) => S::i32s::from_fn(
                simd,
                #[inline(always)]
                |i| i32::from_le_bytes(bytes_at(&bytes[skip..], offsets[i])),
            ),
            _ => S::u8s::from_slice(simd, &self.one_by_one::<4>(offsets, skip).as_flattened()[..S::u8s::LEN])
                .bitcast(),
        }
    }

    /// Two words, in these orders, of the eight bytes at each offset.
    #[inline(always)]
    pub fn shuffled_eights<S: Simd>(self, simd: S, offsets: &[i32], orders: [i32; 2]) -> [S::i32s; 2] {
        let [first, second] = match self {
            Source::One(bytes) if let Some((windows, places)) = windows(simd, bytes, offsets, 8) => {
                return [pick::<S>(windows, places + orders[0]), pick::<S>(windows, places + orders[1])];
            }
            Source::One(bytes) if fit(simd, offsets, 8, bytes) => {
                [eights(simd, bytes, offsets), eights(simd, bytes, &offsets[S::u64s::LEN..])]
            }
            _ => {
                let eights = self.one_by_one::<8>(offsets, 0);
                let (first, second) = eights.as_flattened().split_at(S::u8s::LEN);
                [S::u8s::from_slice(simd, first), S::u8s::from_slice(simd, &second[..S::u8s::LEN])]
            }
        };
        let order = S::i32s::from_fn(
            simd,
            #[inline(always)]
            |i| orders[i % 2] + (i as i32 / 2 % 2) * 0x0808_0808,
        );
        let first: S::i32s = first.swizzle_dyn_within_blocks(order.to_bytes()).bitcast();
        let second: S::i32s = second.swizzle_dyn_within_blocks(order.to_bytes()).bitcast();
        [first.unzip_low(second), first.unzip_high(second)]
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

#[inline(always)]
fn fit<S: Simd>(simd: S, offsets: &[i32], reach: i32, bytes: &[u8]) -> bool {
    !S::i32s::from_slice(simd, offsets).simd_gt(bytes.len() as i32 - reach).any_true()
}

#[inline(always)]
fn bytes_at<const N: usize>(bytes: &[u8], offset: i32) -> [u8; N] {
    *bytes.array_windows().nth(offset as u32 as usize).expect("the offsets fit")
}

#[inline(always)]
fn eights<S: Simd>(simd: S, bytes: &[u8], offsets: &[i32]) -> S::u8s {
    let eights = S::u64s::from_fn(
        simd,
        #[inline(always)]
        |i| u64::from_ne_bytes(bytes_at(bytes, offsets[i])),
    );
    eights.to_bytes()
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
