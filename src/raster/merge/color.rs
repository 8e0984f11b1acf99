//! Blending, the colour mask, and framebuffer fetch.

use super::framebuffer::{Channel, ColorBuffer};
use super::{Blend, Equation, Factor, Operations};
use crate::exec::math::clamp;
use crate::exec::wide::{CHUNK, Invocations, Row, Vectors, keep_chunks_apart};
use crate::raster::Batch;
use crate::raster::pixels::Words;
use std::ops::Range;

const ALPHA: usize = 3;

/// The rows that one batch's colours pass through.
#[derive(Clone, Debug)]
pub(super) struct Colors {
    old: Words,
    new: Words,
    source: [Row; 4],
    destination: [Row; 4],
    /// The factor of `GL_SRC_ALPHA_SATURATE`.
    saturated: Row,
}

impl Colors {
    pub fn new() -> Colors {
        let rows = [Row::ZERO; 4];
        Colors { old: Words::ZERO, new: Words::ZERO, source: rows, destination: rows, saturated: Row::ZERO }
    }

    /// Fills four input rows with what a buffer holds, or with zero if there is none.
    pub fn fetch(
        &mut self,
        vectors: Vectors,
        buffer: Option<&ColorBuffer<'_>>,
        batch: &Batch,
        rows: &mut [Row],
    ) {
        let Some(buffer) = buffer else { return rows[..4].fill(Row::ZERO) };
        buffer.pixels.load(vectors, batch, &mut self.old);
        vectors.run(
            #[inline(always)]
            || {
                for (index, (row, channel)) in rows.iter_mut().zip(buffer.channels).enumerate() {
                    let (most, absent) = (channel.most.max(1) as f32, absent_value(index, channel));
                    each_invocation!(batch.chunks(), row, word = self.old => channel.whole(word) / most + absent);
                }
            },
        );
    }

    /// Blends and stores the colours of some fragments.
    pub fn write(
        &mut self,
        vectors: Vectors,
        operations: &Operations,
        buffer: &mut ColorBuffer<'_>,
        batch: &Batch,
        colors: [&Row; 4],
        fragments: Invocations,
    ) {
        let mask = buffer.mask(operations.color_mask);
        let is_masked = mask != buffer.mask([true; 4]);
        if is_masked || operations.blend.is_some() {
            buffer.pixels.load(vectors, batch, &mut self.old);
        }
        let (chunks, channels) = (batch.chunks(), buffer.channels);
        vectors.run(
            #[inline(always)]
            || {
                if let Some(blend) = &operations.blend {
                    self.blend(blend, channels, colors, chunks.clone());
                } else {
                    let [red, green, blue, alpha] = channels;
                    each_invocation!(chunks, self.new, r = colors[0], g = colors[1], b = colors[2], a = colors[3] => {
                        red.pack(r) | green.pack(g) | blue.pack(b) | alpha.pack(a)
                    });
                }
                if is_masked {
                    each_invocation!(chunks, self.new, new = self.new, old = self.old => new & mask | old & !mask);
                }
            },
        );
        buffer.pixels.store(vectors, batch, &self.new, fragments);
    }

    #[inline(always)]
    fn blend(&mut self, blend: &Blend, channels: [Channel; 4], colors: [&Row; 4], chunks: Range<usize>) {
        let Colors { old, new, source, destination, saturated } = self;
        for (index, channel) in channels.into_iter().enumerate() {
            let (step, absent) = (1.0 / channel.most.max(1) as f32, absent_value(index, channel));
            each_invocation!(chunks, source[index], value = colors[index] => clamp(value, 0.0, 1.0));
            each_invocation!(chunks, destination[index], word = old => channel.whole(word) * step + absent);
        }
        if [blend.source[0], blend.destination[0]].contains(&Factor::SourceAlphaSaturate) {
            each_invocation!(chunks, saturated, s = source[ALPHA], d = destination[ALPHA] => lesser(s, 1.0 - d));
        }
        let (source, destination, saturated) = (&*source, &*destination, &*saturated);
        for (index, channel) in channels.into_iter().enumerate() {
            let (part, own, under) = (usize::from(index == ALPHA), &source[index], &destination[index]);
            // The first channel starts each word, and the others are added to it.
            let earlier = if index == 0 { 0 } else { u32::MAX };
            let signs = match blend.equation[part] {
                Equation::Add => [1.0, 1.0],
                Equation::Subtract => [1.0, -1.0],
                Equation::ReverseSubtract => [-1.0, 1.0],
                equation @ (Equation::Min | Equation::Max) => {
                    let sign = if equation == Equation::Min { 1.0 } else { -1.0 };
                    each_invocation!(chunks, new, word = new, s = own, d = under => {
                        word & earlier | channel.pack(sign * lesser(sign * s, sign * d))
                    });
                    continue;
                }
            };
            // Each factor is a number plus a multiple of a row, so one loop serves them all.
            let term = |factor: Factor, sign: f32| {
                let constant = |index: usize| clamp(blend.color[index], 0.0, 1.0);
                let (base, scale, row) = match factor {
                    Factor::Zero => (0.0, 0.0, own),
                    Factor::One => (1.0, 0.0, own),
                    Factor::SourceColor => (0.0, 1.0, own),
                    Factor::OneMinusSourceColor => (1.0, -1.0, own),
                    Factor::SourceAlpha => (0.0, 1.0, &source[ALPHA]),
                    Factor::OneMinusSourceAlpha => (1.0, -1.0, &source[ALPHA]),
                    Factor::DestinationAlpha => (0.0, 1.0, &destination[ALPHA]),
                    Factor::OneMinusDestinationAlpha => (1.0, -1.0, &destination[ALPHA]),
                    Factor::DestinationColor => (0.0, 1.0, under),
                    Factor::OneMinusDestinationColor => (1.0, -1.0, under),
                    Factor::SourceAlphaSaturate if index == ALPHA => (1.0, 0.0, own),
                    Factor::SourceAlphaSaturate => (0.0, 1.0, saturated),
                    Factor::ConstantColor => (constant(index), 0.0, own),
                    Factor::OneMinusConstantColor => (1.0 - constant(index), 0.0, own),
                    Factor::ConstantAlpha => (constant(ALPHA), 0.0, own),
                    Factor::OneMinusConstantAlpha => (1.0 - constant(ALPHA), 0.0, own),
                };
                (sign * base, sign * scale, row)
            };
            let (own_base, own_scale, own_row) = term(blend.source[part], signs[0]);
            let (under_base, under_scale, under_row) = term(blend.destination[part], signs[1]);
            each_invocation!(chunks, new, word = new, s = own, d = under, a = own_row, b = under_row => {
                word & earlier | channel.pack(s * (own_base + own_scale * a) + d * (under_base + under_scale * b))
            });
        }
    }
}

/// What to add to a channel that is read: 1 for an alpha that the format lacks.
#[inline(always)]
fn absent_value(index: usize, channel: Channel) -> f32 {
    f32::from(index == ALPHA && channel.most == 0)
}

#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
