//! A lookup's level of detail: lambda, in section 3.7.7 of OpenGL ES 2.0.

use super::cube::onto_face;
use super::form::{Form, Layers};
use super::wide::{BATCH_SIZE, CHUNK, keep_chunks_apart};
use super::{Lookup, math};
use fearless_simd::{dispatch, prelude::*};
use std::ops::Range;

/// Where a [`Lookup`]'s level of detail comes from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Detail<'a> {
    /// From the differences within each quad of four invocations, plus each invocation's bias, if given.
    Quads(Option<&'a [f32]>),
    /// It is given for each invocation.
    Level(&'a [f32]),
    /// From each invocation's derivatives of s, t and r, first in x and then in y.
    Gradients([[&'a [f32]; 3]; 2]),
}

/// Does `$work` with a `$scale` of its own for each way to measure, so that its loops have no branches.
macro_rules! with_scale {
    ($lookup:ident, $size:ident, |$scale:ident| $work:expr) => {
        match Form::of($lookup.target) {
            Form { is_volume: true, .. } => {
                let $scale = Scale::<3, false>::new($size);
                $work
            }
            Form { layers: Layers::Faces, .. } => {
                let $scale = Scale::<2, true>::new($size);
                $work
            }
            Form { layers: Layers::One | Layers::Slices, .. } => {
                let $scale = Scale::<2, false>::new($size);
                $work
            }
        }
    };
}

const QUADS: usize = BATCH_SIZE / 4;

impl Lookup<'_> {
    /// An invocation's level of detail, for a texture whose base level has this width, height and depth. At 0 or less,
    /// or NaN, the texture is magnified. [`levels_of_detail`](Lookup::levels_of_detail) is many times quicker.
    ///
    /// # Panics
    /// If the lookup has no such invocation.
    pub fn level_of_detail(&self, invocation: usize, size: [u32; 3]) -> f32 {
        match self.detail {
            Detail::Quads(bias) => {
                let quad =
                    self.coordinates.map(|values| [0, 1, 2].map(|corner| values[invocation & !3 | corner]));
                let area = with_scale!(self, size, |scale| scale.of_quad(quad));
                level(area) + bias.map_or(0.0, |bias| bias[invocation])
            }
            Detail::Level(levels) => levels[invocation],
            Detail::Gradients(gradients) => {
                let at = |rows: [&[f32]; 3]| rows.map(|values| values[invocation]);
                let (place, gradients) = (at(self.coordinates), gradients.map(at));
                level(with_scale!(self, size, |scale| scale.of_gradients(place, gradients)))
            }
        }
    }

    /// Every invocation's [`level_of_detail`](Lookup::level_of_detail), or as many as `levels` has room for.
    pub fn levels_of_detail(&self, size: [u32; 3], levels: &mut [f32]) {
        let count = self.shortest_row().min(levels.len());
        let (whole, rest) = levels[..count].split_at_mut(count - count % CHUNK);
        for (invocation, level) in (whole.len()..).zip(rest) {
            *level = self.level_of_detail(invocation, size);
        }
        match self.detail {
            Detail::Level(given) => whole.copy_from_slice(&given[..whole.len()]),
            Detail::Quads(bias) => {
                for (first, levels) in (0..).step_by(BATCH_SIZE).zip(whole.chunks_mut(BATCH_SIZE)) {
                    let areas = self.areas_of_quads(size, first..first + levels.len());
                    self.vectors.run(
                        #[inline(always)]
                        || spread_levels(areas, bias.map_or(&[], |bias| &bias[first..]), levels),
                    );
                }
            }
            Detail::Gradients(gradients) => self.vectors.run(
                #[inline(always)]
                || with_scale!(self, size, |scale| scale.levels(self.coordinates, gradients, whole)),
            ),
        }
    }

    /// Whether it is quick to tell that no level of detail is above 0, in a lookup of whole chunks and at most a batch.
    pub(super) fn is_magnified(&self, size: [u32; 3]) -> bool {
        match self.detail {
            Detail::Quads(None) => dispatch!(self.vectors.level, simd => {
                let invocations = 0..self.coordinates[0].len();
                all_at_most(simd, &with_scale!(self, size, |scale| scale.of_quads(simd, self.coordinates, invocations)), 1.0)
            }),
            Detail::Level(levels) => dispatch!(self.vectors.level, simd => all_at_most(simd, levels, 0.0)),
            Detail::Quads(Some(_)) | Detail::Gradients(_) => false,
        }
    }

    fn areas_of_quads(&self, size: [u32; 3], invocations: Range<usize>) -> [f32; QUADS] {
        dispatch!(self.vectors.level, simd => with_scale!(self, size, |scale| scale.of_quads(simd, self.coordinates, invocations)))
    }
}

/// NaN counts as less than `most`.
#[inline(always)]
fn all_at_most<S: Simd>(simd: S, values: &[f32], most: f32) -> bool {
    let mut is_above = S::mask32s::splat(simd, false);
    for vector in values.chunks_exact(S::f32s::LEN) {
        is_above |= S::f32s::from_slice(simd, vector).simd_gt(most);
    }
    !is_above.any_true()
}

/// The first, the second and the third value of each quad.
#[inline(always)]
fn corners<S: Simd>(simd: S, values: &[f32]) -> [[f32; QUADS]; 3] {
    let (length, mut corners) = (S::f32s::LEN, [[0.0; QUADS]; 3]);
    let last = values.len() - length;
    for quad in (0..QUADS / length).map(|vector| vector * length) {
        let mut vectors = [S::f32s::splat(simd, 0.0); 4];
        for (index, vector) in vectors.iter_mut().enumerate() {
            *vector = S::f32s::from_slice(simd, &values[last.min(4 * quad + index * length)..][..length]);
        }
        let [a, b, c, d] = vectors;
        let ((lefts, rights), (more_lefts, more_rights)) = (a.deinterleave(b), c.deinterleave(d));
        lefts.unzip_low(more_lefts).store_slice(&mut corners[0][quad..][..length]);
        rights.unzip_low(more_rights).store_slice(&mut corners[1][quad..][..length]);
        lefts.unzip_high(more_lefts).store_slice(&mut corners[2][quad..][..length]);
    }
    corners
}

/// Gives each invocation its quad's level, plus any bias.
#[inline(always)]
fn spread_levels(mut areas: [f32; QUADS], biases: &[f32], levels: &mut [f32]) {
    for area in &mut areas {
        *area = level(*area);
    }
    for (quad, &level) in levels.as_chunks_mut().0.iter_mut().zip(&areas) {
        *quad = [level; 4];
    }
    for (level, bias) in levels.iter_mut().zip(biases) {
        *level += bias;
    }
}

/// The level of detail, from what a [`Scale`] measures.
#[inline(always)]
fn level(area: f32) -> f32 {
    0.5 * math::log2(area)
}

/// Measures a fragment's *area*: the square of the longer of its two sides, in texels of a base level of this size.
#[derive(Clone, Copy)]
struct Scale<const AXES: usize, const CUBE: bool>([f32; 3]);

impl<const AXES: usize, const CUBE: bool> Scale<AXES, CUBE> {
    #[inline(always)]
    fn new([width, height, depth]: [u32; 3]) -> Self {
        Scale([width as f32, height as f32, depth as f32])
    }

    /// Of each quad among these invocations, which are whole chunks and at most a batch. Any more repeat earlier ones.
    #[inline(always)]
    fn of_quads<S: Simd>(self, simd: S, [s, t, r]: [&[f32]; 3], invocations: Range<usize>) -> [f32; QUADS] {
        let (s, t) = (corners(simd, &s[invocations.clone()]), corners(simd, &t[invocations.clone()]));
        let (r, mut areas) =
            (if AXES == 3 || CUBE { corners(simd, &r[invocations]) } else { s }, [0.0; QUADS]);
        for (i, area) in areas.iter_mut().enumerate() {
            *area = self.of_quad([
                [s[0][i], s[1][i], s[2][i]],
                [t[0][i], t[1][i], t[2][i]],
                [r[0][i], r[1][i], r[2][i]],
            ]);
        }
        areas
    }

    /// From each coordinate at the lower left, the lower right and the upper left.
    #[inline(always)]
    fn of_quad(self, [s, t, r]: [[f32; 3]; 3]) -> f32 {
        let gradients = [[s[1] - s[0], t[1] - t[0], r[1] - r[0]], [s[2] - s[0], t[2] - t[0], r[2] - r[0]]];
        self.of_gradients([s[0], t[0], r[0]], gradients)
    }

    #[inline(always)]
    fn levels(self, [s, t, r]: [&[f32]; 3], [across, up]: [[&[f32]; 3]; 2], levels: &mut [f32]) {
        let ([sx, tx, rx], [sy, ty, ry]) = (across, up);
        for (chunk, levels) in levels.as_chunks_mut::<CHUNK>().0.iter_mut().enumerate() {
            macro_rules! take_chunks {
                ($($row:ident)*) => { $(let $row = $row.as_chunks::<CHUNK>().0[chunk];)* };
            }
            take_chunks!(s t r sx tx rx sy ty ry);
            for i in 0..CHUNK {
                levels[i] = level(
                    self.of_gradients([s[i], t[i], r[i]], [[sx[i], tx[i], rx[i]], [sy[i], ty[i], ry[i]]]),
                );
            }
            keep_chunks_apart();
        }
    }

    #[inline(always)]
    fn of_gradients(self, place: [f32; 3], [across, up]: [[f32; 3]; 2]) -> f32 {
        self.of_side(place, across).max(self.of_side(place, up))
    }

    #[inline(always)]
    fn of_side(self, place: [f32; 3], gradient @ [mut ds, mut dt, dr]: [f32; 3]) -> f32 {
        if CUBE {
            let ((_, [s, t, major]), (_, change)) = (onto_face(place, place), onto_face(place, gradient));
            let scale = 0.5 / (major * major);
            (ds, dt) =
                ((change[0] * major - s * change[2]) * scale, (change[1] * major - t * change[2]) * scale);
        }
        let [du, dv, dw] = [ds * self.0[0], dt * self.0[1], dr * self.0[2]];
        if AXES == 3 { du * du + dv * dv + dw * dw } else { du * du + dv * dv }
    }
}
