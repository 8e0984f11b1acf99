//! The quick filter: sampling an RGBA8 [`Texture`] by section 3.7 of OpenGL ES 2.0, eight invocations at a time.

use super::cube::onto_face;
use super::form::{Form, Layers};
use super::math;
use super::texture::Level;
use super::wide::BATCH_SIZE;
use super::{Detail, Filter, Format, Lookup, Texture, TextureOptions, Wrap};
use crate::il::Target;
use fearless_simd::{dispatch, f32x4, f32x8, i16x16, i32x8, prelude::*, u16x16, u32x4};

/// Positions and weights have this many bits after the point. Two weights then fit in one word.
const FRACTION_BITS: u32 = 14;
const ONE: i32 = 1 << FRACTION_BITS;

impl Texture {
    /// Whether this file can answer a lookup. The plain sampler does the rest.
    pub(super) fn has_quick_filter(&self, lookup: &Lookup<'_>) -> bool {
        self.options.format == Format::Rgba8
            && matches!(self.options.filter, Filter::Nearest | Filter::Linear | Filter::Mipmap)
            && self.target != Target::Array2D
            && lookup.offset == [0; 3]
    }

    fn filtered_levels(&self) -> &[Level] {
        if self.options.filter.has_mipmaps() { &self.levels } else { &self.levels[..1] }
    }

    pub(super) fn filter_quickly(&self, lookup: &Lookup<'_>, texels: [&mut [f32]; 4]) {
        let (form, TextureOptions { filter, wrap, .. }) = (Form::of(self.target), self.options);
        let (levels, pairs) = (self.filtered_levels(), &self.pairs);
        dispatch!(lookup.vectors.level, simd => {
            Sampler { simd, form, filter, wrap, levels, pairs, lookup: *lookup }.sample(texels)
        });
    }

    pub(super) fn quick_cost(&self, lookup: &Lookup<'_>) -> u32 {
        const MEGABYTE: usize = 1 << 20;
        // Scattered lookups miss more caches in a larger texture.
        let each_footprint = match size_of_val(&self.pairs[..]) / MEGABYTE {
            0..4 => 6,
            4..16 => 16,
            _ => 40,
        };
        let (form, has_mipmaps) = (Form::of(self.target), self.filtered_levels().len() > 1);
        let footprints = (1 + u32::from(has_mipmaps)) * (1 + u32::from(form.is_volume));
        let finds_levels_one_by_one = match lookup.detail {
            Detail::Level(_) => false,
            Detail::Quads(_) => form.layers == Layers::Faces,
            Detail::Gradients(_) => true,
        };
        footprints * each_footprint + if has_mipmaps && finds_levels_one_by_one { 56 } else { 0 }
    }
}

/// A texture's fields and a lookup, copied so that the optimiser knows that writing texels leaves them alone.
struct Sampler<'a, S> {
    simd: S,
    form: Form,
    filter: Filter,
    wrap: Wrap,
    levels: &'a [Level],
    pairs: &'a [[u32; 2]],
    lookup: Lookup<'a>,
}

/// The 2D image that each invocation filters.
#[derive(Clone, Copy)]
struct Images<S: Simd> {
    width: i32x8<S>,
    height: i32x8<S>,
    /// The index of its first pair.
    start: i32x8<S>,
}

impl<S: Simd> Images<S> {
    /// From the first image of each invocation's level, goes to these faces or slices of it.
    #[inline(always)]
    fn layers(self, layers: i32x8<S>) -> Images<S> {
        Images { start: self.start + layers * ((self.width + 2) * (self.height + 1)), ..self }
    }
}

/// The two-by-two texels that each invocation blends.
#[derive(Clone, Copy)]
struct Footprints<S: Simd> {
    /// The index of the left pair.
    indices: i32x8<S>,
    /// The weight of a pair's lower texel in the low half, and of its upper in the high half.
    left: i32x8<S>,
    right: i32x8<S>,
}

