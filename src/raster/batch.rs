//! The fragments that are shaded together.

use crate::exec::wide::{BATCH_SIZE, CHUNK, Invocations, Row};
use std::ops::Range;

/// Quads that lie side by side in the framebuffer, and follow one another in a [`Batch`].
///
/// A quad is four invocations: at (x, y), (x + 1, y), (x, y + 1) and (x + 1, y + 1). Those that are not covered may
/// be outside the framebuffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The first invocation's column, which is even.
    pub x: u32,
    /// Its row, which is even.
    pub y: u32,
    /// Its place in the batch.
    pub first: u32,
    /// How many quads there are.
    pub quads: u32,
}

impl Span {
    /// Its invocations' places in the batch.
    #[inline(always)]
    pub fn invocations(&self) -> Range<usize> {
        self.first as usize..(self.first + 4 * self.quads) as usize
    }
}

/// Up to 128 invocations of the fragment shader, from any number of primitives. A set of them has the first in bit 0.
///
/// No two of its fragments are at one pixel, so they may be stored in any order: a primitive that lies over another
/// starts a new batch. Two spans may still share a quad, of which each covers a part.
#[derive(Clone, Debug)]
pub struct Batch {
    pub(super) spans: Vec<Span>,
    /// How many invocations the spans have.
    pub(super) len: usize,
    pub(super) covered: Invocations,
    pub(super) back_facing: Invocations,
    pub(super) depths: Row,
}

impl Batch {
    pub(super) fn new() -> Batch {
        Batch {
            spans: Vec::with_capacity(BATCH_SIZE / 4),
            len: 0,
            covered: 0,
            back_facing: 0,
            depths: Row::ZERO,
        }
    }

    /// The invocations that are fragments. The others in their quads have inputs only for the sake of derivatives.
    #[inline(always)]
    pub fn covered(&self) -> u128 {
        self.covered
    }

    /// The fragments of points, of lines, and of triangles that face the front.
    pub fn front_facing(&self) -> u128 {
        self.covered & !self.back_facing
    }

    /// Each fragment's depth, from 0 to 1, with any polygon offset.
    pub fn depths(&self) -> &Row {
        &self.depths
    }

    /// Where the invocations are, in their order.
    #[inline(always)]
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Each invocation of a set, with its pixel's column and row.
    pub fn pixels(&self, invocations: u128) -> impl Iterator<Item = (usize, [u32; 2])> {
        let of_span = |&span: &Span| {
            span.invocations()
                .zip(0..)
                .map(move |(invocation, n)| (invocation, [span.x + n / 4 * 2 + n % 2, span.y + n / 2 % 2]))
        };
        self.spans.iter().flat_map(of_span).filter(move |(invocation, _)| invocations >> invocation & 1 != 0)
    }

    /// The chunks of a row that it uses.
    #[inline(always)]
    pub(crate) fn chunks(&self) -> Range<usize> {
        0..self.len.div_ceil(CHUNK).min(BATCH_SIZE / CHUNK)
    }
}
