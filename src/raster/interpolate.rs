//! Filling a batch's input rows from a primitive's vertices.

use super::built_ins::{Supply, supply};
use super::coverage::Line;
use super::pixels::Words;
use super::planes::Planes;
use crate::exec::math::clamp;
use crate::exec::wide::{BATCH_SIZE, CHUNK, Row, keep_chunks_apart};
use crate::il::{Mask, Storage};
use crate::{BuiltIn, Program, Stage};
use std::ops::Range;

/// The centres of a chunk's pixels, if its quads were side by side from the origin.
const CENTRES: [[f32; CHUNK]; 2] = {
    let (mut centres, mut invocation) = ([[0.0; CHUNK]; 2], 0);
    while invocation < CHUNK {
        centres[0][invocation] = (invocation / 4 * 2 + invocation % 2) as f32 + 0.5;
        centres[1][invocation] = (invocation / 2 % 2) as f32 + 0.5;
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
    centres: [Words<f32>; 2],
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
        Interpolator {
            built_ins,
            varyings,
            flat_varyings,
            centres: [const { Words([0.0; _]) }; 2],
            weights: [Row::ZERO; 2],
        }
    }

    /// Says that these invocations are quads side by side, from the one whose lower left pixel is at `x`, `y`.
    #[inline(always)]
    pub fn locate(&mut self, invocations: Range<usize>, x: u32, y: u32) {
        let (mut first, mut corner) = (invocations.start, [x as f32, y as f32]);
        while first < invocations.end {
            for axis in 0..2 {
                let mut centres = CENTRES[axis];
                for centre in &mut centres {
                    *centre += corner[axis];
                }
                self.centres[axis].0[first..][..CHUNK].copy_from_slice(&centres);
            }
            (first, corner[0]) = (first + CHUNK, corner[0] + (CHUNK / 2) as f32);
            keep_chunks_apart();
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
        // Seeing x and y side by side, the optimiser would shuffle them into pairs.
        let apart = std::hint::black_box::<f32>;
        let ([xs, ys], x0, y0) = (&self.centres, planes.origin[0], apart(planes.origin[1]));
        // The weights of earlier invocations are no longer needed, so whole chunks are written.
        for (weights, [across, up]) in self.weights.iter_mut().zip(planes.slopes) {
            let up = apart(up);
            for chunk in chunks(&invocations) {
                let (xs, ys, mut result) = (xs.chunk(chunk), ys.chunk(chunk), [0.0; CHUNK]);
                for invocation in 0..CHUNK {
                    result[invocation] = (xs[invocation] - x0) * across + (ys[invocation] - y0) * up;
                }
                *weights.chunk_mut(chunk) = result;
                keep_chunks_apart();
            }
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
                Supply::PixelCentre(axis) => {
                    for chunk in chunks(&invocations) {
                        *rows[row].chunk_mut(chunk) = *self.centres[axis].chunk(chunk);
                    }
                }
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
            let mut centre = self.centres.each_ref().map(|row| row.0[invocation]);
            centre[1 - line.major] = line.root(centre[line.major] as i32) as f32 + 0.5;
            self.weights[0][invocation] = (centre[0] - x0) * across + (centre[1] - y0) * up;
        }
    }

    #[inline(always)]
    fn fill_depths(&self, row: &mut Row, planes: &Planes<'_>, invocations: &Range<usize>) {
        let ([first, second, third], offset) = (planes.depths, planes.depth_offset.unwrap_or(0.0));
        if first == second && first == third {
            return row[invocations.clone()].fill(clamp(first + offset, 0.0, 1.0));
        }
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
    /// Each window of a chunk's length has all bits set for some of its first invocations.
    static KEPT: [[u32; CHUNK]; 2] = [[u32::MAX; CHUNK], [0; CHUNK]];
    let mut kept = invocations.start % CHUNK;
    for chunk in chunks(invocations) {
        let (a, b, mut result) = (a.chunk(chunk), b.chunk(chunk), *row.chunk(chunk));
        let masks = &KEPT.as_flattened()[CHUNK - kept..][..CHUNK];
        kept = 0;
        for invocation in 0..CHUNK {
            let (new, old) = (formula(a[invocation], b[invocation]).to_bits(), result[invocation].to_bits());
            result[invocation] = f32::from_bits(old & masks[invocation] | new & !masks[invocation]);
        }
        *row.chunk_mut(chunk) = result;
        keep_chunks_apart();
    }
}
