//! From coordinates to the texels that they cover, a vector of invocations at a time.

use crate::exec::Wrap;
use fearless_simd::prelude::*;

/// Positions and weights have this many bits after the point. Two weights then fit in one word.
const FRACTION_BITS: u32 = 14;
pub(super) const ONE: i32 = 1 << FRACTION_BITS;

/// One axis of the image that each invocation reads.
#[derive(Clone, Copy)]
pub(super) struct Axis<S: Simd> {
    pub simd: S,
    pub lengths: S::i32s,
    pub wrap: Wrap,
    pub offset: i8,
}

/// The two texels that each invocation blends along an axis.
#[derive(Clone, Copy)]
pub(super) struct Span<S: Simd> {
    pub first: S::i32s,
    pub second: S::i32s,
    /// The second's, below [`ONE`].
    pub weight: S::i32s,
}

impl<S: Simd> Axis<S> {
    #[inline(always)]
    pub fn nearest(self, coordinates: S::f32s) -> S::i32s {
        let lengths: S::f32s = self.lengths.to_float();
        let positions = match self.offset {
            0 => self.wrapped(coordinates) * lengths,
            _ => self.offset_and_wrapped((coordinates * lengths).floor() + 0.5, lengths),
        };
        self.clamp(positions, 0.0, lengths - 1.0).to_int()
    }

    #[inline(always)]
    pub fn linear(self, coordinates: S::f32s) -> Span<S> {
        let lengths: S::f32s = self.lengths.to_float();
        let positions = match self.offset {
            0 => self.wrapped(coordinates) * (lengths * ONE as f32),
            _ => self.offset_and_wrapped(coordinates * lengths, lengths) * ONE as f32,
        };
        let last = self.lengths - 1;
        if self.wrap == Wrap::Repeat {
            let Span { first, second, weight } = self.past_edges(positions);
            let second = second.simd_gt(last).select(S::i32s::splat(self.simd, 0), second);
            return Span { first: first.simd_lt(0).select(last, first), second, weight };
        }
        let most = (lengths - 1.0) * ONE as f32;
        let positions: S::i32s = self.clamp(positions + (0.5 - (ONE / 2) as f32), 0.0, most).to_int();
        let first = positions >> FRACTION_BITS;
        Span { first, second: (first + 1).min(last), weight: positions & (ONE - 1) }
    }

    /// On a cube's face, where either texel may be one past an edge.
    #[inline(always)]
    pub fn linear_on_face(self, coordinates: S::f32s) -> Span<S> {
        self.past_edges(coordinates * (self.lengths.to_float::<S::f32s>() * ONE as f32))
    }

    #[inline(always)]
    fn past_edges(self, positions: S::f32s) -> Span<S> {
        let half = (ONE / 2) as f32;
        let most = self.lengths.to_float::<S::f32s>() * ONE as f32 + half;
        let positions: S::i32s = self.clamp(positions + (half + 0.5), half, most).to_int();
        let second = positions >> FRACTION_BITS;
        Span { first: second - 1, second, weight: positions & (ONE - 1) }
    }

    /// Brings coordinates into 0..=1, unless they are only to be clamped.
    #[inline(always)]
    fn wrapped(self, x: S::f32s) -> S::f32s {
        match self.wrap {
            Wrap::Repeat => x - x.floor(),
            Wrap::Clamp => x,
            Wrap::Mirror => (x - (x * 0.5 + 0.5).floor() * 2.0).abs(),
        }
    }

    /// The same in texels, in which adding the offset is exact.
    #[inline(always)]
    fn offset_and_wrapped(self, positions: S::f32s, lengths: S::f32s) -> S::f32s {
        let x = positions + f32::from(self.offset);
        match self.wrap {
            Wrap::Repeat => x - (x / lengths).floor() * lengths,
            Wrap::Clamp => x,
            Wrap::Mirror => (x - (x / lengths * 0.5 + 0.5).floor() * 2.0 * lengths).abs(),
        }
    }

    /// NaN gives `low`. This keeps every texel within its image, whatever the coordinates.
    #[inline(always)]
    fn clamp(self, values: S::f32s, low: f32, high: S::f32s) -> S::f32s {
        values.simd_gt(low).select(values, S::f32s::splat(self.simd, low)).min(high)
    }
}

/// The weights of the lower and of the upper two texels: the left one's in each word's low half, and the right one's in
/// its high half. The four add up to [`ONE`].
#[inline(always)]
pub(super) fn corner_weights<S: Simd>(across: S::i32s, up: S::i32s) -> [S::i32s; 2] {
    let upper_right = dot_of_halves::<S>(across, up) >> FRACTION_BITS;
    let upper = (up - upper_right) | (upper_right << 16);
    [((-across + ONE) | (across << 16)) - upper, upper]
}

/// The product of two words' low halves, plus that of their high halves.
#[inline(always)]
pub(super) fn dot_of_halves<S: Simd>(a: S::i32s, b: S::i32s) -> S::i32s {
    a.bitcast::<S::i16s>().pairwise_dot_product(b.bitcast::<S::i16s>())
}
