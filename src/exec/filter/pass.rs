//! Filtering within one two-dimensional image for each invocation, in the processor's widest vectors.

use super::places::{Axis, ONE, Span, corner_weights, dot_of_halves};
use super::read::{Source, channel, normalised, paired};
use super::{Choice, Texels};
use crate::exec::cube::across_edge;
use crate::exec::form::Layers;
use crate::exec::format::{Field, Number, absent_channel};
use crate::exec::image::Image;
use crate::exec::sampler_state::Blend;
use crate::exec::wide::CHUNK;
use crate::exec::{Compare, Fetch, Lookup, TextureView, Wrap};
use fearless_simd::{dispatch, prelude::*};

/// Its rows are all as long as the texels: a whole number of vectors.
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
        let Pass { view, lookup, .. } = self;
        let is_plain = matches!((self.images, self.layers, lookup.offset), (Choice::All(_), None, [0, 0, _]))
            && view.form.layers != Layers::Faces;
        macro_rules! run {
            ($method:ident $($constants:tt)*) => {
                dispatch!(lookup.vectors.level, simd => Kernel::new(simd, self).$method::<$($constants)*>(texels))
            };
        }
        match (blend, view.layout.is_bytes, is_plain) {
            (Blend::Nearest, true, true) => run!(nearest true, true),
            (Blend::Nearest, true, false) => run!(nearest true, false),
            (Blend::Nearest, false, _) => run!(nearest false, false),
            (Blend::Linear, true, true) => run!(linear true, true),
            (Blend::Linear, true, false) => run!(linear true, false),
            (Blend::Linear, false, _) => run!(linear false, false),
        }
    }

    /// The two slices of a volume that each invocation blends, and the second's weight. The nearest is only a first.
    pub fn find_slices(&self, blend: Blend, [firsts, seconds]: [&mut [i32]; 2], weights: &mut [f32]) {
        dispatch!(self.lookup.vectors.level, simd => find_slices(simd, self, blend, [firsts, seconds], weights));
    }
}

#[inline(always)]
fn find_slices<S: Simd>(
    simd: S,
    pass: &Pass<'_>,
    blend: Blend,
    [firsts, seconds]: [&mut [i32]; 2],
    weights: &mut [f32],
) {
    for at in (0..weights.len()).step_by(S::f32s::LEN) {
        let lengths = Shapes::chosen(simd, &pass.view.images, pass.images, at).size[2];
        let axis = Axis { simd, lengths, wrap: pass.view.state.wrap[2], offset: pass.lookup.offset[2] };
        let r = load(simd, pass.lookup.coordinates[2], at);
        if blend == Blend::Nearest {
            store::<S, _>(axis.nearest(r), firsts, at);
        } else {
            let span = axis.linear(r);
            store::<S, _>(span.first, firsts, at);
            store::<S, _>(span.second, seconds, at);
            store::<S, _>(span.weight.to_float::<S::f32s>() * (1.0 / ONE as f32), weights, at);
        }
    }
}

/// `texelFetch`, given the rows of x, y, z and the level.
pub(super) fn fetch(view: &TextureView<'_>, fetch: &Fetch<'_>, rows: [&[i32]; 4], texels: &mut Texels<'_>) {
    dispatch!(fetch.vectors.level, simd => fetch_vectors(simd, view, fetch.channels, rows, texels));
}

#[inline(always)]
fn fetch_vectors<S: Simd>(
    simd: S,
    view: &TextureView<'_>,
    read: u8,
    rows: [&[i32]; 4],
    texels: &mut Texels<'_>,
) {
    let zero = S::i32s::splat(simd, 0);
    for at in (0..rows[0].len()).step_by(S::f32s::LEN) {
        let levels: S::i32s = load(simd, rows[3], at);
        let mut exists = levels.simd_ge(0) & levels.simd_lt(view.images.len() as i32);
        let shapes = Shapes::of(simd, &view.images, exists.select(levels, zero));
        let mut offsets = zero;
        for (axis, row) in rows[..3].iter().enumerate() {
            let places: S::i32s = load(simd, row, at);
            exists &= places.simd_ge(0) & places.simd_lt(shapes.size[axis]);
            let stride =
                if axis == 0 { zero + i32::from(view.layout.bytes) } else { shapes.strides[axis - 1] };
            offsets += exists.select(places, zero) * stride;
        }
        let (mut words, mut word) = (zero, None);
        for index in super::channels(read) {
            let values = match view.layout.fields[index] {
                None => S::f32s::splat(simd, absent_channel(index, view.layout.texel_kind)),
                Some(field) => {
                    if word.replace(field.word()) != word {
                        words = shapes.source.words(simd, offsets + field.word());
                    }
                    normalised::<S>(field, channel(simd, field, words))
                }
            };
            store::<S, _>(exists.select(values, S::f32s::splat(simd, 0.0)), texels[index], at);
        }
    }
}

