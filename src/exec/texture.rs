//! RGBA8 textures, laid out for quick filtering.

use super::form::{Form, Layers};
use super::lookup::onto_face;
use super::{Lookup, Textures};
use crate::il::Target;
use serde::Deserialize;
use std::fmt;

/// How texels are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Filter {
    /// `GL_NEAREST`
    Nearest,
    /// `GL_LINEAR`
    #[default]
    Linear,
    /// `GL_LINEAR_MIPMAP_LINEAR` over generated levels, and `GL_LINEAR` when magnified.
    Mipmap,
}

/// What lies outside coordinates 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Wrap {
    /// `GL_REPEAT`
    #[default]
    Repeat,
    /// `GL_CLAMP_TO_EDGE`
    Clamp,
    /// `GL_MIRRORED_REPEAT`
    Mirror,
}

/// Why a [`Texture`] cannot be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextureError(String);

impl fmt::Display for TextureError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for TextureError {}

#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    /// Width, height, and slices or faces, without the border.
    pub size: [u32; 3],
    /// The index of its first pair of texels.
    pub start: u32,
}

/// An image, a volume or a cube map, with its filter and wrap mode. Any size can repeat and have mipmaps.
/// A cube map is filtered across its edges, as drivers do today, and so has no use for a wrap mode.
///
/// A `Vec<Option<Texture>>`, indexed by texture unit, implements [`Textures`].
#[derive(Clone)]
pub struct Texture {
    pub(super) target: Target,
    pub(super) filter: Filter,
    pub(super) wrap: Wrap,
    pub(super) levels: Vec<Level>,
    /// Each layer has a border of one texel, as the wrap mode fills it, and each texel is paired with the
    /// one above it. So any two-by-two footprint is two adjacent pairs: one load, with no wrapping.
    pub(super) pairs: Vec<[u32; 2]>,
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (target, size) = (self.target, self.levels[0].size);
        write!(f, "Texture({target:?}, {size:?}, {:?}, {:?})", self.filter, self.wrap)
    }
}

impl Texture {
    const LONGEST_SIDE: u32 = 1 << 16;
    /// Keeps every index in `pairs`, borders and mipmaps included, within 31 bits.
    const MOST_TEXELS: u64 = 1 << 27;

    /// Copies `rgba`: layer by layer, each from the row at t = 0 up. `size` is the width, the height and
    /// the layers: 1 for 2D, the depth for 3D, and 6 for a cube (+X, -X, +Y, -Y, +Z, -Z).
    pub fn new(
        target: Target,
        size: [u32; 3],
        rgba: &[u8],
        filter: Filter,
        wrap: Wrap,
    ) -> Result<Texture, TextureError> {
        check_size(target, size, rgba.len()).map_err(TextureError)?;
        let wrap = if Form::of(target).layers == Layers::Faces { Wrap::Clamp } else { wrap };
        let mut texture = Texture { target, filter, wrap, levels: Vec::new(), pairs: Vec::new() };
        let (mut size, base) = (size, rgba.as_chunks().0);
        texture.push_level(size, base);
        let mut texels = std::borrow::Cow::Borrowed(base);
        for smaller in level_sizes(target, size, filter).skip(1) {
            (texels, size) = (shrink(&texels, size, smaller).into(), smaller);
            texture.push_level(size, &texels);
        }
        Ok(texture)
    }

    /// How many texels such a texture has, in all of its levels.
    pub(crate) fn texel_count(target: Target, size: [u32; 3], filter: Filter) -> u64 {
        level_sizes(target, size, filter).map(|size| size.map(u64::from).iter().product::<u64>()).sum()
    }

    fn push_level(&mut self, size: [u32; 3], texels: &[[u8; 4]]) {
        self.levels.push(Level { size, start: self.pairs.len() as u32 });
        self.pairs.reserve_exact((size[0] as usize + 2) * (size[1] as usize + 1) * size[2] as usize);
        let (width, height, wrap) = (size[0] as usize, size[1] as usize, self.wrap);
        let layers = Form::of(self.target).layers;
        for (layer, image) in texels.chunks_exact(width * height).enumerate() {
            let mut lower = Vec::new();
            for y in 0..height + 2 {
                let row = &image[inside_border(y, height, wrap) * width..][..width];
                let texel = |x: usize| match layers {
                    Layers::Faces if x.min(y) == 0 || x.max(y) > width => {
                        across_seam(texels, width, layer, [x, y])
                    }
                    _ => row[inside_border(x, width, wrap)],
                };
                let upper: Vec<_> = (0..width + 2).map(texel).collect();
                self.pairs.extend(lower.iter().zip(&upper).map(|(&lower, &upper)| pair(lower, upper)));
                lower = upper;
            }
        }
    }
}

/// The size of each level, from the base on.
fn level_sizes(target: Target, base: [u32; 3], filter: Filter) -> impl Iterator<Item = [u32; 3]> {
    let axes = Form::of(target).axes();
    std::iter::successors(Some(base), move |size| {
        let halved = |axis: usize| if axis < axes { (size[axis] / 2).max(1) } else { size[axis] };
        let shrinks = filter == Filter::Mipmap && size[..axes].iter().any(|&side| side > 1);
        shrinks.then(|| std::array::from_fn(halved))
    })
}

