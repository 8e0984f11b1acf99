//! Sampling a [`Texture`] by section 3.7 of OpenGL ES 2.0, in stages that each loop over a batch of lanes.

use super::lookup::onto_face;
use super::math::{clamp, to_whole};
use super::texture::{Level, inside_border};
use super::wide::LANES;
use super::{Detail, Filter, Lookup, Texture, Textures, Wrap};
use crate::il::{Target, lanes};

/// The same texture on every unit.
impl Textures for Texture {
    fn sample(&self, lookup: &Lookup<'_>, mut texels: [&mut [f32]; 4]) {
        if lookup.target != self.target {
            return ().sample(lookup, texels);
        }
        let count = lookup.coordinates[0].len();
        if count == LANES {
            let mut texels = part(&mut texels, 0);
            lookup.vectors.run(
                #[inline(always)]
                || self.sample_lanes::<LANES>(lookup, 0, &mut texels),
            );
        } else {
            for first in (0..count).step_by(4) {
                self.sample_lanes::<4>(lookup, first, &mut part(&mut texels, first));
            }
        }
    }
}

type Channels<'a, const N: usize> = [&'a mut [f32; N]; 4];

fn part<'a, const N: usize>(texels: &'a mut [&mut [f32]; 4], first: usize) -> Channels<'a, N> {
    texels.each_mut().map(|channel| &mut channel[first..].as_chunks_mut().0[0])
}

/// Keeps vector loads and stores within cache lines.
#[repr(align(64))]
struct Aligned<T>(T);

/// Where each lane samples: coordinates from 0 to 1, and a cube's face.
#[repr(C, align(64))]
struct Points<const N: usize> {
    coordinates: [[f32; N]; 3],
    face: [u32; N],
}

/// The 2D image that each lane filters.
#[repr(C, align(64))]
struct Images<const N: usize> {
    width: [f32; N],
    height: [f32; N],
    start: [u32; N],
}

impl<const N: usize> Images<N> {
    #[inline(always)]
    fn set(&mut self, lane: usize, level: Level, layer: u32) {
        self.width[lane] = level.size[0] as f32;
        self.height[lane] = level.size[1] as f32;
        self.start[lane] = level.start + layer * level.layer_stride();
    }
}

/// The two-by-two texels that each lane blends, and its place among them.
#[repr(C, align(64))]
struct Footprints<const N: usize> {
    first: [u32; N],
    right: [f32; N],
    up: [f32; N],
}