/// The image that each invocation of a vector reads.
#[derive(Clone, Copy)]
struct Shapes<'a, S: Simd> {
    source: Source<'a, S>,
    indices: S::i32s,
    size: [S::i32s; 3],
    /// Of rows and of layers, in bytes.
    strides: [S::i32s; 2],
}

impl<'a, S: Simd> Shapes<'a, S> {
    #[inline(always)]
    fn chosen(simd: S, images: &'a [Image<'a>], choice: Choice<'_>, at: usize) -> Self {
        match choice {
            Choice::All(index) => Shapes::one(simd, images, index),
            Choice::Each(indices) => Shapes::of(simd, images, load(simd, indices, at)),
        }
    }

    #[inline(always)]
    fn one(simd: S, images: &'a [Image<'a>], index: usize) -> Self {
        let Image { ref bytes, size: [width, height, layers], strides: [row, layer] } = images[index];
        let zero = S::i32s::splat(simd, 0);
        Shapes {
            source: Source::One(bytes),
            indices: zero + index as i32,
            size: [zero + width as i32, zero + height as i32, zero + layers as i32],
            strides: [zero + row as i32, zero + layer as i32],
        }
    }

    /// Takes in one image after another, since there are seldom more than two.
    #[inline(always)]
    fn of(simd: S, images: &'a [Image<'a>], indices: S::i32s) -> Self {
        let mut shapes = Shapes::one(simd, images, indices[0] as usize);
        let mut others = (!indices.simd_eq(indices[0])).to_bitmask();
        while others != 0 {
            let other = Shapes::one(simd, images, indices[others.trailing_zeros() as usize] as usize);
            let readers = indices.simd_eq(other.indices);
            for axis in 0..3 {
                shapes.size[axis] = readers.select(other.size[axis], shapes.size[axis]);
            }
            for axis in 0..2 {
                shapes.strides[axis] = readers.select(other.strides[axis], shapes.strides[axis]);
            }
            (shapes.source, shapes.indices) = (Source::Each(images, indices), indices);
            others &= !readers.to_bitmask();
        }
        shapes
    }
}

/// The texels that each invocation blends: lower left, lower right, upper left and upper right.
#[derive(Clone, Copy)]
struct Footprints<'a, S: Simd> {
    sources: [Source<'a, S>; 4],
    offsets: [S::i32s; 4],
    /// As [`corner_weights`] gives them.
    weights: [S::i32s; 2],
    /// Each right texel follows the left one in memory, or else has no weight.
    are_adjacent: bool,
}

/// What a pass needs, copied so that the optimiser knows that writing texels leaves it alone.
///
/// `BYTES` says that the format is made of bytes. `PLAIN` says that there is one image, which is no face, and
/// neither layers nor an offset.
struct Kernel<'a, S> {
    simd: S,
    pass: Pass<'a>,
    images: &'a [Image<'a>],
    wrap: [Wrap; 3],
    offset: [i8; 3],
    is_cube: bool,
    texel_bytes: i32,
    /// Of the channels that the shader reads.
    fields: [Option<Field>; 4],
}

impl<'a, S: Simd> Kernel<'a, S> {
    #[inline(always)]
    fn new(simd: S, &pass @ Pass { view, lookup, .. }: &Pass<'a>) -> Self {
        let is_cube = view.form.layers == Layers::Faces;
        Kernel {
            simd,
            pass,
            images: &view.images,
            wrap: view.state.wrap,
            offset: if is_cube { [0; 3] } else { lookup.offset },
            is_cube,
            texel_bytes: view.layout.bytes.into(),
            fields: std::array::from_fn(|i| view.layout.fields[i].filter(|_| lookup.channels >> i & 1 != 0)),
        }
    }

