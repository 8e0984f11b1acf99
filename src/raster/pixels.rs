//! Moving pixels of one to four bytes between a buffer and a batch's invocations.

use super::{Batch, Span};
use crate::exec::wide::{BATCH_SIZE, CHUNK, Invocations, Vectors};
use fearless_simd::{dispatch, mask32x16, prelude::*, u32x8, u32x16, u64x4, u64x8};
use std::ops::Range;

/// A chunk of invocations is this many pixels in each of two rows.
const RUN: usize = CHUNK / 2;

/// A number for each invocation, such as its pixel read as little-endian. There is room for a chunk to start at any quad.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Words<T = u32>(pub [T; BATCH_SIZE + CHUNK]);

impl Words {
    pub const ZERO: Words = Words([0; BATCH_SIZE + CHUNK]);
}

impl<T> Words<T> {
    #[inline(always)]
    pub fn chunk(&self, index: usize) -> &[T; CHUNK] {
        &self.0.as_chunks().0[index]
    }

    #[inline(always)]
    pub fn chunk_mut(&mut self, index: usize) -> &mut [T; CHUNK] {
        &mut self.0.as_chunks_mut().0[index]
    }
}

/// Some rows of a buffer. A pixel outside them is never touched, and reads as anything.
#[derive(Debug)]
pub(crate) struct Pixels<'a> {
    pub bytes: &'a mut [u8],
    pub pixel_bytes: usize,
    /// The index that the first pixel of row 0 has or would have, and what each row adds to it. Both wrap around.
    origin: usize,
    row_step: usize,
}

/// Calls a method with the size of a pixel as a constant, and the processor's vectors.
macro_rules! for_pixel_size {
    ($pixels:ident.$method:ident($vectors:ident, $($argument:ident),*)) => {
        match $pixels.pixel_bytes {
            1 => dispatch!($vectors.level, simd => $pixels.$method::<1, _>(simd, $($argument),*)),
            2 => dispatch!($vectors.level, simd => $pixels.$method::<2, _>(simd, $($argument),*)),
            3 => dispatch!($vectors.level, simd => $pixels.$method::<3, _>(simd, $($argument),*)),
            _ => dispatch!($vectors.level, simd => $pixels.$method::<4, _>(simd, $($argument),*)),
        }
    };
}

