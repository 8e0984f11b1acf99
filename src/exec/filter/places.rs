//! From coordinates to the texels that they cover, a vector of invocations at a time.

use crate::exec::Wrap;
use fearless_simd::prelude::*;

/// Positions and weights have this many bits after the point. Two weights then fit in one word.
const FRACTION_BITS: u32 = 14;
pub(super) const ONE: i32 = 1 << FRACTION_BITS;
const HALF: f32 = (ONE / 2) as f32;

/// One axis of the image that each invocation reads.
#[derive(Clone, Copy)]
pub(super) struct Axis<S: Simd> {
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

impl<S: Simd> Span<S> {
    #[inline(always)]
    fn at(positions: S::i32s) -> Self {
        let second = positions >> FRACTION_BITS;
        Span { first: second - 1, second, weight: positions & (ONE - 1) }
    }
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

    /// Where the second of the two texels is, in fixed point. The fraction is its weight.
    #[inline(always)]
    pub fn positions(self, coordinates: S::f32s) -> S::i32s {
        let lengths: S::f32s = self.lengths.to_float();
        let positions = match self.offset {
            0 => self.wrapped(coordinates) * (lengths * ONE as f32),
            _ => self.offset_and_wrapped(coordinates * lengths, lengths) * ONE as f32,
        };
        match self.wrap {
            Wrap::Repeat => self.past_edges(positions),
            Wrap::Clamp | Wrap::Mirror => {
                self.clamp(positions + (HALF + 0.5), ONE as f32, lengths * ONE as f32).to_int()
            }
        }
    }

    /// The texels at these [`positions`](Axis::positions).
    #[inline(always)]
    pub fn span(self, positions: S::i32s) -> Span<S> {
        let (Span { first, second, weight }, last) = (Span::<S>::at(positions), self.lengths - 1);
        // Read as unsigned, texel -1 is huge, so the minimum wraps it to the last.
        let first = first.bitcast::<S::u32s>().min(last.bitcast::<S::u32s>()).bitcast();
        let after_last = last & -i32::from(self.wrap != Wrap::Repeat);
        Span { first, second: second.simd_gt(last).select(after_last, second), weight }
    }

    /// The first texel of two that are side by side in the image, and the second's weight. The weight is outside 0 to
    /// [`ONE`] if the span crosses an edge. The image is at least two texels long.
    #[inline(always)]
    pub fn inner_span(self, positions: S::i32s) -> (S::i32s, S::i32s) {
        let positions = positions - ONE;
        let first: S::u32s = (positions >> FRACTION_BITS).bitcast();
        let first: S::i32s = first.min((self.lengths - 2).bitcast::<S::u32s>()).bitcast();
        (first, positions - (first << FRACTION_BITS))
    }

    /// On a cube's face, where either texel may be one past an edge.
    #[inline(always)]
    pub fn span_on_face(self, coordinates: S::f32s) -> Span<S> {
        Span::at(self.past_edges(coordinates * (self.lengths.to_float::<S::f32s>() * ONE as f32)))
    }

    #[inline(always)]
    fn past_edges(self, positions: S::f32s) -> S::i32s {
        let most = self.lengths.to_float::<S::f32s>() * ONE as f32 + HALF;
        self.clamp(positions + (HALF + 0.5), HALF, most).to_int()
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
        // On x86 the quick maximum already prefers its second operand to a NaN.
        if cfg!(target_arch = "x86_64") { values.max(low) } else { values.max_precise(low) }.min(high)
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
