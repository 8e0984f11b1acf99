//! Filling a batch's input rows from a primitive's vertices.

use super::built_ins::{Supply, supply};
use super::coverage::Line;
use super::planes::Planes;
use crate::exec::math::clamp;
use crate::exec::wide::{BATCH_SIZE, CHUNK, Row, keep_chunks_apart, select};
use crate::il::{Mask, Storage};
use crate::{BuiltIn, Program, Stage};
use std::ops::Range;

/// The centres of a whole batch's pixels, if its quads were side by side from the origin.
static CENTRES: [Row; 2] = {
    let (mut centres, mut invocation) = ([Row::ZERO; 2], 0);
    while invocation < BATCH_SIZE {
        centres[0].0[invocation] = (invocation / 4 * 2 + invocation % 2) as f32 + 0.5;
        centres[1].0[invocation] = (invocation / 2 % 2) as f32 + 0.5;
        invocation += 1;
    }
    centres
};

#[derive(Clone, Debug)]
pub(super) struct Interpolator {
    /// The input rows of built-in variables, each with what fills it.
    built_ins: Vec<(usize, Supply)>,
    /// The input rows of smooth varyings. Each is also the index of a component among a vertex's outputs.
    varyings: Vec<usize>,
    /// The same, of flat ones.
    flat_varyings: Vec<usize>,
    /// The centre of each invocation's pixel.
    centres: [Row; 2],
    /// Each invocation's weights for the second and third vertex.
    weights: [Row; 2],
}

impl Interpolator {
    /// `inputs` are the components that the shader reads, as register * 4 + component.
    pub fn new(program: &Program, inputs: &[usize]) -> Interpolator {
        let (mut built_ins, mut varyings) = (Vec::new(), Vec::new());
        for &input in inputs {
            let (register, component) = (input / 4, input % 4);
            match program.varying_components().get(register) {
                Some(&read) if Mask::from_bits(read).contains(component) => varyings.push(input),
                _ => {
                    let supply = built_in_input(program, register).and_then(|it| supply(it, component));
                    built_ins.extend(supply.map(|supply| (input, supply)));
                }
            }
        }
        let is_flat =
            |input: &usize| Mask::from_bits(program.flat_components()[input / 4]).contains(input % 4);
        let (flat_varyings, varyings) = varyings.into_iter().partition(is_flat);
        Interpolator { built_ins, varyings, flat_varyings, centres: [Row::ZERO; 2], weights: [Row::ZERO; 2] }
    }

    /// Says that these invocations are quads side by side, from the one whose lower left pixel is at `x`, `y`.
    #[inline(always)]
    pub fn locate(&mut self, invocations: Range<usize>, x: u32, y: u32) {
        let corner = [x as f32 - (invocations.start / 2) as f32, y as f32];
        for ((centres, offsets), corner) in self.centres.iter_mut().zip(&CENTRES).zip(corner) {
            combine(
                centres,
                [offsets; 2],
                &invocations,
                #[inline(always)]
                |offset, _| corner + offset,
            );
        }
    }

    /// Fills these invocations of the input rows and the depths, and may overwrite some after them.
    #[inline(always)]
    pub fn fill(
        &mut self,
        planes: &Planes<'_>,
        invocations: Range<usize>,
        rows: &mut [Row],
        depths: Option<&mut Row>,
    ) {
        // The same call twice, so that the common case is compiled with constant bounds.
        if invocations == (0..BATCH_SIZE) {
            self.fill_invocations(planes, 0..BATCH_SIZE, rows, depths)
        } else {
            self.fill_invocations(planes, invocations, rows, depths)
        }
    }