    #[inline(always)]
    fn nearest<const BYTES: bool, const PLAIN: bool>(&self, texels: &mut Texels<'_>) {
        let (simd, [s, t]) = (self.simd, self.pass.coordinates);
        let (first, mut texels) = (self.first_shapes(), rows(texels, s.len()));
        for at in (0..s.len() / S::f32s::LEN).map(|vector| vector * S::f32s::LEN) {
            let (shapes, starts) = self.shapes::<PLAIN>(first, at);
            let x = self.axis::<PLAIN>(&shapes, 0).nearest(load(simd, s, at));
            let y = self.axis::<PLAIN>(&shapes, 1).nearest(load(simd, t, at));
            let offsets = starts + y * shapes.strides[0] + x * self.texel_bytes;
            if BYTES {
                let words = shapes.source.words(simd, offsets);
                self.put_bytes(
                    &mut texels,
                    at,
                    #[inline(always)]
                    |start| ((words >> start) & 255).to_float::<S::f32s>() * (1.0 / 255.0),
                );
                continue;
            }
            let (mut words, mut word) = (offsets, None);
            for (field, texels) in self.fields.into_iter().zip(&mut texels) {
                let Some(field) = field else { continue };
                if word.replace(field.word()) != word {
                    words = shapes.source.words(simd, offsets + field.word());
                }
                let values = normalised::<S>(field, channel(simd, field, words));
                let compare = self.pass.view.state.compare;
                let values = if let Some(compare) = compare {
                    self.compared(compare, field, values, at)
                } else {
                    values
                };
                store::<S, _>(values, texels, at);
            }
        }
    }

    #[inline(always)]
    fn linear<const BYTES: bool, const PLAIN: bool>(&self, texels: &mut Texels<'_>) {
        let count = self.pass.coordinates[0].len();
        let (first, mut texels) = (self.first_shapes(), rows(texels, count));
        for at in (0..count / S::f32s::LEN).map(|vector| vector * S::f32s::LEN) {
            let footprints = self.footprints::<PLAIN>(first, at);
            if BYTES {
                self.blend_bytes(&footprints, &mut texels, at);
            } else {
                self.blend_any(&footprints, &mut texels, at);
            }
        }
    }

