//! The caller's colour, depth and stencil memory, and how values lie in it.

use crate::exec::Format;
use crate::exec::format::{Field, Layout, Number};
use crate::exec::math::{clamp, to_whole};
use crate::raster::Rect;
use crate::raster::coverage::to_signed_whole;
use crate::raster::pixels::Pixels;
use crate::raster::state::pixels_inside;
use std::fmt;

/// How many colour buffers a [`Framebuffer`] can have.
pub const MAX_DRAW_BUFFERS: usize = 8;

/// Why memory cannot be attached to a [`Framebuffer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AttachError {
    /// A buffer of that kind cannot have this format.
    Format(Format),
    /// There are fewer bytes than the framebuffer's pixels take.
    ShortBuffer,
    /// The index is not below [`MAX_DRAW_BUFFERS`].
    NoSuchDrawBuffer,
}

impl fmt::Display for AttachError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            AttachError::Format(format) => {
                write!(f, "a buffer of this kind cannot have the format {format:?}")
            }
            AttachError::ShortBuffer => f.write_str("the buffer is too short for the framebuffer's size"),
            AttachError::NoSuchDrawBuffer => write!(f, "there are only {MAX_DRAW_BUFFERS} draw buffers"),
        }
    }
}

impl std::error::Error for AttachError {}

/// Where a fraction lies in a pixel's word. One that the format lacks has no bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Channel {
    pub shift: u32,
    /// The value that stands for 1.
    pub most: u32,
}

impl Channel {
    fn new(field: Option<Field>) -> Channel {
        let (start, width) = field.map_or((0, 0), |field| (field.start, field.width));
        Channel { shift: start.into(), most: (1 << width) - 1 }
    }

    #[inline(always)]
    pub fn pack(self, value: f32) -> u32 {
        to_whole(clamp(value, 0.0, 1.0) * self.most as f32) << self.shift
    }

    /// As [`Channel::pack`], which rounds only up to 22 bits, for a depth of 24.
    #[inline(always)]
    pub fn pack_finely(self, value: f32) -> u32 {
        (to_signed_whole(f64::from(clamp(value, 0.0, 1.0)) * f64::from(self.most)) as u32) << self.shift
    }

    /// Its value in a word, from 0 to `most`.
    #[inline(always)]
    pub fn whole(self, word: u32) -> f32 {
        (word >> self.shift & self.most) as i32 as f32
    }

    pub fn mask(self) -> u32 {
        self.most << self.shift
    }
}

#[derive(Debug)]
pub(super) struct ColorBuffer<'a> {
    pub pixels: Pixels<'a>,
    pub channels: [Channel; 4],
}

impl ColorBuffer<'_> {
    /// The bits that a colour mask lets be written.
    pub fn mask(&self, color_mask: [bool; 4]) -> u32 {
        self.channels.iter().zip(color_mask).map(|(channel, is_on)| channel.mask() * u32::from(is_on)).sum()
    }
}

#[derive(Debug)]
pub(super) struct DepthBuffer<'a> {
    pub pixels: Pixels<'a>,
    /// `None` if it holds floats.
    pub channel: Option<Channel>,
}

/// The buffers that a draw writes, borrowed from the caller. Making one allocates nothing.
///
/// Each has its rows from y = 0 up, with no gap between them. A test whose buffer is missing always passes.
#[derive(Debug)]
pub struct Framebuffer<'a> {
    size: [u32; 2],
    pub(super) colors: [Option<ColorBuffer<'a>>; MAX_DRAW_BUFFERS],
    pub(super) depth: Option<DepthBuffer<'a>>,
    pub(super) stencil: Option<Pixels<'a>>,
}

