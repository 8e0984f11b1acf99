//! A texture in the caller's memory, as one draw sees it.

use super::form::{Form, Layers};
use super::format::Layout;
use super::image::Image;
use super::mipmaps::level_sizes;
use super::sampler_state::Blend;
use super::{
    Detail, Fetch, Filter, Format, Lookup, Rules, SamplerState, SizeQuery, TextureImage, Textures, Wrap,
};
use crate::ScalarKind;
use crate::il::Target;
use std::fmt;

/// A texture whose images are borrowed, with how it is sampled. It copies no texels, so make one for each draw.
///
/// It implements [`Textures`] as the same texture on every unit; [`TextureUnits`](super::TextureUnits) holds several.
/// If it is incomplete, or a sampler is of another kind, lookups read 0, 0, 0, 1. A cube map is filtered across its
/// edges, and so has no use for wrap modes.
///
/// ```
/// use esslc::exec::{Detail, Filter, Format, Lookup, SamplerState, TextureImage, TextureView, Textures};
/// use esslc::il::Target;
///
/// let image = TextureImage::new(Format::Luminance8, [2, 1, 1], &[0, 255])?;
/// let mut state = SamplerState::default();
/// state.minify = Filter::Linear;
/// let view = TextureView::new(Target::Texture2D, state, |level, _face| (level == 0).then_some(image));
/// assert_eq!(view.incompleteness(), None);
///
/// let (s, zeros) = ([0.25, 0.375, 0.5, 0.75], [0.0; 4]);
/// let lookup = Lookup::new(0, Target::Texture2D, [&s, &zeros, &zeros], Detail::Level(&zeros)).unwrap();
/// let mut texels = [[0.0; 4]; 4];
/// view.sample(&lookup, texels.each_mut().map(|channel| &mut channel[..]));
/// assert_eq!(texels[0], [0.0, 0.25, 0.5, 1.0]);
/// # Ok::<(), esslc::exec::TextureError>(())
/// ```
#[derive(Clone)]
pub struct TextureView<'a> {
    pub(super) form: Form,
    pub(super) layout: &'static Layout,
    /// The caller's, but with no `compare` unless the texels are depths, and clamping for a cube.
    pub(super) state: SamplerState,
    /// Level by level, and face by face within each. There are none if it is incomplete.
    pub(super) images: Vec<Image<'a>>,
    /// Those that the format has, red in bit 0.
    pub(super) stored_channels: u8,
    /// The level of detail makes a difference.
    pub(super) needs_detail: bool,
    incompleteness: Option<&'static str>,
    /// What the budget pays for a lookup, apart from finding its levels of detail.
    cost: u32,
}

impl fmt::Debug for TextureView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.incompleteness {
            Some(reason) => write!(f, "TextureView(incomplete: {reason})"),
            None => {
                write!(f, "TextureView({:?}, {:?}, {:?})", self.form.layers, self.base_size(), self.state)
            }
        }
    }
}

impl<'a> TextureView<'a> {
    /// Asks `image` for each level that the texture can have, and within it for each face of a cube (+X, -X, +Y, -Y, +Z,
    /// -Z) or else for face 0. Level 0 is `GL_TEXTURE_BASE_LEVEL`. A shadow target is the same as its plain one here:
    /// the state's `compare` decides which samplers can read the view.
    pub fn new(
        target: Target,
        mut state: SamplerState,
        mut image: impl FnMut(usize, usize) -> Option<TextureImage<'a>>,
    ) -> Self {
        let (form, base) = (Form::of(target), image(0, 0));
        let layout = base.map_or(Format::Rgba8, |base| base.format).layout();
        state.compare = state.compare.filter(|_| layout.is_depth);
        let mut images = Vec::new();
        let incompleteness = base
            .ok_or("it has no base level")
            .and_then(|base| {
                check_base(form, state, base)?;
                take_levels(target, state, base, &mut image, &mut images)
            })
            .err();
        if incompleteness.is_some() {
            images.clear();
        }
        if form.layers == Layers::Faces {
            state.wrap = [Wrap::Clamp; 3];
        }
        let stored_channels =
            layout.fields.iter().rfold(0, |set, field| set << 1 | u8::from(field.is_some()));
        let mut view = TextureView {
            form,
            layout,
            state,
            images,
            stored_channels,
            needs_detail: false,
            incompleteness,
            cost: 0,
        };
        view.needs_detail = view.filtered_levels() > 1 || state.minify.blends().0 != state.magnify.blends().0;
        view.cost = view.worst_cost();
        view
    }