impl<'a> Pixels<'a> {
    /// Rows from 0 up.
    pub fn upward(bytes: &'a mut [u8], pixel_bytes: usize, width: usize) -> Pixels<'a> {
        Pixels { bytes, pixel_bytes, origin: 0, row_step: width }
    }

    /// Rows of four-byte pixels from `top` down.
    pub fn downward(bytes: &'a mut [u8], width: usize, top: usize) -> Pixels<'a> {
        Pixels { bytes, pixel_bytes: 4, origin: top * width, row_step: width.wrapping_neg() }
    }

    /// Reads each invocation's pixel.
    pub fn load(&self, vectors: Vectors, batch: &Batch, words: &mut Words) {
        for_pixel_size!(self.load_sized(vectors, batch, words))
    }

    /// Writes the pixels of some of a batch's fragments, in their order.
    pub fn store(&mut self, vectors: Vectors, batch: &Batch, words: &Words, fragments: Invocations) {
        for_pixel_size!(self.store_sized(vectors, batch, words, fragments))
    }

    /// The indices of a span's first pixel in each of its two rows.
    #[inline(always)]
    fn starts(&self, span: &Span) -> [usize; 2] {
        let lower = self.index(span.x, span.y);
        [lower, lower.wrapping_add(self.row_step)]
    }

    #[inline(always)]
    fn index(&self, x: u32, y: u32) -> usize {
        self.origin.wrapping_add(self.row_step.wrapping_mul(y as usize)).wrapping_add(x as usize)
    }

    #[inline(always)]
    fn load_sized<const N: usize, S: Simd>(&self, simd: S, batch: &Batch, words: &mut Words) {
        let pixels = self.bytes.as_chunks::<N>().0;
        for span in batch.spans() {
            let ([mut lower, mut upper], Range { start: mut first, end }) =
                (self.starts(span), span.invocations());
            if end - first == BATCH_SIZE
                && let [Some(lower), Some(upper)] = whole_rows([lower, upper]).map(|row| pixels.get(row))
            {
                for chunk in 0..BATCH_SIZE / CHUNK {
                    let columns = run(chunk * RUN);
                    read_chunk(simd, &lower[columns.clone()], &upper[columns])
                        .store_slice(words.chunk_mut(chunk));
                }
                return;
            }
            while first < end {
                let chunk = &mut words.0[first..][..CHUNK];
                match (pixels.get(run(lower)), pixels.get(run(upper))) {
                    (Some(lower), Some(upper)) => read_chunk(simd, lower, upper).store_slice(chunk),
                    _ => load_at_edge(pixels, lower, upper, chunk),
                }
                (lower, upper, first) = (lower.wrapping_add(RUN), upper.wrapping_add(RUN), first + CHUNK);
            }
        }
    }

    #[inline(always)]
    fn store_sized<const N: usize, S: Simd>(
        &mut self,
        simd: S,
        batch: &Batch,
        words: &Words,
        fragments: Invocations,
    ) {
        // A chunk's bits come quicker from bytes than by shifting all 128.
        let mut bytes = [0; BATCH_SIZE / 8 + 4];
        bytes[..BATCH_SIZE / 8].copy_from_slice(&fragments.to_le_bytes());
        for span in batch.spans() {
            let ([mut lower, mut upper], Range { start: mut first, end }) =
                (self.starts(span), span.invocations());
            let pixels = self.bytes.as_chunks_mut::<N>().0;
            if fragments == Invocations::MAX
                && end - first == BATCH_SIZE
                && let Ok([lower, upper]) = pixels.get_disjoint_mut(whole_rows([lower, upper]))
            {
                for chunk in 0..BATCH_SIZE / CHUNK {
                    let columns = run(chunk * RUN);
                    let words = u32x16::from_slice(simd, words.chunk(chunk));
                    write_chunk(words, &mut lower[columns.clone()], &mut upper[columns]);
                }
                return;
            }
            while first < end {
                let from_first =
                    widen::<4>(*bytes[first / 8..].first_chunk().expect("there is room")) >> (first % 8);
                let (bits, chunk) =
                    (from_first & ((1 << (end - first).min(CHUNK)) - 1), &words.0[first..][..CHUNK]);
                match pixels.get_disjoint_mut([run(lower), run(upper)]) {
                    Ok([lower, upper]) => {
                        let mut chunk = u32x16::from_slice(simd, chunk);
                        // The first test is the same for a whole batch, so the branch is easy to predict.
                        if fragments != Invocations::MAX || bits != u32::from(u16::MAX) {
                            chunk = mask32x16::from_bitmask(simd, bits.into())
                                .select(chunk, read_chunk(simd, lower, upper));
                        }
                        write_chunk(chunk, lower, upper);
                    }
                    Err(_) => store_at_edge(pixels, lower, upper, chunk, bits),
                }
                (lower, upper, first) = (lower.wrapping_add(RUN), upper.wrapping_add(RUN), first + CHUNK);
            }
        }
    }

    /// Sets the bits of `mask` to those of `word`, in some pixels of one row.
    pub fn fill(&mut self, columns: Range<u32>, row: u32, word: u32, mask: u32) {
        fn fill<const N: usize>(bytes: &mut [u8], word: u32, mask: u32) {
            let pixels = bytes.as_chunks_mut::<N>().0;
            if narrow(mask) == [0xFF; N] {
                return pixels.fill(narrow(word));
            }
            pixels.iter_mut().for_each(|pixel| *pixel = narrow(word & mask | widen(*pixel) & !mask));
        }
        let first = self.index(columns.start, row);
        let bytes = &mut self.bytes[first * self.pixel_bytes..][..columns.len() * self.pixel_bytes];
        [fill::<1>, fill::<2>, fill::<3>, fill::<4>][self.pixel_bytes - 1](bytes, word, mask);
    }
}

/// One row of a chunk's pixels.
#[inline(always)]
fn run(first: usize) -> Range<usize> {
    first..first.wrapping_add(RUN)
}

/// The two rows of a span that is a whole batch, as most are inside a large primitive.
#[inline(always)]
fn whole_rows([lower, upper]: [usize; 2]) -> [Range<usize>; 2] {
    [lower..lower.wrapping_add(BATCH_SIZE / 2), upper..upper.wrapping_add(BATCH_SIZE / 2)]
}

/// A quad is two pixels from each row, so the rows are interleaved in units of 64 bits.
#[inline(always)]
fn read_chunk<const N: usize, S: Simd>(simd: S, lower: &[[u8; N]], upper: &[[u8; N]]) -> u32x16<S> {
    let (left, right) = read_run(simd, lower).interleave(read_run(simd, upper));
    left.combine(right).bitcast()
}

#[inline(always)]
fn read_run<const N: usize, S: Simd>(simd: S, pixels: &[[u8; N]]) -> u64x4<S> {
    let mut words = [0; RUN];
    for column in 0..RUN {
        words[column] = widen(pixels[column]);
    }
    u32x8::from_slice(simd, &words).bitcast()
}

#[inline(always)]
fn write_chunk<const N: usize, S: Simd>(chunk: u32x16<S>, lower: &mut [[u8; N]], upper: &mut [[u8; N]]) {
    let (left, right) = chunk.bitcast::<u64x8<S>>().split();
    let (lower_pairs, upper_pairs) = left.deinterleave(right);
    write_run(lower_pairs, lower);
    write_run(upper_pairs, upper);
}

#[inline(always)]
fn write_run<const N: usize, S: Simd>(pairs: u64x4<S>, pixels: &mut [[u8; N]]) {
    let words: [u32; RUN] = pairs.bitcast::<u32x8<S>>().into();
    for column in 0..RUN {
        pixels[column] = narrow(words[column]);
    }
}

/// The invocation of a chunk that is at one of its pixels.
fn invocation(column: usize, row: usize) -> usize {
    column / 2 * 4 + row * 2 + column % 2
}

#[cold]
fn load_at_edge<const N: usize>(pixels: &[[u8; N]], lower: usize, upper: usize, chunk: &mut [u32]) {
    for (row, first) in [lower, upper].into_iter().enumerate() {
        for (column, &pixel) in pixels.iter().skip(first).take(RUN).enumerate() {
            chunk[invocation(column, row)] = widen(pixel);
        }
    }
}

#[cold]
fn store_at_edge<const N: usize>(
    pixels: &mut [[u8; N]],
    lower: usize,
    upper: usize,
    chunk: &[u32],
    bits: u32,
) {
    for (row, first) in [lower, upper].into_iter().enumerate() {
        for (column, pixel) in pixels.iter_mut().skip(first).take(RUN).enumerate() {
            if bits >> invocation(column, row) & 1 != 0 {
                *pixel = narrow(chunk[invocation(column, row)]);
            }
        }
    }
}

#[inline(always)]
fn widen<const N: usize>(pixel: [u8; N]) -> u32 {
    let mut bytes = [0; 4];
    bytes[..N].copy_from_slice(&pixel);
    u32::from_le_bytes(bytes)
}

#[inline(always)]
fn narrow<const N: usize>(word: u32) -> [u8; N] {
    *word.to_le_bytes().first_chunk().expect("a pixel has at most four bytes")
}
