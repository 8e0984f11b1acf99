//! Textures of four bytes a texel, laid out for quick filtering.

use super::cube::across_seams;
use super::form::{Form, Layers};
use super::mipmaps::{level_sizes, shrink};
use super::plain_sampler::{self, Texels};
use super::sampler_state::SamplerState;
use super::{Compare, Fetch, Filter, Format, Lookup, SizeQuery, Textures, Wrap};
use crate::ScalarKind;
use crate::il::Target;
use std::fmt;

/// How a [`Texture`]'s bytes are read and sampled. Start from the default, then set fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextureOptions {
    /// What the bytes mean.
    pub format: Format,
    /// Integers, and depths that are not compared, take only the two filters that blend nothing.
    pub filter: Filter,
    /// For every axis but an array's layers.
    pub wrap: Wrap,
    /// A shadow target needs one, with [`Format::Depth`], and no other takes one.
    pub compare: Option<Compare>,
}

impl TextureOptions {
    /// Whether GL lets a filter blend such texels.
    pub(crate) fn can_blend(self) -> bool {
        self.format == Format::Rgba8 || self.compare.is_some()
    }

    /// Whether the smaller levels are made from the base, if they are not given.
    pub(crate) fn generates_levels(self) -> bool {
        self.format == Format::Rgba8 && self.filter.has_mipmaps()
    }

    fn check(self, target: Target) -> Result<(), &'static str> {
        let blends = !matches!(self.filter, Filter::Nearest | Filter::NearestMipmapNearest);
        match (target.is_shadow(), self.compare) {
            (true, None) => Err("a shadow sampler needs a `compare`"),
            (true, _) if self.format != Format::Depth => Err("a shadow sampler needs the format `depth`"),
            (false, Some(_)) => Err("only a shadow sampler takes a `compare`"),
            _ if blends && !self.can_blend() => {
                Err("its format takes only the filters `nearest` and `nearest_mipmap_nearest`")
            }
            _ => Ok(()),
        }
    }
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
    /// Width, height, and slices, layers or faces, without the border.
    pub size: [u32; 3],
    /// The index of its first pair of texels.
    pub start: u32,
}

/// An image, an array of them, a volume or a cube map, with how it is sampled. Any size can repeat and have mipmaps.
/// A cube map is filtered across its edges, as drivers do today, and so has no use for a wrap mode.
///
/// A `Vec<Option<Texture>>`, indexed by texture unit, implements [`Textures`].
#[derive(Clone)]
pub struct Texture {
    pub(super) target: Target,
    pub(super) options: TextureOptions,
    pub(super) levels: Vec<Level>,
    /// Each layer has a border of one texel, as the wrap mode fills it, and each texel is paired with the
    /// one above it. So any two-by-two footprint is two adjacent pairs: one load, with no wrapping.
    pub(super) pairs: Vec<[u32; 2]>,
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (target, size) = (self.target, self.levels[0].size);
        write!(f, "Texture({target:?}, {size:?}, {:?})", self.options)
    }
}

impl Texture {
    const LONGEST_SIDE: u32 = 1 << 16;
    /// Keeps every index in `pairs`, borders and mipmaps included, within 31 bits.
    const MOST_TEXELS: u64 = 1 << 27;

    /// Copies `rgba`: layer by layer, each from the row at t = 0 up. `size` is the width, the height and
    /// the layers: 1 for 2D, the depth for 3D, any number for an array, and 6 for a cube (+X, -X, +Y, -Y, +Z, -Z).
    /// A mipmap filter generates the smaller levels.
    pub fn new(
        target: Target,
        size: [u32; 3],
        rgba: &[u8],
        filter: Filter,
        wrap: Wrap,
    ) -> Result<Texture, TextureError> {
        Texture::with(target, size, rgba, None, TextureOptions { filter, wrap, ..TextureOptions::default() })
    }

    /// As [`Texture::new`], for any format, and perhaps with the caller's own `smaller` levels, from 1 on.
    ///
    /// Their sizes halve, rounding down, and the list may stop early. Without a list, a mipmap filter generates the
    /// levels of [`Format::Rgba8`], and other formats have only the base.
    pub fn with(
        target: Target,
        size: [u32; 3],
        base: &[u8],
        smaller: Option<&[&[u8]]>,
        mut options: TextureOptions,
    ) -> Result<Texture, TextureError> {
        check_size(target, size, base.len()).map_err(TextureError)?;
        options.check(target).map_err(|error| TextureError(error.into()))?;
        if Form::of(target).layers == Layers::Faces {
            options.wrap = Wrap::Clamp;
        }
        let mut texture = Texture { target, options, levels: Vec::new(), pairs: Vec::new() };
        let (base, mut sizes) = (base.as_chunks().0, level_sizes(target, size).skip(1));
        texture.push_level(size, base);
        for (level, bytes) in (1..).zip(smaller.unwrap_or_default()) {
            let size =
                sizes.next().ok_or_else(|| TextureError(format!("the last level is {}", level - 1)))?;
            check_size(target, size, bytes.len())
                .map_err(|error| TextureError(format!("level {level}: {error}")))?;
            texture.push_level(size, bytes.as_chunks().0);
        }
        if smaller.is_none() && options.generates_levels() {
            let (mut texels, mut size) = (std::borrow::Cow::Borrowed(base), size);
            for smaller in sizes {
                (texels, size) = (shrink(&texels, size, smaller).into(), smaller);
                texture.push_level(size, &texels);
            }
        }
        Ok(texture)
    }