/// Red and green of both texels, then blue and alpha of both.
fn pair(lower: [u8; 4], upper: [u8; 4]) -> [u32; 2] {
    [0, 2].map(|first| u32::from_le_bytes([lower[first], lower[first + 1], upper[first], upper[first + 1]]))
}

/// A texel in the border of a cube's face: that of the next face, or at a corner the mean of the three that meet.
fn across_seam(faces: &[[u8; 4]], side: usize, face: usize, [x, y]: [usize; 2]) -> [u8; 4] {
    let mut outward = [0.0; 3];
    outward[face / 2] = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
    // In half texels from the cube's centre, every position is a whole number.
    let texel = |x: usize, y: usize| {
        let on_face = [2.0 * x as f32 - 1.0 - side as f32, 2.0 * y as f32 - 1.0 - side as f32, side as f32];
        let direction = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
            .map(|axis| onto_face(outward, axis).1.iter().zip(on_face).map(|(a, b)| a * b).sum());
        let (face, [s, t, _]) = onto_face(direction, direction);
        let [column, row] = [s, t].map(|position| ((position + side as f32) as usize / 2).min(side - 1));
        faces[(face as usize * side + row) * side + column]
    };
    let (inner_x, inner_y) = (x.clamp(1, side), y.clamp(1, side));
    if x == inner_x || y == inner_y {
        return texel(x, y);
    }
    let three = [texel(inner_x, y), texel(x, inner_y), texel(inner_x, inner_y)];
    std::array::from_fn(|channel| {
        ((three.iter().map(|texel| u32::from(texel[channel])).sum::<u32>() + 1) / 3) as u8
    })
}

/// The texel shown at an index counted from the border, along a side of this length.
fn inside_border(index: usize, length: usize, wrap: Wrap) -> usize {
    match wrap {
        Wrap::Repeat if index == 0 => length - 1,
        Wrap::Repeat if index > length => 0,
        _ => index.clamp(1, length) - 1,
    }
}

fn check_size(target: Target, [width, height, layers]: [u32; 3], bytes: usize) -> Result<(), String> {
    let size = format!("{width}x{height}x{layers}");
    let sides_fit = [width, height, layers].iter().all(|side| (1..=Texture::LONGEST_SIDE).contains(side));
    let texels = (u64::from(width) * u64::from(height)).saturating_mul(layers.into());
    match Form::of(target).layers {
        _ if !sides_fit || texels > Texture::MOST_TEXELS => {
            Err(format!("a texture of {size} texels is empty or too large"))
        }
        Layers::One if layers != 1 => Err(format!("a 2D texture has one layer, not {layers}")),
        Layers::Faces if layers != 6 => Err(format!("a cube map has six faces, not {layers}")),
        Layers::Faces if width != height => {
            Err(format!("a cube map's faces must be square, not {width}x{height}"))
        }
        _ if bytes as u64 != texels * 4 => {
            Err(format!("{size} texels take {} bytes, not {bytes}", texels * 4))
        }
        _ => Ok(()),
    }
}

/// The next mipmap level: each texel is the mean of the box that it covers.
fn shrink(texels: &[[u8; 4]], from: [u32; 3], to: [u32; 3]) -> Vec<[u8; 4]> {
    let (from, to) = (from.map(|side| side as usize), to.map(|side| side as usize));
    let boxes = |axis: usize| -> Vec<_> {
        (0..to[axis]).map(|i| i * from[axis] / to[axis]..((i + 1) * from[axis]).div_ceil(to[axis])).collect()
    };
    let (columns, rows, layers) = (boxes(0), boxes(1), boxes(2));
    let mut smaller = Vec::with_capacity(to.iter().product());
    for (zs, ys) in layers.iter().flat_map(|zs| rows.iter().map(move |ys| (zs, ys))) {
        smaller.extend(columns.iter().map(|xs| {
            let mut sum = [0; 4];
            for row in zs.clone().flat_map(|z| ys.clone().map(move |y| (z * from[1] + y) * from[0])) {
                for texel in &texels[row + xs.start..row + xs.end] {
                    sum = std::array::from_fn(|channel| sum[channel] + u32::from(texel[channel]));
                }
            }
            let count = (xs.len() * ys.len() * zs.len()) as u32;
            sum.map(|channel| ((channel + count / 2) / count) as u8)
        }));
    }
    smaller
}

/// An empty unit, or one whose texture is of another kind, reads 0, 0, 0, 1.
impl Textures for Vec<Option<Texture>> {
    fn sample(&self, lookup: &Lookup<'_>, texels: [&mut [f32]; 4]) {
        match self.get(lookup.unit as usize) {
            Some(Some(texture)) => texture.sample(lookup, texels),
            _ => ().sample(lookup, texels),
        }
    }

    fn cost(&self, lookup: &Lookup<'_>) -> u32 {
        match self.get(lookup.unit as usize) {
            Some(Some(texture)) => texture.cost(lookup),
            _ => ().cost(lookup),
        }
    }
}
