//! Filtering within one two-dimensional image for each invocation, in the processor's widest vectors.
//!
//! Finding the texels and blending them are two loops, so that each has short chains of dependent instructions, which the
//! processor can overlap.

use super::blend::Blender;
use super::locate::{self, Footprints, Locator};
use super::{Choice, Texels};
use crate::exec::form::Layers;
use crate::exec::format::absent_channel;
use crate::exec::sampler_state::Blend;
use crate::exec::wide::{BATCH_SIZE, Row};
use crate::exec::{Fetch, Lookup, TextureView};
use fearless_simd::{Simd, dispatch};

/// Its rows are all as long as the texels: a whole number of vectors, and at most a batch.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub view: &'a TextureView<'a>,
    pub lookup: &'a Lookup<'a>,
    pub coordinates: [&'a [f32]; 2],
    /// Indices among the view's images.
    pub images: Choice<'a>,
    /// The slice or layer within each.
    pub layers: Option<&'a [i32]>,
}

impl Pass<'_> {
    /// Writes the channels that are both read and stored.
    #[inline]
    pub fn run(&self, blend: Blend, texels: &mut Texels<'_>) {
        let is_plain =
            matches!((self.images, self.layers, self.lookup.offset), (Choice::All(_), None, [0, 0, _]))
                && self.view.form.layers != Layers::Faces;
        macro_rules! run {
            ($method:ident $plain:literal $bytes:literal) => {
                dispatch!(self.lookup.vectors.level, simd => self.$method::<_, $plain, $bytes>(simd, texels))
            };
        }
        match (blend, is_plain, self.view.layout.is_bytes) {
            (Blend::Nearest, true, true) => run!(nearest true true),
            (Blend::Nearest, false, true) => run!(nearest false true),
            (Blend::Nearest, _, false) => run!(nearest false false),
            (Blend::Linear, true, true) => run!(linear true true),
            (Blend::Linear, false, true) => run!(linear false true),
            (Blend::Linear, _, false) => run!(linear false false),
        }
    }

    /// `PLAIN` says that there is one image, which is no face, and neither layers nor an offset. `BYTES` says that the
    /// format is made of bytes.
    #[inline(always)]
    fn nearest<S: Simd, const PLAIN: bool, const BYTES: bool>(&self, simd: S, texels: &mut Texels<'_>) {
        let mut offsets = Row([0; BATCH_SIZE]);
        Locator::<S, PLAIN>::new(simd, self).nearest(&mut offsets);
        self.blender::<S, PLAIN>(simd).nearest::<BYTES>(&offsets, texels);
    }

    #[inline(always)]
    fn linear<S: Simd, const PLAIN: bool, const BYTES: bool>(&self, simd: S, texels: &mut Texels<'_>) {
        let ([mut lower, mut upper], [mut lower_weights, mut upper_weights]) = (two_rows(), two_rows());
        let (mut steps, mut seams) = (Row([0; BATCH_SIZE]), None);
        let (lefts, weights) = ([&mut lower, &mut upper], [&mut lower_weights, &mut upper_weights]);
        let mut footprints = Footprints { lefts, steps: &mut steps, weights, apart: 0, seams: &mut seams };
        Locator::<S, PLAIN>::new(simd, self).linear(&mut footprints);
        self.blender::<S, PLAIN>(simd).linear::<BYTES>(&footprints, texels);
    }

    #[inline(always)]
    fn blender<S: Simd, const PLAIN: bool>(&self, simd: S) -> Blender<'_, S, PLAIN> {
        Blender::new(simd, self.view, self.images, self.lookup.channels, self.lookup.reference)
    }

    /// The two slices of a volume that each invocation blends, and the second's weight. The nearest is only a first.
    pub fn find_slices(&self, blend: Blend, slices: [&mut [i32]; 2], weights: &mut [f32]) {
        dispatch!(self.lookup.vectors.level, simd => Locator::<_, false>::new(simd, self).slices(blend, slices, weights));
    }
}

#[inline(always)]
fn two_rows() -> [Row<i32>; 2] {
    [Row([0; BATCH_SIZE]); 2]
}

/// `texelFetch`, given rows of x, y, z and the level that are like a pass's.
pub(super) fn fetch(view: &TextureView<'_>, fetch: &Fetch<'_>, rows: [&[i32]; 4], texels: &mut Texels<'_>) {
    dispatch!(fetch.vectors.level, simd => {
        let ([mut offsets, mut levels], mut exists) = (two_rows(), Row([0; BATCH_SIZE]));
        locate::fetches(simd, view, rows, [&mut offsets, &mut levels, &mut exists]);
        let blender = Blender::<_, false>::new(simd, view, Choice::Each(&levels[..]), fetch.channels, None);
        if view.layout.is_bytes {
            blender.nearest::<true>(&offsets, texels);
        } else {
            blender.nearest::<false>(&offsets, texels);
        }
        for channel in super::channels(fetch.channels) {
            if view.stored_channels >> channel & 1 == 0 {
                texels[channel].fill(absent_channel(channel, view.layout.texel_kind));
            }
            for (texel, &exists) in texels[channel].iter_mut().zip(exists.iter()) {
                *texel = f32::from_bits(texel.to_bits() & exists.cast_unsigned());
            }
        }
    });
}
