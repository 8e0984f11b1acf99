//! Finds where in memory each invocation's texels are, and their weights.

use super::pass::Pass;
use super::places::{Axis, ONE, corner_weights};
use super::{Choice, load, store, vectors_in};
use crate::exec::cube::across_edge;
use crate::exec::form::Layers;
use crate::exec::image::Image;
use crate::exec::sampler_state::Blend;
use crate::exec::wide::{BATCH_SIZE, Row};
use crate::exec::{TextureView, Wrap};
use fearless_simd::prelude::*;

/// The two-by-two texels that each invocation blends. Its corners are lower left, lower right, upper left, upper right.
pub(super) struct Footprints<'a> {
    /// The offsets of the lower and of the upper left texel.
    pub lefts: [&'a mut Row<i32>; 2],
    /// From a left texel's offset to the right one's.
    pub steps: &'a mut Row<i32>,
    /// As [`corner_weights`] gives them.
    pub weights: [&'a mut Row<i32>; 2],
    /// A bit for each vector in which some right texel has a weight, and does not follow the left one in memory.
    pub apart: u32,
    /// For a cube, where the corners of those vectors are.
    pub seams: &'a mut Option<Seams>,
}

pub(super) struct Seams {
    pub images: [Row<i32>; 4],
    pub offsets: [Row<i32>; 4],
}

/// What a pass needs, copied so that the optimiser knows that writing rows leaves it alone.
pub(super) struct Locator<'a, S: Simd> {
    simd: S,
    pass: Pass<'a>,
    images: &'a [Image<'a>],
    /// Those of the image, if all read the same.
    shapes: Shapes<S>,
    wrap: [Wrap; 3],
    offset: [i8; 3],
    is_cube: bool,
    texel_bytes: i32,
}

