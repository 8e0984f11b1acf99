//! What the bytes of a texel mean.

use crate::ScalarKind;
use Number::{Float, Int, Snorm, Srgb, Uint, Unorm};
use half::f16;
use serde::Deserialize;
use std::sync::LazyLock;

/// What a channel's bits stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    /// 0 to 1.
    Unorm,
    /// -1 to 1.
    Snorm,
    /// 0 to 1, on the curve of sRGB.
    Srgb,
    /// A float of 32 or 16 bits, or one of 11 or 10, which is a half without its sign and its last bits.
    Float,
    Int,
    Uint,
}

/// Where a channel lies in its texel, read as one little-endian number. None crosses a multiple of 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub number: Number,
    pub start: u8,
    pub width: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub bytes: u8,
    /// A channel that has none reads as 0, or alpha as 1.
    pub fields: [Option<Field>; 4],
    pub texel_kind: ScalarKind,
    pub is_depth: bool,
    /// Every channel is a byte from 0 to 1, which has the quickest code.
    pub is_bytes: bool,
    /// The byte that each channel starts in.
    pub byte_order: [u8; 4],
}

/// A texel with each channel's first bit and width. A width of 0 leaves a channel out.
const fn packed(number: Number, bytes: u8, places: [(u8, u8); 4]) -> Layout {
    let (mut fields, mut is_bytes, mut channel) = ([None; 4], matches!(number, Unorm), 0);
    let mut byte_order = [0; 4];
    while channel < 4 {
        let (start, width) = places[channel];
        byte_order[channel] = start / 8;
        if width > 0 {
            let number = if channel == 3 && matches!(number, Srgb) { Unorm } else { number };
            fields[channel] = Some(Field { number, start, width });
            is_bytes &= width == 8;
        }
        channel += 1;
    }
    let texel_kind = match number {
        Int => ScalarKind::Int,
        Uint => ScalarKind::Uint,
        Unorm | Snorm | Srgb | Float => ScalarKind::Float,
    };
    Layout { bytes, fields, texel_kind, is_depth: false, is_bytes, byte_order }
}

/// A texel of equal components, named in order by `r`, `g`, `b`, `a`, or `l` for all three colours.
const fn each(number: Number, width: u8, components: &str) -> Layout {
    let (mut places, mut index) = ([(0, 0); 4], 0);
    while index < components.len() {
        let place = (index as u8 * width, width);
        match components.as_bytes()[index] {
            b'r' => places[0] = place,
            b'g' => places[1] = place,
            b'b' => places[2] = place,
            b'a' => places[3] = place,
            _ => places = [place, place, place, places[3]],
        }
        index += 1;
    }
    packed(number, index as u8 * (width / 8), places)
}

const fn depth(number: Number, bytes: u8, place: (u8, u8)) -> Layout {
    Layout { is_depth: true, is_bytes: false, ..packed(number, bytes, [place, (0, 0), (0, 0), (0, 0)]) }
}