    /// Why GL calls this texture incomplete, if it does.
    pub fn incompleteness(&self) -> Option<&'static str> {
        self.incompleteness
    }

    /// The same view with empty images, for a [`Texture`](super::Texture) to move its own bytes into.
    pub(super) fn without_bytes(self) -> TextureView<'static> {
        let images = self.images.iter().map(|&Image { size, strides, .. }| Image {
            bytes: Vec::new().into(),
            size,
            strides,
        });
        let TextureView { form, layout, state, stored_channels, needs_detail, incompleteness, cost, .. } =
            self;
        TextureView {
            form,
            layout,
            state,
            images: images.collect(),
            stored_channels,
            needs_detail,
            incompleteness,
            cost,
        }
    }

    #[inline]
    pub(super) fn base_size(&self) -> [u32; 3] {
        self.images[0].size
    }

    #[inline]
    pub(super) fn filtered_levels(&self) -> usize {
        if self.state.minify.has_mipmaps() { self.images.len() / self.form.faces() } else { 1 }
    }

    #[inline]
    fn answers(&self, target: Target) -> bool {
        Form::of(target) == self.form
            && target.is_shadow() == self.state.compare.is_some()
            && !self.images.is_empty()
    }

    #[inline]
    fn suits(&self, target: Target, texel_kind: ScalarKind) -> bool {
        self.answers(target) && texel_kind == self.layout.texel_kind
    }

    /// The cost of invocations that are scattered over the texture, since a cost may not depend on the coordinates.
    fn worst_cost(&self) -> u32 {
        let (state, levels) = (self.state, self.filtered_levels());
        let images = self.images.iter().take(levels * self.form.faces());
        // Scattered lookups miss more caches in a texture of more megabytes.
        let each_row = match images.map(|image| image.bytes.len() / 1024).sum::<usize>() / 1024 {
            0..2 => 0,
            2..8 => 6,
            _ => 20,
        };
        let words = u32::from(self.layout.bytes).div_ceil(4);
        let four_texels = if self.layout.is_bytes { 6 } else { 8 + 8 * words };
        let four_images = if levels * self.form.faces() > 1 { 4 + 8 * words } else { 0 };
        let seams = if self.form.layers == Layers::Faces { 30 } else { 0 };
        let within = |filter: Filter| match filter.blends().0 {
            Blend::Nearest => (four_texels + four_images) / 2 + each_row,
            Blend::Linear => {
                (four_texels + four_images + 2 * each_row + seams) << u32::from(self.form.is_volume)
            }
        };
        let is_trilinear = levels > 1 && state.minify.blends().1 == Some(Blend::Linear);
        let has_two_filters = state.minify.blends().0 != state.magnify.blends().0;
        (within(state.minify) << u32::from(is_trilinear))
            + if has_two_filters { within(state.magnify) } else { 0 }
    }
}

/// The rules of sections 3.8.2 of OpenGL ES 2.0 and 3.8.13 of 3.0 that need only the first image.
fn check_base(form: Form, state: SamplerState, base: TextureImage<'_>) -> Result<(), &'static str> {
    let ([width, height, layers], layout) = (base.size, base.format.layout());
    let is_es2 = state.rules == Rules::Es2;
    let blends = state.magnify.blends().0 == Blend::Linear || state.minify.blends_at_all();
    let needs_power_of_two =
        state.minify.has_mipmaps() || state.wrap[..form.axes()].iter().any(|&wrap| wrap != Wrap::Clamp);
    if form.layers != Layers::Slices && layers != 1 {
        Err("its base level has more than one layer")
    } else if form.layers == Layers::Faces && width != height {
        Err("its faces are not square")
    } else if is_es2
        && needs_power_of_two
        && !base.size[..form.axes()].iter().all(|side| side.is_power_of_two())
    {
        Err("its size is no power of two, and it is not clamped or its filter needs mipmaps")
    } else if blends && layout.texel_kind != ScalarKind::Float {
        Err("its filter blends integers")
    } else if blends && layout.is_depth && state.compare.is_none() && !is_es2 {
        Err("its filter blends depths that are not compared")
    } else {
        Ok(())
    }
}

/// Takes the levels for as long as they match the base. Those that no filter needs still serve `texelFetch`.
fn take_levels<'a>(
    target: Target,
    state: SamplerState,
    base: TextureImage<'a>,
    image: &mut dyn FnMut(usize, usize) -> Option<TextureImage<'a>>,
    images: &mut Vec<Image<'a>>,
) -> Result<(), &'static str> {
    let faces = Form::of(target).faces();
    for (level, size) in
        level_sizes(target, base.size).take((state.max_level as usize).saturating_add(1)).enumerate()
    {
        for face in 0..faces {
            let next = if level + face == 0 { Some(base) } else { image(level, face) };
            match next.filter(|next| (next.format, next.size) == (base.format, size)) {
                Some(next) => images.push(next.into()),
                None if level == 0 => return Err("a face is missing, or differs in size or format"),
                None if state.minify.has_mipmaps() => {
                    return Err(
                        "its filter needs mipmaps, and a level is missing or has the wrong size or format",
                    );
                }
                None => {
                    images.truncate(level * faces);
                    return Ok(());
                }
            }
        }
    }
    Ok(())
}

impl Textures for TextureView<'_> {
    #[inline]
    fn sample(&self, lookup: &Lookup<'_>, mut texels: [&mut [f32]; 4]) {
        match self.suits(lookup.target, lookup.texel_kind) {
            true => self.filter(lookup, &mut texels),
            false => ().sample(lookup, texels),
        }
    }

    fn fetch(&self, fetch: &Fetch<'_>, mut texels: [&mut [f32]; 4]) {
        match self.suits(fetch.target, fetch.texel_kind) && self.form.layers != Layers::Faces {
            true => self.fetch_texels(fetch, &mut texels),
            false => ().fetch(fetch, texels),
        }
    }

    fn size(&self, query: &SizeQuery) -> [u32; 3] {
        let level = usize::try_from(query.level).ok().filter(|_| self.answers(query.target));
        let image = level.and_then(|level| self.images.get(level.checked_mul(self.form.faces())?));
        image.map_or([0; 3], |&Image { size: [width, height, layers], .. }| {
            [width, height, layers * self.form.faces() as u32]
        })
    }

    #[inline]
    fn cost(&self, lookup: &Lookup<'_>) -> u32 {
        let finding_levels = match lookup.detail {
            _ if !self.needs_detail => 0,
            Detail::Gradients(_) => 8,
            Detail::Quads(_) | Detail::Level(_) => 4,
        };
        if self.images.is_empty() { 0 } else { self.cost + finding_levels }
    }
}
