//! Sampling by section 3.8 of OpenGL ES 3.0, an invocation at a time and in floats: what the quick sampler must agree with.

use crate::exec::cube::onto_face;
use crate::exec::form::{Form, Layers};
use crate::exec::math::clamp;
use crate::exec::sampler_state::Blend;
use crate::exec::{Compare, Fetch, Format, Lookup, SamplerState, Wrap};
use std::array::from_fn;

/// Each level's size, with six layers for a cube, and its texels with nothing between them.
pub(super) struct PlainTexture {
    pub format: Format,
    pub levels: Vec<([u32; 3], Vec<u8>)>,
}

impl PlainTexture {
    pub fn sample(&self, state: SamplerState, lookup: &Lookup<'_>, invocation: usize) -> [f32; 4] {
        let (form, mut coordinates) =
            (Form::of(lookup.target), lookup.coordinates.map(|values| values[invocation]));
        if form.layers == Layers::Faces {
            let (face, [s, t, major]) = onto_face(coordinates, coordinates);
            coordinates = [s * (0.5 / major) + 0.5, t * (0.5 / major) + 0.5, face as f32];
        }
        let reference = lookup.reference.map_or(0.0, |values| values[invocation]);
        let reference = if self.format == Format::Depth32f { reference } else { clamp(reference, 0.0, 1.0) };
        let detail =
            clamp(lookup.level_of_detail(invocation, self.levels[0].0), state.min_lod, state.max_lod);
        Sample { texture: self, state, form, coordinates, offset: lookup.offset, reference }.at_detail(detail)
    }

    pub fn fetch(&self, fetch: &Fetch<'_>, invocation: usize) -> [f32; 4] {
        // A negative number becomes too large.
        let (place, level) =
            (fetch.coordinates.map(|values| values[invocation] as u32), fetch.levels[invocation] as usize);
        let holds_place = |(size, _): &([u32; 3], _)| place.iter().zip(size).all(|(at, side)| at < side);
        if self.levels.get(level).is_some_and(holds_place) { self.texel(level, place) } else { [0.0; 4] }
    }

    fn texel(&self, level: usize, [x, y, z]: [u32; 3]) -> [f32; 4] {
        let ([width, height, _], bytes) = &self.levels[level];
        self.format.decode(&bytes[((z * height + y) * width + x) as usize * self.format.texel_bytes()..])
    }
}

/// One invocation's lookup.
struct Sample<'a> {
    texture: &'a PlainTexture,
    state: SamplerState,
    form: Form,
    /// For a cube, s and t on a face, and that face.
    coordinates: [f32; 3],
    offset: [i8; 3],
    reference: f32,
}

impl Sample<'_> {
    fn at_detail(&self, detail: f32) -> [f32; 4] {
        let ((minify, between_levels), (magnify, _)) =
            (self.state.minify.blends(), self.state.magnify.blends());
        let level = clamp(detail, 0.0, (self.texture.levels.len() - 1) as f32);
        match between_levels {
            _ if detail <= 0.0 => self.in_level(0, magnify),
            None => self.in_level(0, minify),
            Some(Blend::Nearest) => self.in_level((level - 0.5).ceil() as usize, minify),
            Some(Blend::Linear) => mix(level.fract(), |upper| self.in_level(level as usize + upper, minify)),
        }
    }

    fn in_level(&self, level: usize, blend: Blend) -> [f32; 4] {
        let size = self.texture.levels[level].0;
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

    fn wrapped(&self, level: usize, size: [u32; 3], indices @ [x, y, z]: [i64; 3]) -> [f32; 4] {
        if self.form.layers != Layers::Faces {
            return self
                .compared(level, from_fn(|axis| wrap(self.state.wrap[axis], indices[axis], size[axis])));
        }
        let texels = across_seams(size[0], z as u32, [x, y]).map(|place| self.compared(level, place));
        let count = texels.len();
        let sum = texels.reduce(|a, b| from_fn(|channel| a[channel] + b[channel])).expect("there is a texel");
        if count == 1 { sum } else { sum.map(|channel| channel / count as f32) }
    }

    fn compared(&self, level: usize, place: [u32; 3]) -> [f32; 4] {
        let texel = self.texture.texel(level, place);
        self.state
            .compare
            .map_or(texel, |compare| [holds(compare, self.reference, texel[0]).into(), 0.0, 0.0, 1.0])
    }
}

/// Value 0, moved by `weight` towards value 1. With no weight that one is not read, and so integers keep their bits.
fn mix(weight: f32, value: impl Fn(usize) -> [f32; 4]) -> [f32; 4] {
    let first = value(0);
    if weight > 0.0 {
        let second = value(1);
        return from_fn(|channel| first[channel] + (second[channel] - first[channel]) * weight);
    }
    first
}

fn wrap(mode: Wrap, index: i64, length: u32) -> u32 {
    let length = i64::from(length);
    let inside = match mode {
        Wrap::Repeat => index.rem_euclid(length),
        Wrap::Clamp => index.clamp(0, length - 1),
        Wrap::Mirror => index.rem_euclid(2 * length).min((-1 - index).rem_euclid(2 * length)),
    };
    inside as u32
}

fn holds(compare: Compare, reference: f32, depth: f32) -> bool {
    match compare {
        Compare::Never => false,
        Compare::Less => reference < depth,
        Compare::Equal => reference == depth,
        Compare::LessEqual => reference <= depth,
        Compare::Greater => reference > depth,
        Compare::NotEqual => reference != depth,
        Compare::GreaterEqual => reference >= depth,
        Compare::Always => true,
    }
}

/// The column, row and face of the texels that make the one at a column and row of a face, each of which may be one
/// past an edge. That is the texel itself, or one of the next face, or at a corner the three that meet there.
fn across_seams(side: u32, face: u32, [x, y]: [i64; 2]) -> impl ExactSizeIterator<Item = [u32; 3]> {
    let [inner_x, inner_y] = [x, y].map(|index| index.clamp(0, i64::from(side) - 1));
    let count = if x == inner_x || y == inner_y { 1 } else { 3 };
    let places = if count == 1 { [[x, y]; 3] } else { [[inner_x, y], [x, inner_y], [inner_x, inner_y]] };
    places.into_iter().take(count).map(move |place| {
        let is_inside = place == [inner_x, inner_y];
        if is_inside { [inner_x as u32, inner_y as u32, face] } else { on_next_face(side, face, place) }
    })
}

fn on_next_face(side: u32, face: u32, place: [i64; 2]) -> [u32; 3] {
    let mut outward = [0.0; 3];
    outward[face as usize / 2] = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
    // In half texels from the cube's centre, every position is a whole number.
    let [s, t] = place.map(|index| 2.0 * index as f32 + 1.0 - side as f32);
    let direction = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
        .map(|axis| onto_face(outward, axis).1.iter().zip([s, t, side as f32]).map(|(a, b)| a * b).sum());
    let (face, [s, t, _]) = onto_face(direction, direction);
    let [column, row] = [s, t].map(|position| ((position + side as f32) as u32 / 2).min(side - 1));
    [column, row, face]
}
