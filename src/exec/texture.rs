//! Textures that own their texels.

use super::form::{Form, Layers};
use super::mipmaps::level_sizes;
use super::{
    Compare, Fetch, Filter, Format, Lookup, SamplerState, SizeQuery, TextureError, TextureImage, TextureView,
    Textures, Wrap,
};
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
    /// A shadow target needs one, with a format of depths, and no other takes one.
    pub compare: Option<Compare>,
}

impl TextureOptions {
    /// Whether GL lets a filter blend such texels.
    pub(crate) fn can_blend(self) -> bool {
        self.is_color() || self.compare.is_some()
    }

    /// Whether the smaller levels are made from the base, if they are not given.
    pub(crate) fn generates_levels(self) -> bool {
        self.is_color() && self.filter.has_mipmaps()
    }

    fn is_color(self) -> bool {
        self.format.texel_kind() == ScalarKind::Float && !self.format.layout().is_depth
    }

    fn check(self, target: Target) -> Result<(), &'static str> {
        match (target.is_shadow(), self.compare) {
            (true, None) => Err("a shadow sampler needs a `compare`"),
            (true, _) if !self.format.layout().is_depth => Err("a shadow sampler needs the format `depth`"),
            (false, Some(_)) => Err("only a shadow sampler takes a `compare`"),
            _ if self.filter.blends_at_all() && !self.can_blend() => {
                Err("its format takes only the filters `nearest` and `nearest_mipmap_nearest`")
            }
            _ => Ok(()),
        }
    }
}

/// An image, an array of them, a volume or a cube map, with how it is sampled. Any size can repeat and have mipmaps.
/// A cube map is filtered across its edges, as drivers do today, and so has no use for a wrap mode.
///
/// It is a [`TextureView`] of its own copy of the texels. A `Vec<Option<Texture>>`, indexed by texture unit, implements
/// [`Textures`].
#[derive(Clone)]
pub struct Texture {
    target: Target,
    size: [u32; 3],
    options: TextureOptions,
    view: TextureView<'static>,
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({:?}, {:?}, {:?})", self.target, self.size, self.options)
    }
}

impl Texture {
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
    /// levels of colours, and integers and depths have only the base.
    pub fn with(
        target: Target,
        size: [u32; 3],
        base: &[u8],
        smaller: Option<&[&[u8]]>,
        options: TextureOptions,
    ) -> Result<Texture, TextureError> {
        let TextureOptions { format, filter, wrap, compare } = options;
        check_size(target, format, size, base.len()).map_err(TextureError)?;
        options.check(target).map_err(|error| TextureError(error.into()))?;
        let (faces, mut sizes) = (Form::of(target).faces(), level_sizes(target, size).skip(1));
        // The size and the bytes of each face of each level.
        let mut images = Vec::new();
        let mut push_level = |[width, height, layers]: [u32; 3], bytes: &[u8]| {
            let size = [width, height, layers / faces as u32];
            images.extend(bytes.chunks_exact(bytes.len() / faces).map(|face| (size, face.to_vec())));
        };
        push_level(size, base);
        for (level, bytes) in (1..).zip(smaller.unwrap_or_default()) {
            let size =
                sizes.next().ok_or_else(|| TextureError(format!("the last level is {}", level - 1)))?;
            check_size(target, format, size, bytes.len())
                .map_err(|error| TextureError(format!("level {level}: {error}")))?;
            push_level(size, bytes);
        }
        if smaller.is_none() && options.generates_levels() {
            for larger in 0..sizes.count() * faces {
                let (size, bytes) = &images[larger];
                images.extend(TextureImage::new(format, *size, bytes)?.next_level(target));
            }
        }
        let (minify, magnify, max_level) = (filter, filter, (images.len() / faces - 1) as u32);
        let state =
            SamplerState { minify, magnify, wrap: [wrap; 3], compare, max_level, ..SamplerState::default() };
        let borrowed = images.iter().map(|(size, bytes)| TextureImage::new(format, *size, bytes));
        let borrowed = borrowed.collect::<Result<Vec<_>, _>>()?;
        let view = TextureView::new(target, state, |level, face| Some(borrowed[level * faces + face]));
        let mut view = view.without_bytes();
        view.images.iter_mut().zip(images).for_each(|(image, (_, bytes))| image.bytes = bytes.into());
        Ok(Texture { target, size, options, view })
    }
}

/// The same texture on every unit. For a sampler of another kind, it is as if there were none.
impl Textures for Texture {
    #[inline]
    fn sample(&self, lookup: &Lookup<'_>, texels: [&mut [f32]; 4]) {
        self.view.sample(lookup, texels);
    }

    fn fetch(&self, fetch: &Fetch<'_>, texels: [&mut [f32]; 4]) {
        self.view.fetch(fetch, texels);
    }

    fn size(&self, query: &SizeQuery) -> [u32; 3] {
        self.view.size(query)
    }

    #[inline]
    fn cost(&self, lookup: &Lookup<'_>) -> u32 {
        self.view.cost(lookup)
    }
}

fn check_size(
    target: Target,
    format: Format,
    [width, height, layers]: [u32; 3],
    bytes: usize,
) -> Result<(), String> {
    let size = format!("{width}x{height}x{layers}");
    let sides_fit =
        [width, height, layers].iter().all(|side| (1..=TextureImage::LONGEST_SIDE).contains(side));
    let texels = (u64::from(width) * u64::from(height)).saturating_mul(layers.into());
    let needed = texels.saturating_mul(format.texel_bytes() as u64);
    match Form::of(target).layers {
        _ if !sides_fit || texels > Texture::MOST_TEXELS => {
            Err(format!("a texture of {size} texels is empty or too large"))
        }
        Layers::One if layers != 1 => Err(format!("a 2D texture has one layer, not {layers}")),
        Layers::Faces if layers != 6 => Err(format!("a cube map has six faces, not {layers}")),
        Layers::Faces if width != height => {
            Err(format!("a cube map's faces must be square, not {width}x{height}"))
        }
        _ if bytes as u64 != needed => Err(format!("{size} texels take {needed} bytes, not {bytes}")),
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