impl<'a> Framebuffer<'a> {
    /// One of this width and height, with no buffers yet.
    pub fn new(size: [u32; 2]) -> Framebuffer<'a> {
        Framebuffer { size, colors: [const { None }; MAX_DRAW_BUFFERS], depth: None, stencil: None }
    }

    /// Sets the colours of one draw buffer. The format is any of at most four bytes whose channels are plain
    /// fractions, such as `Rgba8`, `Bgra8`, `Rgb8` or `Rgb565`, but not one of luminance.
    pub fn attach_color(
        &mut self,
        index: usize,
        format: Format,
        bytes: &'a mut [u8],
    ) -> Result<(), AttachError> {
        let Layout { fields: fields @ [red, green, ..], is_depth, .. } = *format.layout();
        let are_fractions = fields.iter().flatten().all(|field| field.number == Number::Unorm);
        if !are_fractions || is_depth || format.texel_bytes() > 4 || (red.is_some() && red == green) {
            return Err(AttachError::Format(format));
        }
        let buffer = ColorBuffer {
            pixels: self.pixels(bytes, format.texel_bytes())?,
            channels: fields.map(Channel::new),
        };
        *self.colors.get_mut(index).ok_or(AttachError::NoSuchDrawBuffer)? = Some(buffer);
        Ok(())
    }

    /// Sets the depth buffer. The format is any of depth. The bits of a stencil in it are left alone.
    pub fn attach_depth(&mut self, format: Format, bytes: &'a mut [u8]) -> Result<(), AttachError> {
        let Layout { fields: [Some(field), ..], is_depth: true, .. } = *format.layout() else {
            return Err(AttachError::Format(format));
        };
        let channel = (field.number == Number::Unorm).then(|| Channel::new(Some(field)));
        self.depth = Some(DepthBuffer { pixels: self.pixels(bytes, format.texel_bytes())?, channel });
        Ok(())
    }

    /// Sets the stencil buffer, which has a byte for each pixel.
    pub fn attach_stencil(&mut self, bytes: &'a mut [u8]) -> Result<(), AttachError> {
        self.stencil = Some(self.pixels(bytes, 1)?);
        Ok(())
    }

    fn pixels(&self, bytes: &'a mut [u8], pixel_bytes: usize) -> Result<Pixels<'a>, AttachError> {
        let [width, height] = self.size.map(|side| side as usize);
        let length = width.saturating_mul(height).saturating_mul(pixel_bytes);
        Ok(Pixels::upward(bytes.get_mut(..length).ok_or(AttachError::ShortBuffer)?, pixel_bytes, width))
    }

    /// `glClear(GL_COLOR_BUFFER_BIT)`, under `glColorMask`.
    pub fn clear_color(&mut self, scissor: Option<Rect>, color: [f32; 4], mask: [bool; 4]) {
        for buffer in self.colors.iter_mut().flatten() {
            let word = buffer.channels.iter().zip(color).map(|(channel, value)| channel.pack(value)).sum();
            let mask = buffer.mask(mask);
            clear(&mut buffer.pixels, self.size, scissor, word, mask);
        }
    }

    /// `glClear(GL_DEPTH_BUFFER_BIT)`, for when `glDepthMask` allows it.
    pub fn clear_depth(&mut self, scissor: Option<Rect>, depth: f32) {
        let Some(DepthBuffer { pixels, channel }) = &mut self.depth else { return };
        let (word, mask) = match *channel {
            Some(channel) => (channel.pack_finely(depth), channel.mask()),
            None => (clamp(depth, 0.0, 1.0).to_bits(), u32::MAX),
        };
        clear(pixels, self.size, scissor, word, mask);
    }

    /// `glClear(GL_STENCIL_BUFFER_BIT)`, under the front face's `glStencilMask`.
    pub fn clear_stencil(&mut self, scissor: Option<Rect>, value: i32, write_mask: u32) {
        if let Some(pixels) = &mut self.stencil {
            clear(pixels, self.size, scissor, value.cast_unsigned(), write_mask);
        }
    }
}

fn clear(pixels: &mut Pixels<'_>, size: [u32; 2], scissor: Option<Rect>, word: u32, mask: u32) {
    let [columns, rows] = pixels_inside(size, [scissor]);
    if !columns.is_empty() {
        rows.for_each(|row| pixels.fill(columns.clone(), row, word, mask));
    }
}
