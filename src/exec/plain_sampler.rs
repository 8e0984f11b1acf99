//! Sampling by section 3.8 of OpenGL ES 3.0, an invocation at a time. It does all that GL can ask, with texels that are
//! stored in any way.

use super::cube::{across_seams, onto_face};
use super::form::{Form, Layers};
use super::math::clamp;
use super::sampler_state::{Blend, SamplerState};
use super::{Fetch, Lookup};
use std::array::from_fn;

/// The levels of a texture, of which there is at least one.
pub(super) trait Texels {
    fn level_count(&self) -> usize;

    /// A level's width, height, and slices, layers or faces.
    fn level_size(&self, level: usize) -> [u32; 3];

    /// The channels at a place within a level. Integers are bits.
    fn texel(&self, level: usize, place: [u32; 3]) -> [f32; 4];

    /// The level that a shader names, if there is one.
    fn level(&self, number: i32) -> Option<usize> {
        usize::try_from(number).ok().filter(|&level| level < self.level_count())
    }
}

pub(super) fn sample(
    texels: &impl Texels,
    state: SamplerState,
    lookup: &Lookup<'_>,
    results: [&mut [f32]; 4],
) {
    let form = Form::of(lookup.target);
    let needs_detail =
        state.minify != state.magnify || (state.between_levels.is_some() && texels.level_count() > 1);
    for_each_invocation(results, |invocation| {
        let mut coordinates = lookup.coordinates.map(|values| values[invocation]);
        if form.layers == Layers::Faces {
            let (face, [s, t, major]) = onto_face(coordinates, coordinates);
            coordinates = [s * (0.5 / major) + 0.5, t * (0.5 / major) + 0.5, face as f32];
        }
        let reference = lookup.reference.map_or(0.0, |values| clamp(values[invocation], 0.0, 1.0));
        let detail =
            if needs_detail { lookup.level_of_detail(invocation, texels.level_size(0)) } else { 0.0 };
        Sample { texels, state, form, coordinates, offset: lookup.offset, reference }.at_detail(detail)
    });
}

/// What [`sample`] costs for a batch.
pub(super) fn cost(state: SamplerState, form: Form) -> u32 {
    let is_linear = state.minify == Blend::Linear || state.magnify == Blend::Linear;
    let texels = if is_linear { 1 << form.axes() } else { 1 };
    let (finding_levels, levels) = match state.between_levels {
        None => (0, 1),
        Some(Blend::Nearest) => (64, 1),
        Some(Blend::Linear) => (64, 2),
    };
    let each_texel = if form.layers == Layers::Faces { 40 } else { 16 };
    finding_levels + levels * (44 + each_texel * texels)
}

pub(super) fn fetch(texels: &impl Texels, fetch: &Fetch<'_>, results: [&mut [f32]; 4]) {
    for_each_invocation(results, |invocation| {
        // A negative number becomes too large.
        let place = fetch.coordinates.map(|values| values[invocation].cast_unsigned());
        let holds_place =
            |&level: &usize| place.iter().zip(texels.level_size(level)).all(|(&at, side)| at < side);
        let level = texels.level(fetch.levels[invocation]).filter(holds_place);
        level.map_or([0.0; 4], |level| texels.texel(level, place))
    });
}

fn for_each_invocation(mut results: [&mut [f32]; 4], texel: impl Fn(usize) -> [f32; 4]) {
    for invocation in 0..results[0].len() {
        for (result, channel) in results.iter_mut().zip(texel(invocation)) {
            result[invocation] = channel;
        }
    }
}

/// One invocation's lookup.
struct Sample<'a, T> {
    texels: &'a T,
    state: SamplerState,
    form: Form,
    /// For a cube, s and t on a face, and that face.
    coordinates: [f32; 3],
    offset: [i8; 3],
    reference: f32,
}

impl<T: Texels> Sample<'_, T> {
    fn at_detail(&self, detail: f32) -> [f32; 4] {
        let SamplerState { magnify, minify, between_levels, .. } = self.state;
        let level = clamp(detail, 0.0, (self.texels.level_count() - 1) as f32);
        match between_levels {
            _ if detail <= 0.0 || detail.is_nan() => self.in_level(0, magnify),
            None => self.in_level(0, minify),
            Some(Blend::Nearest) => self.in_level((level - 0.5).ceil() as usize, minify),
            Some(Blend::Linear) => mix(level.fract(), |upper| self.in_level(level as usize + upper, minify)),
        }
    }

    fn in_level(&self, level: usize, blend: Blend) -> [f32; 4] {
        let size = self.texels.level_size(level);
        // Along each axis, the first texel to read and the weight of the next.
        let [(x, across), (y, up), (z, through)] = from_fn(|axis| {
            let (coordinate, side) = (self.coordinates[axis], size[axis] as f32);
            if axis >= self.form.axes() {
                return (clamp(coordinate + 0.5, 0.0, side - 1.0) as i64, 0.0);
            }
            let position = match (self.form.layers, blend) {
                (Layers::Faces, Blend::Nearest) => clamp(coordinate * side, 0.0, side - 1.0),
                (Layers::Faces, Blend::Linear) => clamp(coordinate, 0.0, 1.0) * side - 0.5,
                (_, Blend::Nearest) => coordinate * side,
                (_, Blend::Linear) => coordinate * side - 0.5,
            };
            let weight = if blend == Blend::Linear { position - position.floor() } else { 0.0 };
            (i64::from(position.floor() as i32) + i64::from(self.offset[axis]), weight)
        });
        let texel = |i: usize, j: usize, k: usize| {
            self.wrapped(level, size, [x + i as i64, y + j as i64, z + k as i64])
        };
        mix(through, |k| mix(up, |j| mix(across, |i| texel(i, j, k))))
    }

    #[inline]
    fn wrapped(&self, level: usize, size: [u32; 3], indices @ [x, y, z]: [i64; 3]) -> [f32; 4] {
        if self.form.layers != Layers::Faces {
            return self
                .compared(level, from_fn(|axis| self.state.wraps[axis].texel(indices[axis], size[axis])));
        }
        let texels = across_seams(size[0], z as u32, [x, y]).map(|place| self.compared(level, place));
        let count = texels.len();
        let sum = texels.reduce(|a, b| from_fn(|channel| a[channel] + b[channel])).expect("there is a texel");
        if count == 1 { sum } else { sum.map(|channel| channel / count as f32) }
    }

    #[inline]
    fn compared(&self, level: usize, place: [u32; 3]) -> [f32; 4] {
        let texel = self.texels.texel(level, place);
        self.state
            .compare
            .map_or(texel, |compare| [compare.holds(self.reference, texel[0]).into(), 0.0, 0.0, 1.0])
    }
}

/// Value 0, moved by `weight` towards value 1. With no weight that one is not read, and so integers keep their bits.
#[inline(always)]
fn mix(weight: f32, value: impl Fn(usize) -> [f32; 4]) -> [f32; 4] {
    let first = value(0);
    if weight > 0.0 {
        let second = value(1);
        return from_fn(|channel| first[channel] + (second[channel] - first[channel]) * weight);
    }
    first
}
