//! Sampling by section 3.8 of OpenGL ES 3.0, a batch at a time.
//!
//! This file chooses each invocation's faces, levels and slices. Filtering within them is one [`Pass`] for each.

mod blend;
mod bytes;
mod decode;
mod locate;
mod pass;
mod places;
mod plain;
mod read;

use super::cube::onto_face;
use super::form::Layers;
use super::format::absent_channel;
use super::math::{clamp, to_whole};
use super::sampler_state::Blend;
use super::wide::{BATCH_SIZE, CHUNK, Row};
use super::{Detail, Fetch, Lookup, TextureView};
use fearless_simd::prelude::*;
use pass::Pass;
use std::array::from_fn;

/// Red, green, blue and alpha, for each invocation.
type Texels<'a> = [&'a mut [f32]; 4];

/// A level, or an image, for the whole batch or for each invocation.
#[derive(Clone, Copy)]
enum Choice<'a> {
    All(usize),
    Each(&'a [i32]),
}

impl TextureView<'_> {
    /// Answers a lookup that suits this texture.
    #[inline]
    pub(super) fn filter(&self, lookup: &Lookup<'_>, texels: &mut Texels<'_>) {
        let count = texels[0].len();
        let is_batch = (1..=BATCH_SIZE).contains(&count) && count.is_multiple_of(CHUNK);
        if is_batch && texels.iter().all(|it| it.len() == count) && lookup.has_length(count) {
            Batch { view: self, lookup, count }.sample(texels);
        } else {
            self.filter_copies(lookup, texels);
        }
    }

    /// For rows of any other length. Whatever they lack is zero.
    #[inline(never)]
    fn filter_copies(&self, lookup: &Lookup<'_>, texels: &mut Texels<'_>) {
        in_chunks(texels, |first, texels| {
            let copy = |values: &[f32]| padded(values, first);
            let (coordinates, reference) = (lookup.coordinates.map(copy), lookup.reference.map(copy));
            let (one, six);
            let detail = match lookup.detail {
                Detail::Quads(None) => Detail::Quads(None),
                Detail::Quads(Some(values)) | Detail::Level(values) => {
                    one = copy(values);
                    let is_level = matches!(lookup.detail, Detail::Level(_));
                    if is_level { Detail::Level(&one) } else { Detail::Quads(Some(&one)) }
                }
                Detail::Gradients(gradients) => {
                    six = gradients.map(|axes| axes.map(copy));
                    Detail::Gradients(from_fn(|side| from_fn(|axis| &six[side][axis][..])))
                }
            };
            let (coordinates, reference) =
                (from_fn(|axis| &coordinates[axis][..]), reference.as_ref().map(|it| &it[..]));
            let lookup = &Lookup { coordinates, reference, detail, ..*lookup };
            Batch { view: self, lookup, count: CHUNK }.sample(texels);
        });
    }

    /// Answers fetches that suit this texture.
    pub(super) fn fetch_texels(&self, fetch: &Fetch<'_>, texels: &mut Texels<'_>) {
        let ([x, y, z], count) = (fetch.coordinates, texels[0].len());
        let (rows, is_whole) = ([x, y, z, fetch.levels], count <= BATCH_SIZE && count.is_multiple_of(CHUNK));
        if is_whole && texels.iter().all(|it| it.len() == count) && rows.iter().all(|it| it.len() == count) {
            return pass::fetch(self, fetch, rows, texels);
        }
        in_chunks(texels, |first, texels| {
            let rows = rows.map(|values| padded(values, first));
            pass::fetch(self, fetch, from_fn(|row| &rows[row][..]), texels);
        });
    }
}

fn padded<T: Copy + Default>(values: &[T], first: usize) -> [T; CHUNK] {
    let mut chunk = [T::default(); CHUNK];
    super::copy_padded(&mut chunk, values.get(first..).unwrap_or_default());
    chunk
}

/// Fills rows of any lengths from whole chunks, each of which `answer` makes from the index of its first invocation.
fn in_chunks(texels: &mut Texels<'_>, answer: impl Fn(usize, &mut Texels<'_>)) {
    for first in (0..texels.iter().fold(0, |most, it| it.len().max(most))).step_by(CHUNK) {
        let mut chunks = [[0.0; CHUNK]; 4];
        answer(first, &mut chunks.each_mut().map(|chunk| &mut chunk[..]));
        for (channel, chunk) in texels.iter_mut().zip(chunks) {
            channel.iter_mut().skip(first).zip(chunk).for_each(|(to, from)| *to = from);
        }
    }
}

/// Compiles plain loops for a batch's vectors.
macro_rules! widened {
    ($batch:ident, $work:expr) => {
        $batch.lookup.vectors.run(
            #[inline(always)]
            || $work,
        )
    };
}