macro_rules! formats {
    ($($(#[$attribute:meta])* $name:ident = $layout:expr, $gl_name:literal $sized:literal, ($format:pat, $ty:pat);)*) => {
        /// How a texel's bytes are read. Whatever is wider than a byte is little-endian.
        ///
        /// Red, green and blue are 0 where a format lacks them, and alpha is 1. A depth d reads as d, 0, 0, 1.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
        #[serde(rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum Format {
            $(#[doc = concat!("`GL_", $gl_name, "`")] #[doc = ""] $(#[$attribute])* $name,)*
            /// Four bytes, of which the first is a depth from 0 to 1: a picture of depths, as in a scene.
            Depth,
        }

        impl Format {
            #[cfg(test)]
            pub(super) const ALL: &[Format] = &[$(Format::$name,)* Format::Depth];

            /// The format of the pixels that `glTexImage2D` takes with this `format` and `type`.
            pub fn from_gl(format: u32, ty: u32) -> Option<Format> {
                match (format, ty) {
                    $(($format, $ty) => Some(Format::$name),)*
                    _ => None,
                }
            }

            /// The format that GL names by a sized internal format, such as `GL_RGBA8`.
            pub fn from_gl_sized(internal_format: u32) -> Option<Format> {
                match internal_format {
                    $($sized => Some(Format::$name),)*
                    _ => None,
                }
            }

            #[inline]
            pub(crate) fn layout(self) -> &'static Layout {
                const LAYOUTS: &[Layout] = &[$($layout,)* depth(Unorm, 4, (0, 8))];
                &LAYOUTS[self as usize]
            }
        }
    };
}

const DEPTH: u32 = 0x1902;
const RED: u32 = 0x1903;
const ALPHA: u32 = 0x1906;
const RGB: u32 = 0x1907;
const RGBA: u32 = 0x1908;
const LUMINANCE: u32 = 0x1909;
const LUMINANCE_ALPHA: u32 = 0x190A;
const BGRA: u32 = 0x80E1;
const RG: u32 = 0x8227;
const RG_INTEGER: u32 = 0x8228;
const DEPTH_STENCIL: u32 = 0x84F9;
const SRGB: u32 = 0x8C40;
const SRGB_ALPHA: u32 = 0x8C42;
const RED_INTEGER: u32 = 0x8D94;
const RGBA_INTEGER: u32 = 0x8D99;

const I8: u32 = 0x1400;
const U8: u32 = 0x1401;
const I16: u32 = 0x1402;
const U16: u32 = 0x1403;
const I32: u32 = 0x1404;
const U32: u32 = 0x1405;
const F32: u32 = 0x1406;
const F16: u32 = 0x140B;
const F16_OES: u32 = 0x8D61;

// Scenes take pictures, and so only the formats that serde does not skip.
formats! {
    #[default] Rgba8 = each(Unorm, 8, "rgba"), "RGBA8" 0x8058, (RGBA, U8);
    Rgba8i = each(Int, 8, "rgba"), "RGBA8I" 0x8D8E, (RGBA_INTEGER, I8);
    Rgba8ui = each(Uint, 8, "rgba"), "RGBA8UI" 0x8D7C, (RGBA_INTEGER, U8);
    #[serde(skip)] Rgb8 = each(Unorm, 8, "rgb"), "RGB8" 0x8051, (RGB, U8);
    #[serde(skip)] Rg8 = each(Unorm, 8, "rg"), "RG8" 0x822B, (RG, U8);
    #[serde(skip)] R8 = each(Unorm, 8, "r"), "R8" 0x8229, (RED, U8);
    #[serde(skip)] Bgra8 = each(Unorm, 8, "bgra"), "BGRA8_EXT" 0x93A1, (BGRA, U8);
    #[serde(skip)] Luminance8 = each(Unorm, 8, "l"), "LUMINANCE8_EXT" 0x8040, (LUMINANCE, U8);
    #[serde(skip)] Alpha8 = each(Unorm, 8, "a"), "ALPHA8_EXT" 0x803C, (ALPHA, U8);
    #[serde(skip)] LuminanceAlpha8 = each(Unorm, 8, "la"), "LUMINANCE8_ALPHA8_EXT" 0x8045, (LUMINANCE_ALPHA, U8);
    #[serde(skip)] Rgb565 = packed(Unorm, 2, [(11, 5), (5, 6), (0, 5), (0, 0)]), "RGB565" 0x8D62, (RGB, 0x8363);
    #[serde(skip)] Rgba4444 = packed(Unorm, 2, [(12, 4), (8, 4), (4, 4), (0, 4)]), "RGBA4" 0x8056, (RGBA, 0x8033);
    #[serde(skip)] Rgba5551 = packed(Unorm, 2, [(11, 5), (6, 5), (1, 5), (0, 1)]), "RGB5_A1" 0x8057, (RGBA, 0x8034);
    #[serde(skip)] Rgb10A2 = packed(Unorm, 4, [(0, 10), (10, 10), (20, 10), (30, 2)]), "RGB10_A2" 0x8059, (RGBA, 0x8368);
    #[serde(skip)] Srgb8 = each(Srgb, 8, "rgb"), "SRGB8" 0x8C41, (SRGB, U8);
    #[serde(skip)] Srgb8Alpha8 = each(Srgb, 8, "rgba"), "SRGB8_ALPHA8" 0x8C43, (SRGB_ALPHA, U8);
    #[serde(skip)] R8Snorm = each(Snorm, 8, "r"), "R8_SNORM" 0x8F94, (RED, I8);
    #[serde(skip)] Rg8Snorm = each(Snorm, 8, "rg"), "RG8_SNORM" 0x8F95, (RG, I8);
    #[serde(skip)] Rgb8Snorm = each(Snorm, 8, "rgb"), "RGB8_SNORM" 0x8F96, (RGB, I8);
    #[serde(skip)] Rgba8Snorm = each(Snorm, 8, "rgba"), "RGBA8_SNORM" 0x8F97, (RGBA, I8);
    #[serde(skip)] R16f = each(Float, 16, "r"), "R16F" 0x822D, (RED, F16 | F16_OES);
    #[serde(skip)] Rg16f = each(Float, 16, "rg"), "RG16F" 0x822F, (RG, F16 | F16_OES);
    #[serde(skip)] Rgb16f = each(Float, 16, "rgb"), "RGB16F" 0x881B, (RGB, F16 | F16_OES);
    #[serde(skip)] Rgba16f = each(Float, 16, "rgba"), "RGBA16F" 0x881A, (RGBA, F16 | F16_OES);
    #[serde(skip)] R32f = each(Float, 32, "r"), "R32F" 0x822E, (RED, F32);
    #[serde(skip)] Rg32f = each(Float, 32, "rg"), "RG32F" 0x8230, (RG, F32);
    #[serde(skip)] Rgb32f = each(Float, 32, "rgb"), "RGB32F" 0x8815, (RGB, F32);
    #[serde(skip)] Rgba32f = each(Float, 32, "rgba"), "RGBA32F" 0x8814, (RGBA, F32);
    #[serde(skip)] R11fG11fB10f =
        packed(Float, 4, [(0, 11), (11, 11), (22, 10), (0, 0)]), "R11F_G11F_B10F" 0x8C3A, (RGB, 0x8C3B);
    #[serde(skip)] R8i = each(Int, 8, "r"), "R8I" 0x8231, (RED_INTEGER, I8);
    #[serde(skip)] R8ui = each(Uint, 8, "r"), "R8UI" 0x8232, (RED_INTEGER, U8);
    #[serde(skip)] R16i = each(Int, 16, "r"), "R16I" 0x8233, (RED_INTEGER, I16);
    #[serde(skip)] R16ui = each(Uint, 16, "r"), "R16UI" 0x8234, (RED_INTEGER, U16);
    #[serde(skip)] R32i = each(Int, 32, "r"), "R32I" 0x8235, (RED_INTEGER, I32);
    #[serde(skip)] R32ui = each(Uint, 32, "r"), "R32UI" 0x8236, (RED_INTEGER, U32);
    #[serde(skip)] Rg8i = each(Int, 8, "rg"), "RG8I" 0x8237, (RG_INTEGER, I8);
    #[serde(skip)] Rg8ui = each(Uint, 8, "rg"), "RG8UI" 0x8238, (RG_INTEGER, U8);
    #[serde(skip)] Rg16i = each(Int, 16, "rg"), "RG16I" 0x8239, (RG_INTEGER, I16);
    #[serde(skip)] Rg16ui = each(Uint, 16, "rg"), "RG16UI" 0x823A, (RG_INTEGER, U16);
    #[serde(skip)] Rg32i = each(Int, 32, "rg"), "RG32I" 0x823B, (RG_INTEGER, I32);
    #[serde(skip)] Rg32ui = each(Uint, 32, "rg"), "RG32UI" 0x823C, (RG_INTEGER, U32);
    #[serde(skip)] Rgba16i = each(Int, 16, "rgba"), "RGBA16I" 0x8D88, (RGBA_INTEGER, I16);
    #[serde(skip)] Rgba16ui = each(Uint, 16, "rgba"), "RGBA16UI" 0x8D76, (RGBA_INTEGER, U16);
    #[serde(skip)] Rgba32i = each(Int, 32, "rgba"), "RGBA32I" 0x8D82, (RGBA_INTEGER, I32);
    #[serde(skip)] Rgba32ui = each(Uint, 32, "rgba"), "RGBA32UI" 0x8D70, (RGBA_INTEGER, U32);
    #[serde(skip)] Depth16 = depth(Unorm, 2, (0, 16)), "DEPTH_COMPONENT16" 0x81A5, (DEPTH, U16);
    /// The depth is the high 24 bits of 32.
    #[serde(skip)] Depth24 = depth(Unorm, 4, (8, 24)), "DEPTH_COMPONENT24" 0x81A6, (DEPTH, U32);
    /// The depth is the high 24 bits of 32.
    #[serde(skip)] Depth24Stencil8 = depth(Unorm, 4, (8, 24)), "DEPTH24_STENCIL8" 0x88F0, (DEPTH_STENCIL, 0x84FA);
    #[serde(skip)] Depth32f = depth(Float, 4, (0, 32)), "DEPTH_COMPONENT32F" 0x8CAC, (DEPTH, F32);
}

impl Format {
    /// The size of a texel.
    #[inline]
    pub fn texel_bytes(self) -> usize {
        self.layout().bytes.into()
    }

    /// What a sampler's lookups must give, for it to read this format.
    pub fn texel_kind(self) -> ScalarKind {
        self.layout().texel_kind
    }

    /// The channels of the texel that starts these bytes, as registers hold them. Missing bytes are zero.
    pub fn decode(self, texel: &[u8]) -> [f32; 4] {
        let (layout, bits) = (self.layout(), self.bits(texel));
        std::array::from_fn(|channel| match layout.fields[channel] {
            Some(field) => field.decode((bits >> field.start) as u32 & field.mask()),
            None => absent_channel(channel, layout.texel_kind),
        })
    }

    /// Sets the texel that starts these bytes, or as much of it as fits, to the nearest that it can hold.
    /// Luminance takes red, and a stencil's bits stay.
    pub fn encode(self, channels: [f32; 4], texel: &mut [u8]) {
        let mut bits = self.bits(texel);
        for (field, value) in self.layout().fields.into_iter().zip(channels).rev() {
            let Some(field) = field else { continue };
            bits &= !(u128::from(field.mask()) << field.start);
            bits |= u128::from(field.encode(value) & field.mask()) << field.start;
        }
        let length = texel.len().min(self.texel_bytes());
        texel[..length].copy_from_slice(&bits.to_le_bytes()[..length]);
    }

    fn bits(self, texel: &[u8]) -> u128 {
        texel.iter().take(self.texel_bytes()).rfold(0, |bits, &byte| bits << 8 | u128::from(byte))
    }
}

/// What a channel reads as if there is no texture, or its format lacks it.
pub(super) fn absent_channel(channel: usize, texel_kind: ScalarKind) -> f32 {
    match (channel, texel_kind) {
        (0..3, _) => 0.0,
        (_, ScalarKind::Float) => 1.0,
        _ => f32::from_bits(1),
    }
}

/// The linear value of each byte of sRGB.
pub(super) static FROM_SRGB: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f64 / 255.0 {
        value if value <= 0.04045 => (value / 12.92) as f32,
        value => libm::pow((value + 0.055) / 1.055, 2.4) as f32,
    })
});

