//! Moving pixels of one to four bytes between a buffer and a batch's invocations.

use super::Batch;
use crate::exec::wide::{BATCH_SIZE, CHUNK, Invocations, Vectors, keep_chunks_apart};

/// A chunk of invocations is this many pixels in each of two rows.
const RUN: usize = CHUNK / 2;

/// A pixel for each invocation, as a little-endian number. There is room for a chunk to start at any quad.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Words(pub [u32; BATCH_SIZE + CHUNK]);

impl Words {
    pub const ZERO: Words = Words([0; BATCH_SIZE + CHUNK]);

    #[inline(always)]
    pub fn chunk(&self, index: usize) -> &[u32; CHUNK] {
        &self.0.as_chunks().0[index]
    }

    #[inline(always)]
    pub fn chunk_mut(&mut self, index: usize) -> &mut [u32; CHUNK] {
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

/// Calls a function with the size of a pixel as a constant.
macro_rules! for_pixel_size {
    ($pixels:ident, $vectors:ident, $function:ident $arguments:tt) => {
        match $pixels.pixel_bytes {
            1 => $pixels.$function::<1> $arguments,
            2 => $vectors.run(#[inline(always)] || $pixels.$function::<2> $arguments),
            3 => $pixels.$function::<3> $arguments,
            _ => $vectors.run(#[inline(always)] || $pixels.$function::<4> $arguments),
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
        for_pixel_size!(self, vectors, load_sized(batch, words))
    }

    /// Writes the pixels of some of a batch's fragments, in their order.
    pub fn store(&mut self, vectors: Vectors, batch: &Batch, words: &Words, fragments: Invocations) {
        for_pixel_size!(self, vectors, store_sized(batch, words, fragments))
    }

    #[inline(always)]
    fn load_sized<const N: usize>(&self, batch: &Batch, words: &mut Words) {
        let pixels = self.bytes.as_chunks::<N>().0;
        for span in batch.spans() {
            let mut lower = index(self.origin, self.row_step, span);
            for first in (0..span.quads.div_ceil(4) as usize).map(|chunk| span.first as usize + chunk * CHUNK)
            {
                let (rows, mut chunk) = ([lower, lower.wrapping_add(self.row_step)], [0; CHUNK]);
                if let (Some(lower), Some(upper)) = (run_at(pixels, rows[0]), run_at(pixels, rows[1])) {
                    for column in 0..RUN {
                        chunk[invocation(column, 0)] = widen(lower[column]);
                        chunk[invocation(column, 1)] = widen(upper[column]);
                    }
                    words.0[first..][..CHUNK].copy_from_slice(&chunk);
                } else {
                    load_at_edge(pixels, rows, &mut words.0[first..][..CHUNK]);
                }
                lower = lower.wrapping_add(RUN);
                keep_chunks_apart();
            }
        }
    }

    #[inline(always)]
    fn store_sized<const N: usize>(&mut self, batch: &Batch, words: &Words, fragments: Invocations) {
        let pixels = self.bytes.as_chunks_mut::<N>().0;
        for span in batch.spans() {
            let (mut lower, mut first) = (index(self.origin, self.row_step, span), span.first as usize);
            let mut rest =
                (fragments >> (span.first % 128)) & Invocations::MAX >> ((128 - 4 * span.quads) % 128);
            while rest != 0 {
                let (bits, chunk) =
                    (rest as u16, *words.0[first..].first_chunk::<CHUNK>().expect("there is room"));
                store_run::<N, 0>(pixels, lower, &chunk, bits);
                store_run::<N, 1>(pixels, lower.wrapping_add(self.row_step), &chunk, bits);
                (lower, first, rest) = (lower.wrapping_add(RUN), first + CHUNK, rest >> CHUNK);
                keep_chunks_apart();
            }
        }
    }

    /// Sets the bits of `mask` to those of `word`, in some pixels of one row.
    pub fn fill(&mut self, columns: std::ops::Range<u32>, row: u32, word: u32, mask: u32) {
        fn fill<const N: usize>(bytes: &mut [u8], word: u32, mask: u32) {
            let pixels = bytes.as_chunks_mut::<N>().0;
            if narrow(mask) == [0xFF; N] {
                return pixels.fill(narrow(word));
            }
            pixels.iter_mut().for_each(|pixel| *pixel = narrow(word & mask | widen(*pixel) & !mask));
        }
        let first =
            self.origin.wrapping_add(self.row_step.wrapping_mul(row as usize)) + columns.start as usize;
        let bytes = &mut self.bytes[first * self.pixel_bytes..][..columns.len() * self.pixel_bytes];
        [fill::<1>, fill::<2>, fill::<3>, fill::<4>][self.pixel_bytes - 1](bytes, word, mask);
    }
}

/// Of a span's lower left pixel.
#[inline(always)]
fn index(origin: usize, row_step: usize, span: &super::Span) -> usize {
    origin.wrapping_add(row_step.wrapping_mul(span.y as usize)).wrapping_add(span.x as usize)
}

/// The invocation of a chunk that is at one of its pixels.
#[inline(always)]
const fn invocation(column: usize, row: usize) -> usize {
    column / 2 * 4 + row * 2 + column % 2
}

#[inline(always)]
fn run_at<T>(pixels: &[T], index: usize) -> Option<&[T; RUN]> {
    pixels.get(index..)?.first_chunk()
}

#[cold]
fn load_at_edge<const N: usize>(pixels: &[[u8; N]], rows: [usize; 2], chunk: &mut [u32]) {
    for (row, first) in rows.into_iter().enumerate() {
        for (column, &pixel) in pixels.iter().skip(first).take(RUN).enumerate() {
            chunk[invocation(column, row)] = widen(pixel);
        }
    }
}

/// Writes one row of a chunk. The pixels whose bits are clear get the values that they had.
#[inline(always)]
fn store_run<const N: usize, const ROW: usize>(
    pixels: &mut [[u8; N]],
    index: usize,
    chunk: &[u32; CHUNK],
    bits: u16,
) {
    let Some(run) = pixels.get_mut(index..).and_then(<[_]>::first_chunk_mut::<RUN>) else {
        return store_at_edge(pixels, index, ROW, *chunk, bits);
    };
    let mut result = [[0; N]; RUN];
    if bits == u16::MAX {
        for column in 0..RUN {
            result[column] = narrow(chunk[invocation(column, ROW)]);
        }
    } else {
        for column in 0..RUN {
            let (invocation, old) = (invocation(column, ROW), widen(run[column]));
            result[column] =
                narrow(if u32::from(bits) & 1 << invocation != 0 { chunk[invocation] } else { old });
        }
    }
    *run = result;
}

#[cold]
fn store_at_edge<const N: usize>(
    pixels: &mut [[u8; N]],
    index: usize,
    row: usize,
    chunk: [u32; CHUNK],
    bits: u16,
) {
    for (column, pixel) in pixels.iter_mut().skip(index).take(RUN).enumerate() {
        if bits >> invocation(column, row) & 1 != 0 {
            *pixel = narrow(chunk[invocation(column, row)]);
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
