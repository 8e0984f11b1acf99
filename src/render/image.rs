//! A picture, or one layer of a texture.

/// RGBA8 pixels, upright as in a PNG file: the last row is GL's row 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub(super) size: [u32; 2],
    pub(super) rgba: Vec<u8>,
}

impl Image {
    /// `None` unless `rgba` has four bytes for each pixel of this width and height, and at least one pixel.
    pub fn new(size: [u32; 2], rgba: Vec<u8>) -> Option<Image> {
        let bytes = (u64::from(size[0]) * u64::from(size[1])).checked_mul(4)?;
        (bytes > 0 && bytes == rgba.len() as u64).then_some(Image { size, rgba })
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Its bytes, top row first.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    pub(super) fn into_rows_from_bottom(mut self) -> Vec<u8> {
        let mut rows = self.rgba.chunks_exact_mut(4 * self.size[0] as usize);
        while let (Some(upper), Some(lower)) = (rows.next(), rows.next_back()) {
            upper.swap_with_slice(lower);
        }
        self.rgba
    }
}