    #[inline(always)]
    fn first_shapes(&self) -> Shapes<'a, S> {
        Shapes::one(self.simd, self.images, if let Choice::All(index) = self.pass.images { index } else { 0 })
    }

    /// Each invocation's image, and the offset of its layer.
    #[inline(always)]
    fn shapes<const PLAIN: bool>(&self, first: Shapes<'a, S>, at: usize) -> (Shapes<'a, S>, S::i32s) {
        let shapes = if PLAIN { first } else { Shapes::chosen(self.simd, self.images, self.pass.images, at) };
        match self.pass.layers {
            Some(layers) if !PLAIN => (shapes, shapes.strides[1] * load::<S, S::i32s>(self.simd, layers, at)),
            _ => (shapes, S::i32s::splat(self.simd, 0)),
        }
    }

    #[inline(always)]
    fn axis<const PLAIN: bool>(&self, shapes: &Shapes<'a, S>, axis: usize) -> Axis<S> {
        let offset = if PLAIN { 0 } else { self.offset[axis] };
        Axis { simd: self.simd, lengths: shapes.size[axis], wrap: self.wrap[axis], offset }
    }

    #[inline(always)]
    fn footprints<const PLAIN: bool>(&self, first: Shapes<'a, S>, at: usize) -> Footprints<'a, S> {
        let (simd, [s, t], (shapes, starts)) =
            (self.simd, self.pass.coordinates, self.shapes::<PLAIN>(first, at));
        let (s, t, is_cube) = (load(simd, s, at), load(simd, t, at), !PLAIN && self.is_cube);
        let (across, up) = (self.axis::<PLAIN>(&shapes, 0), self.axis::<PLAIN>(&shapes, 1));
        let (x, y) = if is_cube {
            (across.linear_on_face(s), up.linear_on_face(t))
        } else {
            (across.linear(s), up.linear(t))
        };
        let (lower, upper) = (starts + y.first * shapes.strides[0], starts + y.second * shapes.strides[0]);
        let (left, right) = (x.first * self.texel_bytes, x.second * self.texel_bytes);
        let footprints = Footprints {
            sources: [shapes.source; 4],
            offsets: [lower + left, lower + right, upper + left, upper + right],
            weights: corner_weights::<S>(x.weight, y.weight),
            are_adjacent: across.wrap != Wrap::Repeat || !x.second.simd_eq(0).any_true(),
        };
        if is_cube {
            let at_seams = x.first.min(y.first).simd_lt(0) | x.second.max(y.second).simd_eq(shapes.size[0]);
            if at_seams.any_true() {
                return self.across_seams(footprints, shapes.indices, [x, y], at_seams.to_bitmask());
            }
        }
        footprints
    }

    #[inline(always)]
    fn across_seams(
        &self,
        footprints: Footprints<'a, S>,
        indices: S::i32s,
        [x, y]: [Span<S>; 2],
        invocations: u64,
    ) -> Footprints<'a, S> {
        let mut seams =
            Seams { indices: [[0; CHUNK]; 4], offsets: [[0; CHUNK]; 4], weights: [[0; CHUNK]; 2] };
        for corner in 0..4 {
            store::<S, _>(indices, &mut seams.indices[corner], 0);
            store::<S, _>(footprints.offsets[corner], &mut seams.offsets[corner], 0);
            store::<S, _>(footprints.weights[corner / 2], &mut seams.weights[corner / 2], 0);
        }
        seams.cross(self.images, self.texel_bytes, [x.first.as_slice(), y.first.as_slice()], invocations);
        let mut crossed = Footprints { are_adjacent: false, ..footprints };
        for corner in 0..4 {
            crossed.sources[corner] = Source::Each(self.images, load(self.simd, &seams.indices[corner], 0));
            crossed.offsets[corner] = load(self.simd, &seams.offsets[corner], 0);
            crossed.weights[corner / 2] = load(self.simd, &seams.weights[corner / 2], 0);
        }
        crossed
    }

    #[inline(always)]
    fn blend_bytes(&self, footprints: &Footprints<'a, S>, texels: &mut Texels<'_>, at: usize) {
        let (lower, upper) = (self.pairs(footprints, 0), self.pairs(footprints, 2));
        let [lower_weights, upper_weights] = footprints.weights;
        self.put_bytes(
            texels,
            at,
            #[inline(always)]
            |start| {
                let (lower, upper) = if start < 16 { (lower[0], upper[0]) } else { (lower[1], upper[1]) };
                let sums = dot_of_halves::<S>((lower >> (start % 16)) & 0xFF_00FF, lower_weights)
                    + dot_of_halves::<S>((upper >> (start % 16)) & 0xFF_00FF, upper_weights);
                sums.to_float::<S::f32s>() * (1.0 / (255 * ONE) as f32)
            },
        );
    }

    /// The left texels of one row of the footprints, paired with the right ones.
    #[inline(always)]
    fn pairs(&self, footprints: &Footprints<'a, S>, left: usize) -> [S::i32s; 2] {
        let (simd, Footprints { sources, offsets, are_adjacent, .. }) = (self.simd, footprints);
        if *are_adjacent && let Some(pairs) = sources[left].neighbours(simd, offsets[left], self.texel_bytes)
        {
            return pairs;
        }
        paired::<S>(
            sources[left].words(simd, offsets[left]),
            sources[left + 1].words(simd, offsets[left + 1]),
        )
    }

    /// Stores each channel, which `values` makes from the first bit of its byte.
    #[inline(always)]
    fn put_bytes(
        &self,
        [red, green, blue, alpha]: &mut Texels<'_>,
        at: usize,
        values: impl Fn(u32) -> S::f32s,
    ) {
        macro_rules! put {
            ($($index:literal $texels:ident)*) => {$(
                match self.fields[$index] {
                    // The usual order has constant shifts.
                    Some(Field { start, .. }) if start == 8 * $index => store::<S, _>(values(8 * $index), $texels, at),
                    Some(Field { start, .. }) => store::<S, _>(values(start.into()), $texels, at),
                    None => {}
                }
            )*};
        }
        put!(0 red 1 green 2 blue 3 alpha);
    }

    #[inline(always)]
    fn blend_any(&self, footprints: &Footprints<'a, S>, texels: &mut Texels<'_>, at: usize) {
        let (simd, [lower, upper], compare) = (self.simd, footprints.weights, self.pass.view.state.compare);
        let weights = [lower & 0xFFFF, lower >> 16, upper & 0xFFFF, upper >> 16];
        let (mut words, mut word) = (weights, None);
        for (field, texels) in self.fields.into_iter().zip(texels) {
            let Some(field) = field else { continue };
            if word.replace(field.word()) != word {
                for (corner, words) in words.iter_mut().enumerate() {
                    *words =
                        footprints.sources[corner].words(simd, footprints.offsets[corner] + field.word());
                }
            }
            let mut sums = S::f32s::splat(simd, 0.0);
            for (words, weights) in words.into_iter().zip(weights) {
                let mut values = channel(simd, field, words);
                if let Some(compare) = compare {
                    values = self.compared(compare, field, normalised::<S>(field, values), at);
                }
                // An infinite texel that has no weight must not make a NaN.
                let parts = values * (weights.to_float::<S::f32s>() * (1.0 / ONE as f32));
                sums = weights.simd_eq(0).select(sums, sums + parts);
            }
            store::<S, _>(if compare.is_some() { sums } else { normalised::<S>(field, sums) }, texels, at);
        }
    }

    /// 1 where the reference compares so with the depth, and otherwise 0.
    #[inline(always)]
    fn compared(&self, compare: Compare, field: Field, depths: S::f32s, at: usize) -> S::f32s {
        let (zero, one) = (S::f32s::splat(self.simd, 0.0), S::f32s::splat(self.simd, 1.0));
        let mut references =
            if let Some(row) = self.pass.lookup.reference { load(self.simd, row, at) } else { zero };
        if field.number == Number::Unorm {
            references = references.simd_gt(zero).select(references, zero).min(one);
        }
        match compare {
            Compare::Never => zero,
            Compare::Less => references.simd_lt(depths).select(one, zero),
            Compare::Equal => references.simd_eq(depths).select(one, zero),
            Compare::LessEqual => references.simd_le(depths).select(one, zero),
            Compare::Greater => references.simd_gt(depths).select(one, zero),
            Compare::NotEqual => references.simd_eq(depths).select(zero, one),
            Compare::GreaterEqual => references.simd_ge(depths).select(one, zero),
            Compare::Always => one,
        }
    }
}