    fn push_level(&mut self, size: [u32; 3], texels: &[[u8; 4]]) {
        self.levels.push(Level { size, start: self.pairs.len() as u32 });
        self.pairs.reserve_exact((size[0] as usize + 2) * (size[1] as usize + 1) * size[2] as usize);
        let ([width, height, _], wrap) = (size, self.options.wrap);
        let (is_cube, side) = (Form::of(self.target).layers == Layers::Faces, i64::from(width));
        for (layer, image) in (0..).zip(texels.chunks_exact((width * height) as usize)) {
            let mut lower = Vec::new();
            for y in -1..i64::from(height) + 1 {
                let row = &image[(wrap.texel(y, height) * width) as usize..][..width as usize];
                let texel = |x: i64| match is_cube && (x.min(y) < 0 || x.max(y) == side) {
                    true => across_seam(texels, width, layer, [x, y]),
                    false => row[wrap.texel(x, width) as usize],
                };
                let upper: Vec<_> = (-1..side + 1).map(texel).collect();
                self.pairs.extend(lower.iter().zip(&upper).map(|(&lower, &upper)| pair(lower, upper)));
                lower = upper;
            }
        }
    }

    fn suits(&self, target: Target, texel_kind: ScalarKind) -> bool {
        (target, texel_kind) == (self.target, self.options.format.texel_kind())
    }

    fn state(&self) -> SamplerState {
        SamplerState::new(self.options.filter, self.options.wrap, self.options.compare)
    }
}

impl Texels for Texture {
    fn level_count(&self) -> usize {
        self.levels.len()
    }

    fn level_size(&self, level: usize) -> [u32; 3] {
        self.levels[level].size
    }

    #[inline]
    fn texel(&self, level: usize, [x, y, layer]: [u32; 3]) -> [f32; 4] {
        let Level { size: [width, height, _], start } = self.levels[level];
        let index = start + (layer * (height + 1) + y) * (width + 2) + x + 1;
        let [[_, _, red, green], [_, _, blue, alpha]] = self.pairs[index as usize].map(u32::to_le_bytes);
        self.options.format.decode(&[red, green, blue, alpha])
    }
}

/// The same texture on every unit. For a sampler of another kind, it is as if there were none.
impl Textures for Texture {
    fn sample(&self, lookup: &Lookup<'_>, texels: [&mut [f32]; 4]) {
        if !self.suits(lookup.target, lookup.texel_kind) {
            ().sample(lookup, texels)
        } else if self.has_quick_filter(lookup) {
            self.filter_quickly(lookup, texels)
        } else {
            plain_sampler::sample(self, self.state(), lookup, texels)
        }
    }

    fn fetch(&self, fetch: &Fetch<'_>, texels: [&mut [f32]; 4]) {
        match self.suits(fetch.target, fetch.texel_kind) {
            true => plain_sampler::fetch(self, fetch, texels),
            false => ().fetch(fetch, texels),
        }
    }

    fn size(&self, query: &SizeQuery) -> [u32; 3] {
        let level = self.level(query.level).filter(|_| query.target == self.target);
        level.map_or([0; 3], |level| self.level_size(level))
    }

    fn cost(&self, lookup: &Lookup<'_>) -> u32 {
        match self.has_quick_filter(lookup) {
            true => self.quick_cost(lookup),
            false => plain_sampler::cost(self.state(), Form::of(self.target)),
        }
    }
}

/// Red and green of both texels, then blue and alpha of both.
fn pair(lower: [u8; 4], upper: [u8; 4]) -> [u32; 2] {
    [0, 2].map(|first| u32::from_le_bytes([lower[first], lower[first + 1], upper[first], upper[first + 1]]))
}

/// A texel in the border of a cube's face: that of the next face, or at a corner the mean of the three that meet.
fn across_seam(faces: &[[u8; 4]], side: u32, face: u32, place: [i64; 2]) -> [u8; 4] {
    let places = across_seams(side, face, place);
    let (count, mut sum) = (places.len(), [0; 4]);
    for [column, row, face] in places {
        let texel = faces[((face * side + row) * side + column) as usize];
        sum = std::array::from_fn(|channel| sum[channel] + usize::from(texel[channel]));
    }
    sum.map(|channel| ((channel + count / 2) / count) as u8)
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

/// Asks a unit's texture, or else `()`.
macro_rules! on_unit {
    ($textures:ident.$method:ident($request:ident $(, $texels:ident)?)) => {
        match $textures.get($request.unit as usize) {
            Some(Some(texture)) => texture.$method($request $(, $texels)?),
            _ => ().$method($request $(, $texels)?),
        }
    };
}

/// An empty unit, or one whose texture is of another kind, reads 0, 0, 0, 1.
impl Textures for Vec<Option<Texture>> {
    fn sample(&self, lookup: &Lookup<'_>, texels: [&mut [f32]; 4]) {
        on_unit!(self.sample(lookup, texels))
    }

    fn fetch(&self, fetch: &Fetch<'_>, texels: [&mut [f32]; 4]) {
        on_unit!(self.fetch(fetch, texels))
    }

    fn size(&self, query: &SizeQuery) -> [u32; 3] {
        on_unit!(self.size(query))
    }

    fn cost(&self, lookup: &Lookup<'_>) -> u32 {
        on_unit!(self.cost(lookup))
    }
}
