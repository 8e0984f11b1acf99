//! A lookup's level of detail: lambda, in section 3.7.7 of OpenGL ES 2.0.

use super::cube::onto_face;
use super::form::{Form, Layers};
use super::{Lookup, math};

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

/// Runs `$work`, widened, with a `$scale` of its own for each way to measure, so that its loops have no branches.
macro_rules! with_scale {
    ($lookup:ident, $size:ident, |$scale:ident| $work:expr) => {
        $lookup.vectors.run(
            #[inline(always)]
            || match Form::of($lookup.target) {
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
            },
        )
    };
}

impl Lookup<'_> {
    /// An invocation's level of detail, for a texture whose base level has this width, height and depth. At 0 or less,
    /// or NaN, the texture is magnified. [`levels_of_detail`](Lookup::levels_of_detail) is many times quicker.
    pub fn level_of_detail(&self, invocation: usize, size: [u32; 3]) -> f32 {
        match self.detail {
            Detail::Quads(bias) => {
                let quad = self.coordinates.map(|values| values.as_chunks().0[invocation / 4]);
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
        let count = self.shortest_row();
        if levels.len() < count {
            return (0..)
                .zip(levels)
                .for_each(|(invocation, level)| *level = self.level_of_detail(invocation, size));
        }
        let (levels, [s, t, r]) = (&mut levels[..count], self.coordinates);
        match self.detail {
            Detail::Level(given) => levels.copy_from_slice(&given[..count]),
            Detail::Quads(bias) => {
                let (quads, (s, t, r)) = (levels.as_chunks_mut::<4>().0, self.quads(count));
                with_scale!(self, size, |scale| {
                    for quad in 0..count / 4 {
                        quads[quad] = [level(scale.of_quad([s[quad], t[quad], r[quad]])); 4];
                    }
                    for (level, bias) in quads.as_flattened_mut().iter_mut().zip(bias.unwrap_or_default()) {
                        *level += bias;
                    }
                });
            }
            Detail::Gradients([[sx, tx, rx], [sy, ty, ry]]) => with_scale!(self, size, |scale| {
                let (s, t, r, levels) = (&s[..count], &t[..count], &r[..count], &mut levels[..count]);
                let (sx, tx, rx, sy, ty, ry) =
                    (&sx[..count], &tx[..count], &rx[..count], &sy[..count], &ty[..count], &ry[..count]);
                for i in 0..count {
                    let gradients = [[sx[i], tx[i], rx[i]], [sy[i], ty[i], ry[i]]];
                    levels[i] = level(scale.of_gradients([s[i], t[i], r[i]], gradients));
                }
            }),
        }
    }

    /// Whether it is quick to tell that no invocation's level of detail is above 0.
    pub(super) fn is_magnified(&self, size: [u32; 3]) -> bool {
        match self.detail {
            Detail::Quads(None) => with_scale!(self, size, |scale| {
                let (count, mut is_minified) = (self.coordinates[0].len(), false);
                let (s, t, r) = self.quads(count);
                for quad in 0..count / 4 {
                    is_minified |= scale.of_quad([s[quad], t[quad], r[quad]]) > 1.0;
                }
                !is_minified
            }),
            Detail::Level(levels) => self.vectors.run(
                #[inline(always)]
                || !levels.iter().fold(false, |is_minified, &level| is_minified | (level > 0.0)),
            ),
            Detail::Quads(Some(_)) | Detail::Gradients(_) => false,
        }
    }

    #[inline(always)]
    fn quads(&self, count: usize) -> (&[Quad], &[Quad], &[Quad]) {
        let [s, t, r] = self.coordinates;
        (&s.as_chunks().0[..count / 4], &t.as_chunks().0[..count / 4], &r.as_chunks().0[..count / 4])
    }
}

type Quad = [f32; 4];

#[inline(always)]
fn level(area: f32) -> f32 {
    0.5 * math::log2(area)
}

/// Measures the square of the longer of a fragment's two sides, in texels of a base level of this size.
#[derive(Clone, Copy)]
struct Scale<const AXES: usize, const CUBE: bool>([f32; 3]);

impl<const AXES: usize, const CUBE: bool> Scale<AXES, CUBE> {
    #[inline(always)]
    fn new([width, height, depth]: [u32; 3]) -> Self {
        Scale([width as f32, height as f32, depth as f32])
    }

    #[inline(always)]
    fn of_quad(self, [s, t, r]: [Quad; 3]) -> f32 {
        let gradients = [[s[1] - s[0], t[1] - t[0], r[1] - r[0]], [s[2] - s[0], t[2] - t[0], r[2] - r[0]]];
        self.of_gradients([s[0], t[0], r[0]], gradients)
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