    #[inline(always)]
    fn fill_invocations(
        &mut self,
        planes: &Planes<'_>,
        invocations: Range<usize>,
        rows: &mut [Row],
        depths: Option<&mut Row>,
    ) {
        let ([xs, ys], [x0, y0]) = (&self.centres, planes.origin);
        for (weights, [across, up]) in self.weights.iter_mut().zip(planes.slopes) {
            combine(
                weights,
                [xs, ys],
                &invocations,
                #[inline(always)]
                |x, y| (x - x0) * across + (y - y0) * up,
            );
        }
        if let Some(line) = &planes.wide_line {
            self.weigh_at_roots(planes, line, invocations.clone());
        }
        if let Some(depths) = depths {
            self.fill_depths(depths, planes, &invocations);
        }
        for &(row, supply) in &self.built_ins {
            match supply {
                // Clamping would bend the slope that derivatives see, so it is left out where no fragment needs it.
                Supply::Depth if planes.depth_offset.is_none() => {
                    self.blend(&mut rows[row], planes.depths, &invocations)
                }
                Supply::Depth => self.fill_depths(&mut rows[row], planes, &invocations),
                Supply::PixelCentre(axis) => combine(
                    &mut rows[row],
                    [&self.centres[axis]; 2],
                    &invocations,
                    #[inline(always)]
                    |centre, _| centre,
                ),
                Supply::Corners(values) => self.blend(&mut rows[row], values(&planes.facet), &invocations),
            }
        }
        // The varyings' weights are corrected for perspective, if there is any.
        let [q0, q1, q2] = planes.facet.inverse_ws;
        if q0 != q1 || q0 != q2 {
            let [second, third] = &mut self.weights;
            for chunk in chunks(&invocations) {
                let (mut second_weights, mut third_weights) = (*second.chunk(chunk), *third.chunk(chunk));
                for (b1, b2) in second_weights.iter_mut().zip(&mut third_weights) {
                    let w = 1.0 / (q0 + *b1 * (q1 - q0) + *b2 * (q2 - q0));
                    (*b1, *b2) = (*b1 * q1 * w, *b2 * q2 * w);
                }
                (*second.chunk_mut(chunk), *third.chunk_mut(chunk)) = (second_weights, third_weights);
                keep_chunks_apart();
            }
        }
        let [first, second, third] = planes.outputs;
        for &varying in &self.varyings {
            self.blend(&mut rows[varying], [first[varying], second[varying], third[varying]], &invocations);
        }
        for &varying in &self.flat_varyings {
            rows[varying][invocations.clone()].fill(planes.flat_outputs[varying]);
        }
    }

    /// Each fragment of a wide line is a copy of its root.
    #[inline(never)]
    fn weigh_at_roots(&mut self, planes: &Planes<'_>, line: &Line, invocations: Range<usize>) {
        let ([x0, y0], [across, up]) = (planes.origin, planes.slopes[0]);
        for invocation in invocations {
            let mut centre = self.centres.each_ref().map(|row| row[invocation]);
            centre[1 - line.major] = line.root(centre[line.major] as i32) as f32 + 0.5;
            self.weights[0][invocation] = (centre[0] - x0) * across + (centre[1] - y0) * up;
        }
    }

    #[inline(always)]
    fn fill_depths(&self, row: &mut Row, planes: &Planes<'_>, invocations: &Range<usize>) {
        let ([first, second, third], offset) = (planes.depths, planes.depth_offset.unwrap_or(0.0));
        combine(
            row,
            self.weights.each_ref(),
            invocations,
            #[inline(always)]
            |b1, b2| clamp(first + b1 * (second - first) + b2 * (third - first) + offset, 0.0, 1.0),
        );
    }

    /// A value that is the same at all three vertices, even an infinite one, comes out exactly.
    #[inline(always)]
    fn blend(&self, row: &mut Row, [first, second, third]: [f32; 3], invocations: &Range<usize>) {
        let step = |to: f32| if to == first { 0.0 } else { to - first };
        let (to_second, to_third) = (step(second), step(third));
        combine(
            row,
            self.weights.each_ref(),
            invocations,
            #[inline(always)]
            |b1, b2| first + b1 * to_second + b2 * to_third,
        );
    }
}

/// The built-in variable in one of the fragment shader's input registers.
fn built_in_input(program: &Program, register: usize) -> Option<BuiltIn> {
    BuiltIn::ALL.iter().copied().find(|&built_in| {
        let declaration = built_in.declaration();
        (declaration.stage, declaration.storage) == (Stage::Fragment, Storage::Input)
            && program.built_in(built_in) == Some(register)
    })
}

#[inline(always)]
fn chunks(invocations: &Range<usize>) -> Range<usize> {
    invocations.start / CHUNK..invocations.end.div_ceil(CHUNK).min(BATCH_SIZE / CHUNK)
}

/// Sets some invocations of a row, and any after them in the same chunk, from two other rows.
#[inline(always)]
fn combine(row: &mut Row, [a, b]: [&Row; 2], invocations: &Range<usize>, formula: impl Fn(f32, f32) -> f32) {
    let (first, kept) = (invocations.start / CHUNK, invocations.start % CHUNK);
    let before = *row.chunk(first);
    for chunk in chunks(invocations) {
        let (a, b, mut result) = (a.chunk(chunk), b.chunk(chunk), [0.0; CHUNK]);
        for invocation in 0..CHUNK {
            result[invocation] = formula(a[invocation], b[invocation]);
        }
        *row.chunk_mut(chunk) = result;
        keep_chunks_apart();
    }
    if kept > 0 {
        *row.chunk_mut(first) = select(u16::MAX << kept, *row.chunk(first), before);
    }
}
