//! Filtering within one two-dimensional image for each invocation, in the processor's widest vectors.
//!
//! The commonest passes are [`plain`]. In the general one, finding the texels and blending them are two loops, so that each
//! has short chains of dependent instructions, which the processor can overlap.

use super::blend::Blender;
use super::locate::{self, Footprints, Locator};
use super::{Choice, Texels, plain};
use crate::exec::format::absent_channel;
use crate::exec::sampler_state::Blend;
use crate::exec::wide::{BATCH_SIZE, CHUNK, Row};
use crate::exec::{Fetch, Lookup, TextureView};
use fearless_simd::{Simd, dispatch};

/// Its rows are all as long as the texels: a whole number of vectors, and at most a batch.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub view: &'a TextureView<'a>,
    pub lookup: &'a Lookup<'a>,
    pub coordinates: &'a [&'a [f32]; 2],
    /// Indices among the view's images.
    pub images: Choice<'a>,
    /// The slice or layer within each.
    pub layers: Option<&'a [i32]>,
}

impl Pass<'_> {
    /// Writes its [`channels`](Pass::channels).
    #[inline(always)]
    pub fn run(&self, blend: Blend, texels: &mut Texels<'_>) {
        let (Choice::All(index), None, [0, 0, _], true) =
            (self.images, self.layers, self.lookup.offset, self.view.layout.is_bytes)
        else {
            return self.run_general(blend, texels);
        };
        let (image, level) = (&self.view.images[index], self.lookup.vectors.level);
        let unanswered = match blend {
            Blend::Nearest => dispatch!(level, simd => plain::nearest(simd, self, image, texels)),
            Blend::Linear if image.size[..2].contains(&1) => return self.run_general(blend, texels),
            Blend::Linear => dispatch!(level, simd => plain::linear(simd, self, image, texels)),
        };
        if unanswered != 0 {
            self.run_chunks(unanswered, blend, texels);
        }
    }

    /// The channels that the shader reads and the format stores.
    #[inline(always)]
    pub fn channels(&self) -> u8 {
        self.lookup.channels & self.view.stored_channels
    }

    /// Answers each run of the chunks that have their bit set, in a pass that is the same for all invocations.
    #[inline(never)]
    fn run_chunks(&self, mut chunks: u32, blend: Blend, texels: &mut Texels<'_>) {
        while chunks != 0 {
            let first = chunks.trailing_zeros();
            let end = first + (chunks >> first).trailing_ones();
            chunks &= u32::MAX << end;
            let run = first as usize * CHUNK..end as usize * CHUNK;
            let part = Pass { coordinates: &self.coordinates.map(|row| &row[run.clone()]), ..*self };
            part.run_general(blend, &mut texels.each_mut().map(|row| &mut row[run.clone()]));
        }
    }

    #[inline(never)]
    fn run_general(&self, blend: Blend, texels: &mut Texels<'_>) {
        let level = self.lookup.vectors.level;
        match (blend, self.view.layout.is_bytes) {
            (Blend::Nearest, true) => dispatch!(level, simd => self.nearest::<_, true>(simd, texels)),
            (Blend::Nearest, false) => dispatch!(level, simd => self.nearest::<_, false>(simd, texels)),
            (Blend::Linear, true) => dispatch!(level, simd => self.linear::<_, true>(simd, texels)),
            (Blend::Linear, false) => dispatch!(level, simd => self.linear::<_, false>(simd, texels)),
        }
    }

    /// `BYTES` says that the format is made of bytes.
    #[inline(always)]
    fn nearest<S: Simd, const BYTES: bool>(&self, simd: S, texels: &mut Texels<'_>) {
        let mut offsets = Row([0; BATCH_SIZE]);
        Locator::new(simd, self).nearest(&mut offsets);
        self.blender(simd).nearest::<BYTES>(&offsets, texels);
    }

    #[inline(always)]
    fn linear<S: Simd, const BYTES: bool>(&self, simd: S, texels: &mut Texels<'_>) {
        let ([mut lower, mut upper], [mut lower_weights, mut upper_weights]) = (two_rows(), two_rows());
        let (mut steps, mut seams) = (Row([0; BATCH_SIZE]), None);
        let (lefts, weights) = ([&mut lower, &mut upper], [&mut lower_weights, &mut upper_weights]);
        let mut footprints = Footprints { lefts, steps: &mut steps, weights, apart: 0, seams: &mut seams };
        Locator::new(simd, self).linear(&mut footprints);
        self.blender(simd).linear::<BYTES>(&footprints, texels);
    }

    #[inline(always)]
    fn blender<S: Simd>(&self, simd: S) -> Blender<'_, S> {
        Blender::new(simd, self.view, self.images, self.lookup.channels, self.lookup.reference)
    }

    /// The two slices of a volume that each invocation blends, and the second's weight. `Nearest` sets only the first.
    pub fn find_slices(&self, blend: Blend, slices: [&mut [i32]; 2], weights: &mut [f32]) {
        dispatch!(self.lookup.vectors.level, simd => Locator::new(simd, self).slices(blend, slices, weights));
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
        let blender = Blender::new(simd, view, Choice::Each(&levels[..]), fetch.channels, None);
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