impl Field {
    /// The offset of the four bytes that hold it.
    #[inline(always)]
    pub fn word(self) -> usize {
        usize::from(self.start / 32 * 4)
    }

    #[inline(always)]
    pub fn mask(self) -> u32 {
        u32::MAX >> (32 - self.width)
    }

    fn decode(self, bits: u32) -> f32 {
        let signed = (bits << (32 - self.width)).cast_signed() >> (32 - self.width);
        match self.number {
            Unorm => bits as f32 / self.mask() as f32,
            Snorm => (signed as f32 / (self.mask() / 2) as f32).max(-1.0),
            Srgb => FROM_SRGB[bits as usize],
            Float if self.width == 32 => f32::from_bits(bits),
            Float => f16::from_bits((bits << 15_u8.saturating_sub(self.width)) as u16).to_f32(),
            Int => f32::from_bits(signed.cast_unsigned()),
            Uint => f32::from_bits(bits),
        }
    }

    fn encode(self, value: f32) -> u32 {
        let (most, most_signed) = (self.mask(), (self.mask() / 2).cast_signed());
        let scaled = |low: f64, by: f64| (f64::from(value).clamp(low, 1.0) * by).round() as i32 as u32;
        match self.number {
            Unorm => scaled(0.0, most.into()),
            Snorm => scaled(-1.0, most_signed.into()),
            Srgb => {
                let above = FROM_SRGB[1..255].partition_point(|&linear| linear < value) + 1;
                above as u32
                    - u32::from(value.is_nan() || value * 2.0 < FROM_SRGB[above - 1] + FROM_SRGB[above])
            }
            Float if self.width == 32 => value.to_bits(),
            Float if self.width == 16 => f16::from_f32(value).to_bits().into(),
            Float if value.is_nan() => most,
            Float => {
                // A finite value stays finite, so it must not round up past the largest.
                let (dropped, infinity) = (15 - self.width, 31 << (self.width - 5));
                let half = u32::from(f16::from_f32(value.max(0.0)).to_bits() & 0x7FFF);
                ((half + (1 << dropped) / 2) >> dropped).min(infinity - u32::from(value.is_finite()))
            }
            Int => value.to_bits().cast_signed().clamp(-1 - most_signed, most_signed).cast_unsigned(),
            Uint => value.to_bits().min(most),
        }
    }
}
