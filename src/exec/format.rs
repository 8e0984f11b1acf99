//! What the bytes of a texel mean.

use crate::ScalarKind;
use crate::bits::Bits;
use serde::Deserialize;

/// How a texel's bytes are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// `GL_RGBA8`: four bytes, each from 0 to 1.
    #[default]
    Rgba8,
    /// `GL_RGBA8I`: four bytes, each from -128 to 127, for an `isampler`.
    Rgba8i,
    /// `GL_RGBA8UI`: four bytes, each from 0 to 255, for a `usampler`.
    Rgba8ui,
    /// Four bytes, of which the first is a depth d from 0 to 1. It reads as d, 0, 0, 1.
    Depth,
}

impl Format {
    /// What a sampler's lookups must give, for it to read this format.
    pub(crate) fn texel_kind(self) -> ScalarKind {
        match self {
            Format::Rgba8 | Format::Depth => ScalarKind::Float,
            Format::Rgba8i => ScalarKind::Int,
            Format::Rgba8ui => ScalarKind::Uint,
        }
    }

    /// A texel's channels, as registers hold them.
    #[inline]
    pub(crate) fn decode(self, bytes: [u8; 4]) -> [f32; 4] {
        let fraction = |byte: u8| f32::from(byte) / 255.0;
        match self {
            Format::Rgba8 => bytes.map(fraction),
            Format::Rgba8i => bytes.map(|byte| Bits::from(i32::from(byte.cast_signed())).float()),
            Format::Rgba8ui => bytes.map(|byte| Bits(byte.into()).float()),
            Format::Depth => [fraction(bytes[0]), 0.0, 0.0, 1.0],
        }
    }
}