impl Texture {
    #[inline(always)]
    fn sample_lanes<const N: usize>(&self, lookup: &Lookup<'_>, first: usize, texels: &mut Channels<'_, N>) {
        let points = self.points::<N>(lookup, first);
        let mut images = Images { width: [0.0; N], height: [0.0; N], start: [0; N] };
        let levels = if self.levels.len() > 1 { self.levels_of_detail::<N>(lookup, first) } else { None };
        if levels.is_none() && self.target != Target::Texture3D {
            let base = self.levels[0];
            for lane in 0..N {
                images.set(lane, base, points.face[lane]);
            }
            return self.filter_images(&points, &images, lookup.channels, texels);
        }

        // Up to two slices of each of two levels, in a weighted sum.
        let levels = levels.unwrap_or([0.0; N]);
        let (mut weights, mut layer_texels) = ([0.0; N], [[0.0; N]; 4]);
        texels.iter_mut().for_each(|channel| channel.fill(0.0));
        for upper_level in [false, true] {
            for &upper_slice in &[false, true][..1 + usize::from(self.target == Target::Texture3D)] {
                for lane in 0..N {
                    let (index, level_weight) = neighbour(levels[lane], upper_level);
                    let level = self.levels[index.min(self.levels.len() - 1)];
                    let (layer, slice_weight) = match self.target {
                        Target::Texture3D => {
                            self.slice(points.coordinates[2][lane], level.size[2], upper_slice)
                        }
                        _ => (points.face[lane], 1.0),
                    };
                    images.set(lane, level, layer);
                    weights[lane] = level_weight * slice_weight;
                }
                if weights.iter().any(|&weight| weight > 0.0) {
                    self.filter_images(&points, &images, lookup.channels, &mut layer_texels.each_mut());
                    for (sum, layer) in texels.iter_mut().zip(&layer_texels) {
                        for lane in 0..N {
                            sum[lane] += layer[lane] * weights[lane];
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn points<const N: usize>(&self, lookup: &Lookup<'_>, first: usize) -> Points<N> {
        let given = |axis: usize| &lookup.coordinates[axis][first..].as_chunks::<N>().0[0];
        let mut points = Points { coordinates: [*given(0), *given(1), *given(2)], face: [0; N] };
        if self.target == Target::Cube {
            let [xs, ys, zs] = &mut points.coordinates;
            for lane in 0..N {
                let direction = [xs[lane], ys[lane], zs[lane]];
                let (face, [s, t, major]) = onto_face(direction, direction);
                let scale = 0.5 / major;
                (points.face[lane], xs[lane], ys[lane]) = (face, s * scale + 0.5, t * scale + 0.5);
            }
        }
        for values in &mut points.coordinates[..2 + usize::from(self.target == Target::Texture3D)] {
            match self.wrap {
                Wrap::Repeat => values.iter_mut().for_each(|x| *x = clamp(*x - x.floor(), 0.0, 1.0)),
                Wrap::Clamp => values.iter_mut().for_each(|x| *x = clamp(*x, 0.0, 1.0)),
                Wrap::Mirror => values.iter_mut().for_each(|x| {
                    *x = clamp((*x - 2.0 * (*x * 0.5 + 0.5).floor()).abs(), 0.0, 1.0);
                }),
            }
        }
        points
    }

    /// Each lane's level, clamped to those that exist. `None` if all are the base level.
    fn levels_of_detail<const N: usize>(&self, lookup: &Lookup<'_>, first: usize) -> Option<[f32; N]> {
        let (size, last) = (self.levels[0].size, (self.levels.len() - 1) as f32);
        let mut levels = [0.0; N];
        for (quad, first) in levels.as_chunks_mut::<4>().0.iter_mut().zip((first..).step_by(4)) {
            *quad = match lookup.detail {
                Detail::Quads(bias) => {
                    let level = lookup.quad_level(first, size);
                    std::array::from_fn(|lane| level + bias.map_or(0.0, |bias| bias[first + lane]))
                }
                _ => std::array::from_fn(|lane| lookup.level_of_detail(first + lane, size)),
            }
            .map(|level| clamp(level, 0.0, last));
        }
        levels.iter().any(|&level| level > 0.0).then_some(levels)
    }

    /// The lower or upper slice of a volume at a wrapped coordinate, and its weight.
    #[inline(always)]
    fn slice(&self, r: f32, depth: u32, upper: bool) -> (u32, f32) {
        let (place, weight) = neighbour(self.position(r, depth as f32), upper);
        (inside_border(place, depth as usize, self.wrap) as u32, weight)
    }

    /// A wrapped coordinate in texels, where 0 is the centre of the border's texel.
    #[inline(always)]
    fn position(&self, coordinate: f32, length: f32) -> f32 {
        match self.filter {
            Filter::Nearest => clamp((coordinate * length).floor() + 1.0, 1.0, length),
            _ => coordinate * length + 0.5,
        }
    }

    #[inline(always)]
    fn filter_images<const N: usize>(
        &self,
        points: &Points<N>,
        images: &Images<N>,
        channels: u8,
        texels: &mut Channels<'_, N>,
    ) {
        let mut footprints = Footprints { first: [0; N], right: [0.0; N], up: [0.0; N] };
        for lane in 0..N {
            let x = self.position(points.coordinates[0][lane], images.width[lane]);
            let y = self.position(points.coordinates[1][lane], images.height[lane]);
            let row = to_whole(y.floor()) * to_whole(images.width[lane] + 2.0);
            footprints.first[lane] = images.start[lane] + row + to_whole(x.floor());
            (footprints.right[lane], footprints.up[lane]) = (x - x.floor(), y - y.floor());
        }
        let mut fetched = Aligned([[[0; 2]; 2]; N]);
        for (corners, &first) in fetched.0.iter_mut().zip(&footprints.first) {
            corners.copy_from_slice(&self.pairs[first as usize..first as usize + 2]);
        }
        let mut corners = Aligned([[0; N]; 4]);
        let [lower_left, upper_left, lower_right, upper_right] = &mut corners.0;
        for lane in 0..N {
            [[lower_left[lane], upper_left[lane]], [lower_right[lane], upper_right[lane]]] = fetched.0[lane];
        }
        for channel in lanes(channels) {
            let (values, shift) = (&mut *texels[channel], 8 * channel as u32);
            let byte = |texel: u32| (texel >> shift & 255) as i32 as f32;
            let blend = |from: f32, to: f32, amount: f32| from + (to - from) * amount;
            for lane in 0..N {
                let lower = blend(byte(lower_left[lane]), byte(lower_right[lane]), footprints.right[lane]);
                let upper = blend(byte(upper_left[lane]), byte(upper_right[lane]), footprints.right[lane]);
                values[lane] = blend(lower, upper, footprints.up[lane]) * (1.0 / 255.0);
            }
        }
    }
}

/// The whole number below or above a position that is not negative, and its weight in a linear blend.
#[inline(always)]
fn neighbour(position: f32, upper: bool) -> (usize, f32) {
    let (below, fraction) = (to_whole(position.floor()) as usize, position - position.floor());
    if upper { (below + 1, fraction) } else { (below, 1.0 - fraction) }
}