impl<'a, S: Simd> Locator<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, &pass @ Pass { view, lookup, .. }: &Pass<'a>) -> Self {
        let is_cube = view.form.layers == Layers::Faces;
        Locator {
            simd,
            pass,
            images: &view.images,
            shapes: Shapes::one(
                simd,
                &view.images[if let Choice::All(index) = pass.images { index } else { 0 }],
            ),
            wrap: view.state.wrap,
            offset: if is_cube { [0; 3] } else { lookup.offset },
            is_cube,
            texel_bytes: view.layout.bytes.into(),
        }
    }

    #[inline(always)]
    pub fn nearest(&self, offsets: &mut Row<i32>) {
        let (simd, [s, t]) = (self.simd, *self.pass.coordinates);
        let t = &t[..s.len()];
        for at in vectors_in::<S>(s.len()) {
            let (shapes, starts) = self.shapes_at(at);
            let x = self.axis(&shapes, 0).nearest(load(simd, s, at));
            let y = self.axis(&shapes, 1).nearest(load(simd, t, at));
            store::<S, _>(starts + y * shapes.strides[0] + x * self.texel_bytes, &mut offsets[..], at);
        }
    }

    #[inline(always)]
    pub fn linear(&self, footprints: &mut Footprints<'_>) {
        let (simd, [s, t]) = (self.simd, *self.pass.coordinates);
        let t = &t[..s.len()];
        for at in vectors_in::<S>(s.len()) {
            let (s, t, (shapes, starts)) = (load(simd, s, at), load(simd, t, at), self.shapes_at(at));
            let (across, up) = (self.axis(&shapes, 0), self.axis(&shapes, 1));
            let (x, y) = match self.is_cube {
                true => (across.span_on_face(s), up.span_on_face(t)),
                false => (across.span(across.positions(s)), up.span(up.positions(t))),
            };
            let (lefts, weights) =
                (starts + x.first * self.texel_bytes, corner_weights::<S>(x.weight, y.weight));
            store::<S, _>(lefts + y.first * shapes.strides[0], &mut footprints.lefts[0][..], at);
            store::<S, _>(lefts + y.second * shapes.strides[0], &mut footprints.lefts[1][..], at);
            store::<S, _>((x.second - x.first) * self.texel_bytes, &mut footprints.steps[..], at);
            store::<S, _>(weights[0], &mut footprints.weights[0][..], at);
            store::<S, _>(weights[1], &mut footprints.weights[1][..], at);
            let mut is_apart = across.wrap == Wrap::Repeat && x.second.simd_eq(0).any_true();
            if self.is_cube {
                let at_seams =
                    x.first.min(y.first).simd_lt(0) | x.second.max(y.second).simd_eq(shapes.size[0]);
                is_apart = at_seams.any_true();
                if is_apart {
                    let (x, y) = (x.first.to_array(), y.first.to_array());
                    cross_seams(&self.pass, footprints, at, [x.as_ref(), y.as_ref()], at_seams.to_bitmask());
                }
            }
            footprints.apart |= u32::from(is_apart) << (at / S::i32s::LEN);
        }
    }

    #[inline(always)]
    pub fn slices(&self, blend: Blend, [firsts, seconds]: [&mut [i32]; 2], weights: &mut [f32]) {
        for at in vectors_in::<S>(weights.len()) {
            let (axis, r) =
                (self.axis(&self.shapes_at(at).0, 2), load(self.simd, self.pass.lookup.coordinates[2], at));
            if blend == Blend::Nearest {
                store::<S, _>(axis.nearest(r), firsts, at);
            } else {
                let span = axis.span(axis.positions(r));
                store::<S, _>(span.first, firsts, at);
                store::<S, _>(span.second, seconds, at);
                store::<S, _>(span.weight.to_float::<S::f32s>() * (1.0 / ONE as f32), weights, at);
            }
        }
    }

    /// Each invocation's image, and the offset of its layer.
    #[inline(always)]
    fn shapes_at(&self, at: usize) -> (Shapes<S>, S::i32s) {
        let shapes = match self.pass.images {
            Choice::Each(indices) => Shapes::each(self.simd, self.images, &indices[at..at + S::i32s::LEN]),
            Choice::All(_) => self.shapes,
        };
        match self.pass.layers {
            Some(layers) => (shapes, shapes.strides[1] * load::<S, S::i32s>(self.simd, layers, at)),
            None => (shapes, S::i32s::splat(self.simd, 0)),
        }
    }

    #[inline(always)]
    fn axis(&self, shapes: &Shapes<S>, axis: usize) -> Axis<S> {
        Axis { lengths: shapes.size[axis], wrap: self.wrap[axis], offset: self.offset[axis] }
    }
}

/// From rows of x, y, z and the level, finds offsets, levels, and all ones for each texel that exists. The others are
/// given some texel that does.
#[inline(always)]
pub(super) fn fetches<S: Simd>(
    simd: S,
    view: &TextureView<'_>,
    [x, y, z, levels]: [&[i32]; 4],
    [all_offsets, safe_levels, existing]: [&mut Row<i32>; 3],
) {
    let zero = S::i32s::splat(simd, 0);
    for at in vectors_in::<S>(x.len()) {
        let levels: S::i32s = load(simd, levels, at);
        let mut exists = levels.simd_ge(0) & levels.simd_lt(view.images.len() as i32);
        store::<S, _>(exists.select(levels, zero), &mut safe_levels[..], at);
        let (shapes, mut offsets) =
            (Shapes::each(simd, &view.images, &safe_levels[at..at + S::i32s::LEN]), zero);
        let strides = [zero + i32::from(view.layout.bytes), shapes.strides[0], shapes.strides[1]];
        for (axis, row) in [x, y, z].into_iter().enumerate() {
            let places: S::i32s = load(simd, row, at);
            exists &= places.simd_ge(0) & places.simd_lt(shapes.size[axis]);
            offsets += exists.select(places, zero) * strides[axis];
        }
        store::<S, _>(offsets, &mut all_offsets[..], at);
        store::<S, _>(exists.select(zero - 1, zero), &mut existing[..], at);
    }
}

