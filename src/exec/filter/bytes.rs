//! Converting and blending the texels of a format whose channels are bytes, all four at once.

use super::places::{ONE, dot_of_halves};
use super::{Texels, store};
use crate::exec::format::Layout;
use fearless_simd::prelude::*;

/// The *orders* in which to [read](super::read) a format's bytes.
#[derive(Clone, Copy)]
pub(super) struct ByteOrder {
    /// Red, green, blue and alpha.
    pub texel: i32,
    /// Red and green of a texel and of the next in memory, then their blue and alpha.
    pub pair: [i32; 2],
}

impl ByteOrder {
    #[inline(always)]
    pub fn of(layout: &Layout) -> ByteOrder {
        let texel = i32::from_le_bytes(layout.byte_order);
        let both = |half: i32| half * 0x0001_0001 + i32::from(layout.bytes) * 0x0101_0000;
        ByteOrder { texel, pair: [both(texel & 0xFFFF), both(texel >> 16)] }
    }
}

/// Stores a formula of each channel's first bit in a word, for the channels in a set.
macro_rules! put {
    ($channels:ident, $texels:ident, $at:ident, |$start:ident| $values:expr) => {
        put!($channels, $texels, $at, |$start| $values, 0 1 2 3)
    };
    ($channels:ident, $texels:ident, $at:ident, |$start:ident| $values:expr, $($channel:literal)*) => {{$(
        if $channels >> $channel & 1 != 0 {
            let $start: u32 = 8 * $channel;
            store::<S, _>($values, $texels[$channel], $at);
        }
    )*}};
}

/// Stores some channels of texels that were read in [`ByteOrder::texel`].
#[inline(always)]
pub(super) fn put_texels<S: Simd>(words: S::i32s, channels: u8, texels: &mut Texels<'_>, at: usize) {
    put!(channels, texels, at, |start| ((words >> start) & 255).to_float::<S::f32s>() * (1.0 / 255.0))
}

/// Stores some channels of the blend of a lower and an upper [`ByteOrder::pair`].
#[inline(always)]
pub(super) fn put_blends<S: Simd>(
    [lower, upper]: [[S::i32s; 2]; 2],
    weights: [S::i32s; 2],
    channels: u8,
    texels: &mut Texels<'_>,
    at: usize,
) {
    put!(channels, texels, at, |start| {
        let (word, shift) = (start as usize / 16, start % 16);
        let sums = dot_of_halves::<S>((lower[word] >> shift) & 0xFF_00FF, weights[0])
            + dot_of_halves::<S>((upper[word] >> shift) & 0xFF_00FF, weights[1]);
        sums.to_float::<S::f32s>() * (1.0 / (255 * ONE) as f32)
    })
}