/// A vector of footprints on a cube, laid out to be changed one by one.
struct Seams {
    indices: [[i32; CHUNK]; 4],
    offsets: [[i32; CHUNK]; 4],
    weights: [[i32; CHUNK]; 2],
}

impl Seams {
    /// Moves these invocations' texels that are past an edge onto the next face. One that is past a corner is the mean of
    /// the three that meet there, which are the rest of its footprint, and so it gives them its weight.
    #[inline(never)]
    fn cross(&mut self, images: &[Image<'_>], texel_bytes: i32, [xs, ys]: [&[i32]; 2], mut invocations: u64) {
        while invocations != 0 {
            let i = invocations.trailing_zeros() as usize;
            invocations &= invocations - 1;
            let index = self.indices[0][i] as usize;
            let (side, face) = (images[index].size[0] as i32, index % 6);
            for corner in 0..4 {
                let place = [xs[i] + corner as i32 % 2, ys[i] + corner as i32 / 2];
                let Some(([x, y], next)) = across_edge(side, face, place) else {
                    let weight = self.weights[corner / 2][i] >> (corner % 2 * 16) & 0xFFFF;
                    let mut changes = [weight / 3; 4];
                    (changes[corner], changes[3 - corner]) = (-weight, weight - weight / 3 * 2);
                    self.weights[0][i] += changes[0] + (changes[1] << 16);
                    self.weights[1][i] += changes[2] + (changes[3] << 16);
                    self.offsets[corner][i] = 0;
                    continue;
                };
                let index = index - face + next;
                self.indices[corner][i] = index as i32;
                self.offsets[corner][i] = y * images[index].strides[0] as i32 + x * texel_bytes;
            }
        }
    }
}

/// The same rows, with lengths that the optimiser can see.
#[inline(always)]
fn rows<'a>([red, green, blue, alpha]: &'a mut Texels<'_>, count: usize) -> Texels<'a> {
    [&mut red[..count], &mut green[..count], &mut blue[..count], &mut alpha[..count]]
}

#[inline(always)]
fn load<S: Simd, V: SimdBase<S>>(simd: S, row: &[V::Element], at: usize) -> V {
    V::from_slice(simd, &row[at..at + V::LEN])
}

#[inline(always)]
fn store<S: Simd, V: SimdBase<S>>(values: V, row: &mut [V::Element], at: usize) {
    values.store_slice(&mut row[at..at + V::LEN]);
}