/// Of the image that each invocation of a vector reads.
#[derive(Clone, Copy)]
struct Shapes<S: Simd> {
    size: [S::i32s; 3],
    /// Of rows and of layers, in bytes.
    strides: [S::i32s; 2],
}

impl<S: Simd> Shapes<S> {
    #[inline(always)]
    fn one(simd: S, &Image { size: [width, height, layers], strides: [row, layer], .. }: &Image<'_>) -> Self {
        let zero = S::i32s::splat(simd, 0);
        Shapes {
            size: [zero + width as i32, zero + height as i32, zero + layers as i32],
            strides: [zero + row as i32, zero + layer as i32],
        }
    }

    /// Takes in one image after another, since there are seldom more than two.
    #[inline(always)]
    fn each(simd: S, images: &[Image<'_>], indices: &[i32]) -> Self {
        let (vector, mut shapes) =
            (S::i32s::from_slice(simd, indices), Shapes::one(simd, &images[indices[0] as usize]));
        let mut others = (!vector.simd_eq(indices[0])).to_bitmask();
        while others != 0 {
            let index = indices[others.trailing_zeros() as usize];
            let (other, readers) = (Shapes::<S>::one(simd, &images[index as usize]), vector.simd_eq(index));
            for axis in 0..3 {
                shapes.size[axis] = readers.select(other.size[axis], shapes.size[axis]);
            }
            for axis in 0..2 {
                shapes.strides[axis] = readers.select(other.strides[axis], shapes.strides[axis]);
            }
            others &= !readers.to_bitmask();
        }
        shapes
    }
}

/// Lists the corners of a vector of footprints on a cube, given their lower left texels, and moves those of these
/// invocations that are past an edge onto the next face. A texel past a corner is the mean of the three that meet there,
/// which are the rest of its footprint, and so it gives them its weight.
#[inline(never)]
fn cross_seams(
    pass: &Pass<'_>,
    footprints: &mut Footprints<'_>,
    at: usize,
    [xs, ys]: [&[i32]; 2],
    mut invocations: u64,
) {
    const ROWS: [Row<i32>; 4] = [Row([0; BATCH_SIZE]); 4];
    let Footprints { lefts, weights, seams, .. } = footprints;
    let Seams { images, offsets } = seams.get_or_insert_with(|| Seams { images: ROWS, offsets: ROWS });
    let (vector, texel_bytes) = (at..at + xs.len(), i32::from(pass.view.layout.bytes));
    for corner in 0..4 {
        match pass.images {
            Choice::All(index) => images[corner][vector.clone()].fill(index as i32),
            Choice::Each(indices) => images[corner][vector.clone()].copy_from_slice(&indices[vector.clone()]),
        }
        for (offset, left) in offsets[corner][vector.clone()].iter_mut().zip(&lefts[corner / 2][at..]) {
            *offset = left + corner as i32 % 2 * texel_bytes;
        }
    }
    while invocations != 0 {
        let member = invocations.trailing_zeros() as usize;
        invocations &= invocations - 1;
        let (i, index) = (at + member, images[0][at + member] as usize);
        let (side, face) = (pass.view.images[index].size[0] as i32, index % 6);
        for corner in 0..4 {
            let place = [xs[member] + corner as i32 % 2, ys[member] + corner as i32 / 2];
            let Some(([x, y], next)) = across_edge(side, face, place) else {
                let weight = weights[corner / 2][i] >> (corner % 2 * 16) & 0xFFFF;
                let mut changes = [weight / 3; 4];
                (changes[corner], changes[3 - corner]) = (-weight, weight - weight / 3 * 2);
                weights[0][i] += changes[0] + (changes[1] << 16);
                weights[1][i] += changes[2] + (changes[3] << 16);
                offsets[corner][i] = 0;
                continue;
            };
            let index = index - face + next;
            images[corner][i] = index as i32;
            offsets[corner][i] = y * pass.view.images[index].strides[0] as i32 + x * texel_bytes;
        }
    }
}