impl<S: Simd> Sampler<'_, S> {
    #[inline(always)]
    fn sample(&self, texels: [&mut [f32]; 4]) {
        let count = self.lookup.coordinates[0].len();
        let is_plain = self.levels.len() == 1 && count <= BATCH_SIZE && count.is_multiple_of(8);
        match self.form.layers {
            Layers::One if is_plain => self.sample_plain::<false>(texels),
            Layers::Faces if is_plain => self.sample_plain::<true>(texels),
            _ => self.sample_any(texels),
        }
    }

    /// The common case: one level, and a multiple of eight invocations. Finding the texels and blending them are
    /// two loops, so that each has short chains of dependent instructions, which the processor can overlap.
    #[inline(always)]
    fn sample_plain<const CUBE: bool>(&self, [red, green, blue, alpha]: [&mut [f32]; 4]) {
        let [ss, ts, rs] = self.lookup.coordinates;
        let (ss, ts, rs) = (ss.as_chunks().0, ts.as_chunks().0, rs.as_chunks().0);
        let count = ss.len();
        let (ts, rs) = (&ts[..count], &rs[..count]);
        let (red, green, blue, alpha) =
            (red.as_chunks_mut().0, green.as_chunks_mut().0, blue.as_chunks_mut().0, alpha.as_chunks_mut().0);
        let texels = [&mut red[..count], &mut green[..count], &mut blue[..count], &mut alpha[..count]];
        let (base, zero) = (self.images(self.levels[0]), self.splat(0));
        let all = &mut [Footprints { indices: zero, left: zero, right: zero }; BATCH_SIZE / 8][..count];
        for (chunk, footprints) in all.iter_mut().enumerate() {
            let (s, t) = (f32x8::load_array(self.simd, ss[chunk]), f32x8::load_array(self.simd, ts[chunk]));
            *footprints = if CUBE {
                let (faces, s, t) = self.onto_faces(s, t, f32x8::load_array(self.simd, rs[chunk]));
                self.footprints(s, t, base.layers(faces))
            } else {
                self.footprints(self.wrap(s), self.wrap(t), base)
            };
        }
        for (chunk, footprints) in all.iter().enumerate() {
            self.blend(
                footprints,
                #[inline(always)]
                |channel, values| texels[channel][chunk] = *values,
            );
        }
    }

    #[inline(always)]
    fn sample_any(&self, mut texels: [&mut [f32]; 4]) {
        let [ss, ts, rs] = self.lookup.coordinates;
        for first in (0..ss.len()).step_by(8) {
            let (s, t, r) = (self.load(ss, first), self.load(ts, first), self.load(rs, first));
            let levels =
                if self.levels.len() > 1 { self.levels_of_detail(first, [s, t, r]) } else { self.splat(0.0) };
            let (faces, s, t) = match self.form.layers {
                Layers::Faces => self.onto_faces(s, t, r),
                Layers::One | Layers::Slices => (self.splat(0), self.wrap(s), self.wrap(t)),
            };
            // A weighted sum over up to two levels, and for a volume two slices of each.
            let (mut sums, fractions) = ([self.splat::<f32x8<S>>(0.0); 4], levels - levels.floor());
            for upper_level in 0..1 + i32::from(fractions.simd_gt(0.0).any_true()) {
                let level_weights = if upper_level == 1 { fractions } else { -fractions + 1.0 };
                let (images, depths) = self.images_at(levels.to_int::<i32x8<S>>() + upper_level);
                for upper_slice in 0..1 + i32::from(self.form.is_volume) {
                    let (layers, weights) = match self.form.layers {
                        Layers::Slices => self.slices(r, depths, upper_slice),
                        Layers::One | Layers::Faces => (faces, self.splat(1.0)),
                    };
                    self.blend(
                        &self.footprints(s, t, images.layers(layers)),
                        #[inline(always)]
                        |channel, values| {
                            sums[channel] += values * weights * level_weights;
                        },
                    );
                }
            }
            for (sum, channel) in sums.into_iter().zip(&mut texels) {
                store(sum, channel, first);
            }
        }
    }

    #[inline(always)]
    fn splat<V: SimdBase<S>>(&self, value: V::Element) -> V {
        V::splat(self.simd, value)
    }

    /// The values of eight invocations. If only a quad is left, it comes twice.
    #[inline(always)]
    fn load(&self, values: &[f32], first: usize) -> f32x8<S> {
        match values.get(first..first + 8) {
            Some(eight) => f32x8::from_slice(self.simd, eight),
            None => f32x8::block_splat(f32x4::from_slice(self.simd, &values[first..])),
        }
    }

    #[inline(always)]
    fn images(&self, Level { size: [width, height, _], start }: Level) -> Images<S> {
        Images {
            width: self.splat(width as i32),
            height: self.splat(height as i32),
            start: self.splat(start as i32),
        }
    }

    /// The first image of each invocation's level, and that level's depth.
    #[inline(always)]
    fn images_at(&self, levels: i32x8<S>) -> (Images<S>, i32x8<S>) {
        let (all, base) = (self.levels, self.levels[0]);
        let levels = levels.min(all.len() as i32 - 1);
        let start = if levels.simd_eq(levels[0]).all_true() {
            self.splat(all[levels[0] as usize].start as i32)
        } else {
            i32x8::from_fn(
                self.simd,
                #[inline(always)]
                |invocation| all[levels[invocation] as usize].start as i32,
            )
        };
        let [width, height, depth]: [i32x8<S>; 3] = [
            self.splat(base.size[0] as i32),
            self.splat(base.size[1] as i32),
            self.splat(base.size[2] as i32),
        ];
        (
            Images { width: (width >> levels).max(1), height: (height >> levels).max(1), start },
            (depth >> levels).max(1),
        )
    }

    /// Each invocation's level, clamped to those that exist.
    #[inline(always)]
    fn levels_of_detail(&self, first: usize, coordinates: [f32x8<S>; 3]) -> f32x8<S> {
        let (lookup, size) = (self.lookup, self.levels[0].size);
        let levels = match lookup.detail {
            Detail::Level(levels) => self.load(levels, first),
            // The common case of `Lookup::level_of_detail`, a vector at a time.
            Detail::Quads(bias) if self.form.layers != Layers::Faces => {
                let (mut across, mut up): (f32x8<S>, f32x8<S>) = (self.splat(0.0), self.splat(0.0));
                for axis in 0..self.form.axes() {
                    let values = coordinates[axis];
                    let corner = self.spread_over_quads::<0>(values);
                    let dx = (self.spread_over_quads::<1>(values) - corner) * size[axis] as f32;
                    let dy = (self.spread_over_quads::<2>(values) - corner) * size[axis] as f32;
                    (across, up) = (across + dx * dx, up + dy * dy);
                }
                let longer = across.simd_gt(up).select(across, up);
                let levels = f32x8::from_fn(
                    self.simd,
                    #[inline(always)]
                    |invocation| 0.5 * math::log2(longer[invocation]),
                );
                if let Some(bias) = bias { levels + self.load(bias, first) } else { levels }
            }
            _ => {
                let last = lookup.coordinates[0].len() - 1;
                f32x8::from_fn(self.simd, |invocation| {
                    lookup.level_of_detail((first + invocation).min(last), size)
                })
            }
        };
        clamp(levels, self.splat(0.0), self.splat((self.levels.len() - 1) as f32))
    }

    /// Gives all four invocations of each quad the value of one of them.
    #[inline(always)]
    fn spread_over_quads<const CORNER: usize>(&self, values: f32x8<S>) -> f32x8<S> {
        f32x8::from_fn(
            self.simd,
            #[inline(always)]
            |invocation| values[invocation & 4 | CORNER],
        )
    }

    /// The face that each direction points at, and the coordinates on it.
    #[inline(always)]
    fn onto_faces(&self, x: f32x8<S>, y: f32x8<S>, z: f32x8<S>) -> (i32x8<S>, f32x8<S>, f32x8<S>) {
        let (mut faces, mut s, mut t, mut major) = (self.splat::<i32x8<S>>(0), x, y, z);
        for invocation in 0..8 {
            let direction = [x[invocation], y[invocation], z[invocation]];
            let (face, along) = onto_face(direction, direction);
            (faces[invocation], [s[invocation], t[invocation], major[invocation]]) = (face as i32, along);
        }
        let scale = self.splat::<f32x8<S>>(0.5) / major;
        (faces, s * scale + 0.5, t * scale + 0.5)
    }

    /// Brings coordinates into 0..=1, unless they are only to be clamped, which [`Sampler::positions`] does.
    #[inline(always)]
    fn wrap(&self, x: f32x8<S>) -> f32x8<S> {
        match self.wrap {
            Wrap::Repeat => x - x.floor(),
            Wrap::Clamp => x,
            Wrap::Mirror => (x - (x * 0.5 + 0.5).floor() * 2.0).abs(),
        }
    }

    /// For wrapped coordinates: the first texel to read, counted from the border, and the next one's weight.
    #[inline(always)]
    fn positions(&self, coordinates: f32x8<S>, lengths: i32x8<S>) -> (i32x8<S>, i32x8<S>) {
        let half = (ONE / 2) as f32;
        let (offset, fraction) =
            if self.filter == Filter::Nearest { (ONE as f32, 0) } else { (half + 0.5, ONE - 1) };
        let lengths: f32x8<S> = (lengths << FRACTION_BITS).to_float();
        let positions: i32x8<S> =
            clamp(coordinates * lengths + offset, self.splat(offset), lengths + half).to_int();
        (positions >> FRACTION_BITS, positions & fraction)
    }

    /// The lower (0) or upper (1) slice of a volume at each coordinate, and its weight.
    #[inline(always)]
    fn slices(&self, r: f32x8<S>, depths: i32x8<S>, upper: i32) -> (i32x8<S>, f32x8<S>) {
        let (indices, fractions) = self.positions(self.wrap(r), depths);
        let slices = indices + (upper - 1);
        let (before, after) =
            if self.wrap == Wrap::Repeat { (depths - 1, self.splat(0)) } else { (self.splat(0), depths - 1) };
        let weights: f32x8<S> = (if upper == 1 { fractions } else { -fractions + ONE }).to_float();
        (
            slices.simd_lt(0).select(before, slices.simd_lt(depths).select(slices, after)),
            weights * (1.0 / ONE as f32),
        )
    }

    #[inline(always)]
    fn footprints(&self, s: f32x8<S>, t: f32x8<S>, images: Images<S>) -> Footprints<S> {
        let ((columns, across), (rows, up)) =
            (self.positions(s, images.width), self.positions(t, images.height));
        let upper_right = halves(across).pairwise_dot_product(halves(up)) >> FRACTION_BITS;
        let right = (across - upper_right) | (upper_right << 16);
        let left = ((-up + ONE) | (up << 16)) - right;
        Footprints { indices: images.start + rows * (images.width + 2) + columns, left, right }
    }

    /// Weighs the four texels of each footprint, and gives `put` each channel that the shader reads.
    #[inline(always)]
    fn blend(&self, footprints: &Footprints<S>, mut put: impl FnMut(usize, f32x8<S>)) {
        let [left_rg, left_ba, right_rg, right_ba] = self.fetch(&footprints.indices);
        let (left_weights, right_weights) = (footprints.left, footprints.right);
        macro_rules! blend {
            ($channel:literal, $left:expr, $right:expr) => {
                if self.lookup.channels >> $channel & 1 != 0 {
                    let sum = halves($left).pairwise_dot_product(halves(left_weights))
                        + halves($right).pairwise_dot_product(halves(right_weights));
                    put($channel, sum.to_float::<f32x8<S>>() * (1.0 / (255 * ONE) as f32));
                }
            };
        }
        blend!(0, left_rg & 255, right_rg & 255);
        blend!(1, left_rg >> 8, right_rg >> 8);
        blend!(2, left_ba & 255, right_ba & 255);
        blend!(3, left_ba >> 8, right_ba >> 8);
    }

    /// The two words of the pair at each index, and of the pair after it.
    #[inline(always)]
    fn fetch(&self, indices: &[i32; 8]) -> [u16x16<S>; 4] {
        let mut words = [[0; 16]; 2];
        for (invocation, footprint) in words.as_flattened_mut().as_chunks_mut::<4>().0.iter_mut().enumerate()
        {
            let index = indices[invocation] as u32 as usize;
            footprint.copy_from_slice(self.pairs[index..index + 2].as_flattened());
        }
        let [a, b, c, d] = u32x4::load_four_interleaved(self.simd, &words[0]);
        let [e, f, g, h] = u32x4::load_four_interleaved(self.simd, &words[1]);
        [a.combine(e).bitcast(), b.combine(f).bitcast(), c.combine(g).bitcast(), d.combine(h).bitcast()]
    }
}

/// Each 32-bit word as its two 16-bit halves.
#[inline(always)]
fn halves<S: Simd>(words: impl Bytes<Bytes = fearless_simd::u8x32<S>>) -> i16x16<S> {
    words.bitcast()
}

/// NaN gives `low`.
#[inline(always)]
fn clamp<S: Simd>(values: f32x8<S>, low: f32x8<S>, high: f32x8<S>) -> f32x8<S> {
    values.simd_gt(low).select(values, low).min(high)
}

/// Stores the values of eight invocations, or of four if only a quad is left.
#[inline(always)]
fn store<S: Simd>(values: f32x8<S>, to: &mut [f32], first: usize) {
    match to.get_mut(first..first + 8) {
        Some(eight) => values.store_slice(eight),
        None => values.split().0.store_slice(&mut to[first..]),
    }
}
