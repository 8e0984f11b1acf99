//! One image of a texture, in the caller's memory.

use super::Format;
use std::borrow::Cow;
use std::fmt;

/// Why a [`TextureImage`] or a [`Texture`](super::Texture) cannot be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextureError(pub(super) String);

impl fmt::Display for TextureError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for TextureError {}

/// One level of a texture, or one face of a cube's level: what one `glTexImage2D` or `glTexImage3D` gives.
#[derive(Clone, Copy)]
pub struct TextureImage<'a> {
    pub(super) format: Format,
    pub(super) size: [u32; 3],
    /// Exactly from the first texel to the last.
    pub(super) bytes: &'a [u8],
    pub(super) strides: [u32; 2],
}

impl fmt::Debug for TextureImage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TextureImage({:?}, {:?})", self.format, self.size)
    }
}

impl<'a> TextureImage<'a> {
    /// The most texels along any axis.
    pub const LONGEST_SIDE: u32 = 1 << 16;
    /// The most bytes from an image's first texel to the end of its last.
    pub const MOST_BYTES: usize = (1 << 31) - (1 << 8);

    /// Borrows texels with nothing between them: layer by layer, each from the row at t = 0 up. `size` is the width,
    /// the height, and the slices or layers, of which a 2D image or a face has 1. Any more bytes are ignored.
    pub fn new(format: Format, size: [u32; 3], bytes: &'a [u8]) -> Result<Self, TextureError> {
        let row = (size[0] as usize).saturating_mul(format.texel_bytes());
        TextureImage::with_strides(format, size, bytes, [row, row.saturating_mul(size[1] as usize)])
    }

    /// As [`TextureImage::new`], with the bytes from the start of one row to the next, and from one layer to the next.
    /// Nothing need be aligned, and a stride that is never taken may be anything.
    pub fn with_strides(
        format: Format,
        size @ [width, height, layers]: [u32; 3],
        bytes: &'a [u8],
        strides: [usize; 2],
    ) -> Result<Self, TextureError> {
        let error = |problem: &str| {
            Err(TextureError(format!("an image of {width}x{height}x{layers} texels {problem}")))
        };
        if !size.iter().all(|side| (1..=Self::LONGEST_SIDE).contains(side)) {
            return error("is empty or too large");
        }
        let (mut length, mut taken) = (width as usize * format.texel_bytes(), [0; 2]);
        for axis in (0..2).filter(|axis| size[axis + 1] > 1) {
            if strides[axis] < length {
                let name = ["rows", "layers"][axis];
                return error(&format!(
                    "needs its {name} at least {length} bytes apart, not {}",
                    strides[axis]
                ));
            }
            length = strides[axis].saturating_mul(size[axis + 1] as usize - 1).saturating_add(length);
            taken[axis] = strides[axis] as u32;
        }
        match bytes.get(..length) {
            _ if length > Self::MOST_BYTES => error(&format!("spans more than {} bytes", Self::MOST_BYTES)),
            Some(bytes) => Ok(TextureImage { format, size, bytes, strides: taken }),
            None => error(&format!("needs {length} bytes, not {}", bytes.len())),
        }
    }

    /// What its bytes mean.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Its width, its height, and its slices or layers.
    pub fn size(&self) -> [u32; 3] {
        self.size
    }

    /// The bytes of one row's texels.
    pub(super) fn row(&self, y: usize, layer: usize) -> &'a [u8] {
        let start = y * self.strides[0] as usize + layer * self.strides[1] as usize;
        &self.bytes[start..][..self.size[0] as usize * self.format.texel_bytes()]
    }
}

/// A [`TextureImage`] as a view keeps it. A [`Texture`](super::Texture)'s view owns its bytes.
#[derive(Clone)]
pub(super) struct Image<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub size: [u32; 3],
    pub strides: [u32; 2],
}

impl<'a> From<TextureImage<'a>> for Image<'a> {
    fn from(TextureImage { bytes, size, strides, .. }: TextureImage<'a>) -> Self {
        Image { bytes: bytes.into(), size, strides }
    }
}
