//! The table of pixel formats, and copying between blocks of pixels.

use crate::boundary::{Result, allocate, require};
use crate::enums::*;
use esslc::exec::{Format, TextureImage};

#[derive(PartialEq)]
pub struct PixelFormat {
    /// Its name for `glRenderbufferStorage`. Only a format that has one can be drawn to.
    pub sized: u32,
    pub base: u32,
    /// With `base`, its name for `glTexImage2D`, if textures can have it.
    ty: u32,
    pub storage: Format,
    /// Red, green, blue, alpha, depth and stencil.
    pub bits: [u32; 6],
}

const fn row(sized: u32, base: u32, ty: u32, storage: Format, bits: [u32; 6]) -> PixelFormat {
    PixelFormat { sized, base, ty, storage, bits }
}

pub const RGBA8: &PixelFormat = &FORMATS[0];

static FORMATS: [PixelFormat; 11] = [
    row(GL_RGBA8_OES, GL_RGBA, GL_UNSIGNED_BYTE, Format::Rgba8, [8, 8, 8, 8, 0, 0]),
    row(GL_RGBA4, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, Format::Rgba4444, [4, 4, 4, 4, 0, 0]),
    row(GL_RGB5_A1, GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1, Format::Rgba5551, [5, 5, 5, 1, 0, 0]),
    row(GL_RGB8_OES, GL_RGB, GL_UNSIGNED_BYTE, Format::Rgb8, [8, 8, 8, 0, 0, 0]),
    row(GL_RGB565, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, Format::Rgb565, [5, 6, 5, 0, 0, 0]),
    row(GL_NONE, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, Format::LuminanceAlpha8, [8, 0, 0, 8, 0, 0]),
    row(GL_NONE, GL_LUMINANCE, GL_UNSIGNED_BYTE, Format::Luminance8, [8, 0, 0, 0, 0, 0]),
    row(GL_NONE, GL_ALPHA, GL_UNSIGNED_BYTE, Format::Alpha8, [0, 0, 0, 8, 0, 0]),
    row(GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_NONE, Format::Depth16, [0, 0, 0, 0, 16, 0]),
    row(GL_DEPTH_COMPONENT24_OES, GL_DEPTH_COMPONENT, GL_NONE, Format::Depth24, [0, 0, 0, 0, 24, 0]),
    row(GL_STENCIL_INDEX8, GL_NONE, GL_NONE, Format::R8, [0, 0, 0, 0, 0, 8]),
];

impl PixelFormat {
    pub fn of_renderbuffer(sized: u32) -> Result<&'static PixelFormat> {
        FORMATS.iter().find(|format| format.sized == sized && sized != GL_NONE).ok_or(GL_INVALID_ENUM)
    }

    pub fn of_texture(base: u32, ty: u32) -> Result<&'static PixelFormat> {
        let formats = || FORMATS.iter().filter(|format| format.ty != GL_NONE);
        require(formats().any(|it| it.base == base) && formats().any(|it| it.ty == ty), GL_INVALID_ENUM)?;
        formats().find(|format| (format.base, format.ty) == (base, ty)).ok_or(GL_INVALID_OPERATION)
    }
}

/// How a block of pixels lies in memory.
#[derive(Clone, Copy)]
pub struct Layout {
    pub format: &'static PixelFormat,
    pub size: [u32; 3],
    /// Of each row.
    pub alignment: usize,
}

impl Layout {
    fn offset(&self, [x, y, z]: [usize; 3]) -> usize {
        let pixel = self.format.storage.texel_bytes();
        let row = (self.size[0] as usize * pixel).next_multiple_of(self.alignment);
        (z * self.size[1] as usize + y) * row + x * pixel
    }

    /// In bytes. The last row is not padded.
    pub fn length(&self) -> usize {
        let [width, height, depth] = self.size.map(|side| side as usize);
        if self.size.contains(&0) { 0 } else { self.offset([width, height - 1, depth - 1]) }
    }
}

/// Copies as much of `source` as falls within `target` when its first pixel is put `at` there.
pub fn paste((from, source): (Layout, &[u8]), (to, target): (Layout, &mut [u8]), at: [i64; 3]) {
    let [xs, ys, zs] =
        [0, 1, 2].map(|i| at[i].max(0)..(at[i] + i64::from(from.size[i])).min(to.size[i].into()));
    let (read, written) = (from.format.storage, to.format.storage);
    let width = xs.clone().count();
    for (y, z) in zs.filter(|_| width > 0).flat_map(|z| ys.clone().map(move |y| (y, z))) {
        let first = [xs.start, y, z];
        let source = &source[from.offset([0, 1, 2].map(|i| (first[i] - at[i]) as usize))..];
        let target = &mut target[to.offset(first.map(|it| it as usize))..][..width * written.texel_bytes()];
        if read == written {
            target.copy_from_slice(&source[..target.len()]);
            continue;
        }
        for (source, target) in
            source.chunks(read.texel_bytes()).zip(target.chunks_mut(written.texel_bytes()))
        {
            written.encode(read.decode(source), target);
        }
    }
}

/// One level of a texture, one face of that, or a renderbuffer's pixels. Its rows are not padded.
#[derive(Clone)]
pub struct Image {
    pub layout: Layout,
    pub bytes: Vec<u8>,
}

impl Image {
    pub fn new(format: &'static PixelFormat, size: [u32; 3]) -> Result<Image> {
        let layout = Layout { format, size, alignment: 1 };
        Ok(Image { layout, bytes: allocate(layout.length(), &[])? })
    }

    /// `None` if it is empty.
    pub fn for_sampling(&self) -> Option<TextureImage<'_>> {
        TextureImage::new(self.layout.format.storage, self.layout.size, &self.bytes).ok()
    }

    pub fn layer_mut(&mut self, layer: u32) -> &mut [u8] {
        let [start, end] = [layer, layer + 1].map(|z| self.layout.offset([0, 0, z as usize]));
        &mut self.bytes[start..end]
    }
}