/// A lookup whose rows all have `count` invocations: whole chunks, and at most a batch.
#[derive(Clone, Copy)]
struct Batch<'a> {
    view: &'a TextureView<'a>,
    lookup: &'a Lookup<'a>,
    count: usize,
}

/// Where each invocation is in whichever level it reads: s and t, and for a cube the face.
#[derive(Clone, Copy)]
struct Points<'a> {
    coordinates: &'a [&'a [f32]; 2],
    faces: Option<&'a [i32]>,
}

impl Batch<'_> {
    #[inline(always)]
    fn sample(self, texels: &mut Texels<'_>) {
        let ([coordinates @ .., _], layout) = (&self.lookup.coordinates, self.view.layout);
        if self.view.form.layers == Layers::Faces {
            self.on_faces(texels);
        } else {
            self.at_detail(Points { coordinates, faces: None }, texels);
        }
        for channel in channels(self.lookup.channels & !self.view.stored_channels) {
            texels[channel].fill(absent_channel(channel, layout.texel_kind));
        }
    }

    #[inline(never)]
    fn on_faces(self, texels: &mut Texels<'_>) {
        let (count, [mut s, mut t], mut faces) = (self.count, [Row::ZERO; 2], Row([0; BATCH_SIZE]));
        let [x, y, z] = self.lookup.coordinates;
        widened!(self, {
            let results = faces.iter_mut().zip(s.iter_mut().zip(t.iter_mut()));
            for ((&x, (&y, &z)), (face, (s, t))) in x.iter().zip(y.iter().zip(z)).zip(results) {
                let (number, [across, up, major]) = onto_face([x, y, z], [x, y, z]);
                (*face, *s, *t) = (number as i32, across * (0.5 / major) + 0.5, up * (0.5 / major) + 0.5);
            }
        });
        self.at_detail(
            Points { coordinates: &[&s[..count], &t[..count]], faces: Some(&faces[..count]) },
            texels,
        );
    }

    #[inline(always)]
    fn at_detail(self, points: Points<'_>, texels: &mut Texels<'_>) {
        let view = self.view;
        if !view.needs_detail || (view.state.min_lod <= 0.0 && self.lookup.is_magnified(view.base_size())) {
            self.in_level(points, Choice::All(0), view.state.magnify.blends().0, texels);
        } else {
            self.minify(points, texels);
        }
    }

    #[inline(never)]
    fn minify(self, points: Points<'_>, texels: &mut Texels<'_>) {
        let (view, state, count) = (self.view, self.view.state, self.count);
        let ((within, between), magnify) = (state.minify.blends(), state.magnify.blends().0);
        let (mut details, mut weights, mut levels) = (Row::ZERO, Row::ZERO, Row([0; BATCH_SIZE]));
        let (details, weights, levels) = (&mut details[..count], &mut weights[..count], &mut levels[..count]);
        self.lookup.levels_of_detail(view.base_size(), details);
        let last = (view.filtered_levels() - 1) as f32;
        let (any_magnified, any_minified, any_between) = widened!(self, {
            let (mut any_magnified, mut any_minified, mut any_between) = (false, false, false);
            let (least, most, is_linear) = (state.min_lod, state.max_lod, between == Some(Blend::Linear));
            for (detail, (level, weight)) in details.iter_mut().zip(levels.iter_mut().zip(weights.iter_mut()))
            {
                let bounded = clamp(*detail, least, most);
                let exact = clamp(bounded, 0.0, last);
                let lower = if is_linear { exact.floor() } else { (exact - 0.5).ceil() };
                (*detail, *level, *weight) = (bounded, to_whole(lower) as i32, exact - lower);
                any_between |= exact > lower;
                any_minified |= bounded > 0.0;
                any_magnified |= bounded <= 0.0;
            }
            (any_magnified, any_minified, any_between)
        });
        if !any_minified {
            return self.in_level(points, Choice::All(0), magnify, texels);
        }
        self.in_level(points, self.choose(levels), within, texels);
        if between == Some(Blend::Linear) && any_between {
            let last = last as i32;
            widened!(self, levels.iter_mut().for_each(move |level| *level = last.min(*level + 1)));
            self.mix(texels, weights, &|texels| self.in_level(points, self.choose(levels), within, texels));
        }
        if any_magnified && magnify != within {
            self.merge(
                texels,
                details,
                &|texels| self.in_level(points, Choice::All(0), magnify, texels),
                #[inline(always)]
                |minified, magnified, detail| if detail > 0.0 { minified } else { magnified },
            );
        }
    }

    #[inline(always)]
    fn in_level(self, points: Points<'_>, levels: Choice<'_>, blend: Blend, texels: &mut Texels<'_>) {
        if self.view.form.layers == Layers::One {
            self.pass(points, levels, None).run(blend, texels);
        } else {
            self.in_layers(points, levels, blend, texels);
        }
    }

    #[inline(never)]
    fn in_layers(self, points: Points<'_>, levels: Choice<'_>, blend: Blend, texels: &mut Texels<'_>) {
        let (count, mut layers) = (self.count, Row([0; BATCH_SIZE]));
        let (r, layers) = (&self.lookup.coordinates[2][..count], &mut layers[..count]);
        if let Some(faces) = points.faces {
            match levels {
                Choice::All(level) => layers.fill(level as i32),
                Choice::Each(levels) => layers.copy_from_slice(levels),
            }
            widened!(self, layers.iter_mut().zip(faces).for_each(|(image, face)| *image = 6 * *image + face));
            self.pass(points, self.choose(layers), None).run(blend, texels);
        } else if self.view.form.is_volume {
            let (mut next, mut weights) = (Row([0; BATCH_SIZE]), Row::ZERO);
            let (next, weights) = (&mut next[..count], &mut weights[..count]);
            self.pass(points, levels, None).find_slices(blend, [layers, next], weights);
            self.pass(points, levels, Some(layers)).run(blend, texels);
            if blend == Blend::Linear {
                self.mix(texels, weights, &|texels| self.pass(points, levels, Some(next)).run(blend, texels));
            }
        } else {
            let last = (self.view.base_size()[2] - 1) as f32;
            widened!(self, {
                for (layer, r) in layers.iter_mut().zip(r) {
                    *layer = to_whole(clamp(r + 0.5, 0.0, last).floor()) as i32;
                }
            });
            self.pass(points, levels, Some(layers)).run(blend, texels);
        }
    }

    #[inline(always)]
    fn pass<'a>(&'a self, points: Points<'a>, images: Choice<'a>, layers: Option<&'a [i32]>) -> Pass<'a> {
        Pass { view: self.view, lookup: self.lookup, coordinates: points.coordinates, images, layers }
    }

    /// `All` if the invocations agree, since that has the quicker loops.
    fn choose(self, each: &[i32]) -> Choice<'_> {
        let first = each[0];
        let differences =
            widened!(self, each.iter().fold(0, |differences, other| differences | (other ^ first)));
        if differences == 0 { Choice::All(each[0] as usize) } else { Choice::Each(each) }
    }

    /// Moves the texels by their weights towards those that `other` gives. With no weight they keep their bits, so
    /// that no invocation's result depends on what its neighbours need.
    fn mix(self, texels: &mut Texels<'_>, weights: &[f32], other: &dyn Fn(&mut Texels<'_>)) {
        self.merge(
            texels,
            weights,
            other,
            #[inline(always)]
            |ours, theirs, weight| if weight > 0.0 { ours + (theirs - ours) * weight } else { ours },
        );
    }

    /// Replaces each texel by `combine` of it, the one that `other` gives, and its weight.
    #[inline(never)]
    fn merge(
        self,
        texels: &mut Texels<'_>,
        weights: &[f32],
        other: &dyn Fn(&mut Texels<'_>),
        combine: impl Fn(f32, f32, f32) -> f32,
    ) {
        let (count, mut rows) = (self.count, [Row::ZERO; 4]);
        other(&mut rows.each_mut().map(|row| &mut row[..count]));
        widened!(self, {
            for channel in channels(self.lookup.channels & self.view.stored_channels) {
                for (ours, (&theirs, &weight)) in
                    texels[channel].iter_mut().zip(rows[channel].iter().zip(weights))
                {
                    *ours = combine(*ours, theirs, weight);
                }
            }
        });
    }
}

/// The channels in a set, which has red in bit 0.
#[inline(always)]
fn channels(set: u8) -> impl Iterator<Item = usize> {
    (0..4).filter(move |channel| set >> channel & 1 != 0)
}

/// The first invocation of each vector in a row.
#[inline(always)]
fn vectors_in<S: Simd>(count: usize) -> impl Iterator<Item = usize> {
    (0..count.min(BATCH_SIZE) / S::f32s::LEN).map(|vector| vector * S::f32s::LEN)
}

#[inline(always)]
fn load<S: Simd, V: SimdBase<S>>(simd: S, row: &[V::Element], at: usize) -> V {
    V::from_slice(simd, &row[at..at + V::LEN])
}

#[inline(always)]
fn store<S: Simd, V: SimdBase<S>>(values: V, row: &mut [V::Element], at: usize) {
    values.store_slice(&mut row[at..at + V::LEN]);
}

/// The same rows, so that the optimiser can see that they have one length.
#[inline(always)]
fn of_one_length<'a>([red, green, blue, alpha]: &'a mut Texels<'_>) -> Texels<'a> {
    let count = red.len();
    [red, &mut green[..count], &mut blue[..count], &mut alpha[..count]]
}
