//! Blending, the colour mask, and framebuffer fetch.

use super::framebuffer::{Channel, ColorBuffer};
use super::{Blend, Equation, Factor, Operations};
use crate::exec::math::{clamp, to_whole};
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
        let mask = (operations.color_mask != [true; 4]).then(|| buffer.mask(operations.color_mask));
        if mask.is_some() || operations.blend.is_some() {
            buffer.pixels.load(vectors, batch, &mut self.old);
        }
        let (chunks, channels) = (batch.chunks(), buffer.channels);
        vectors.run(
            #[inline(always)]
            || {
                if let Some(blend) = &operations.blend {
                    match (by_source_alpha(blend, 0), by_source_alpha(blend, ALPHA)) {
                        (Some(rgb), Some(alpha)) => self.blend_by_source_alpha([rgb, alpha], channels, colors, chunks.clone()),
                        _ => self.blend(blend, channels, colors, chunks.clone()),
                    }
                } else {
                    let [red, green, blue, alpha] = channels;
                    each_invocation!(chunks, self.new, r = colors[0], g = colors[1], b = colors[2], a = colors[3] => {
                        red.pack(r) | green.pack(g) | blue.pack(b) | alpha.pack(a)
                    });
                }
                if let Some(mask) = mask {
                    each_invocation!(chunks, self.new, new = self.new, old = self.old => new & mask | old & !mask);
                }
            },
        );
        buffer.pixels.store(vectors, batch, &self.new, fragments);
    }

    /// The common blends, in one pass.
    #[inline(always)]
    fn blend_by_source_alpha(
        &mut self,
        [rgb, alpha]: [[Weight; 2]; 2],
        channels: [Channel; 4],
        colors: [&Row; 4],
        chunks: Range<usize>,
    ) {
        each_invocation!(chunks, self.new, old = self.old, r = colors[0], g = colors[1], b = colors[2], a = colors[3] => {
            let a = clamp(a, 0.0, 1.0);
            let (rgb, alpha) = ([rgb[0].at(a), rgb[1].at(a)], [alpha[0].at(a), alpha[1].at(a)]);
            mix(channels[0], clamp(r, 0.0, 1.0), old, rgb)
                | mix(channels[1], clamp(g, 0.0, 1.0), old, rgb)
                | mix(channels[2], clamp(b, 0.0, 1.0), old, rgb)
                | mix(channels[ALPHA], a, old, alpha)
        });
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
        for (index, channel) in channels.into_iter().enumerate() {
            let (own, under) = (&source[index], &destination[index]);
            // The first channel starts each word, and the others are added to it.
            let earlier = if index == 0 { 0 } else { u32::MAX };
            let Some([own_weight, under_weight]) = weights(blend, index) else {
                let sign = if blend.equation[index / ALPHA] == Equation::Min { 1.0 } else { -1.0 };
                each_invocation!(chunks, new, word = new, s = own, d = under => {
                    word & earlier | channel.pack(sign * lesser(sign * s, sign * d))
                });
                continue;
            };
            let row = |weight: Weight| match weight.operand {
                Operand::Source => own,
                Operand::SourceAlpha => &source[ALPHA],
                Operand::Destination => under,
                Operand::DestinationAlpha => &destination[ALPHA],
                Operand::Saturated => &*saturated,
            };
            let (own_row, under_row) = (row(own_weight), row(under_weight));
            each_invocation!(chunks, new, word = new, s = own, d = under, a = own_row, b = under_row => {
                word & earlier | channel.pack(s * own_weight.at(a) + d * under_weight.at(b))
            });
        }
    }
}

/// A factor with its equation's sign: a number plus a multiple of an operand, so that one loop serves them all.
#[derive(Clone, Copy)]
struct Weight {
    base: f32,
    scale: f32,
    operand: Operand,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operand {
    Source,
    SourceAlpha,
    Destination,
    DestinationAlpha,
    Saturated,
}

impl Weight {
    #[inline(always)]
    fn new(factor: Factor, sign: f32, constant: &[f32; 4], channel: usize) -> Weight {
        let (base, scale, operand) = match factor {
            Factor::Zero => (0.0, 0.0, Operand::SourceAlpha),
            Factor::One => (1.0, 0.0, Operand::SourceAlpha),
            Factor::SourceColor => (0.0, 1.0, Operand::Source),
            Factor::OneMinusSourceColor => (1.0, -1.0, Operand::Source),
            Factor::SourceAlpha => (0.0, 1.0, Operand::SourceAlpha),
            Factor::OneMinusSourceAlpha => (1.0, -1.0, Operand::SourceAlpha),
            Factor::DestinationAlpha => (0.0, 1.0, Operand::DestinationAlpha),
            Factor::OneMinusDestinationAlpha => (1.0, -1.0, Operand::DestinationAlpha),
            Factor::DestinationColor => (0.0, 1.0, Operand::Destination),
            Factor::OneMinusDestinationColor => (1.0, -1.0, Operand::Destination),
            Factor::SourceAlphaSaturate if channel == ALPHA => (1.0, 0.0, Operand::SourceAlpha),
            Factor::SourceAlphaSaturate => (0.0, 1.0, Operand::Saturated),
            // These two differ from channel to channel. Naming `Source` keeps them out of `blend_by_source_alpha`.
            Factor::ConstantColor => (clamp(constant[channel], 0.0, 1.0), 0.0, Operand::Source),
            Factor::OneMinusConstantColor => (1.0 - clamp(constant[channel], 0.0, 1.0), 0.0, Operand::Source),
            Factor::ConstantAlpha => (clamp(constant[ALPHA], 0.0, 1.0), 0.0, Operand::SourceAlpha),
            Factor::OneMinusConstantAlpha => {
                (1.0 - clamp(constant[ALPHA], 0.0, 1.0), 0.0, Operand::SourceAlpha)
            }
        };
        Weight { base: sign * base, scale: sign * scale, operand }
    }

    #[inline(always)]
    fn at(self, operand: f32) -> f32 {
        self.base + self.scale * operand
    }
}

/// The weights of one channel's source and destination. `None` for `GL_MIN` and `GL_MAX`.
#[inline(always)]
fn weights(blend: &Blend, channel: usize) -> Option<[Weight; 2]> {
    let part = channel / ALPHA;
    let [source_sign, destination_sign] = match blend.equation[part] {
        Equation::Add => [1.0, 1.0],
        Equation::Subtract => [1.0, -1.0],
        Equation::ReverseSubtract => [-1.0, 1.0],
        Equation::Min | Equation::Max => return None,
    };
    Some([
        Weight::new(blend.source[part], source_sign, &blend.color, channel),
        Weight::new(blend.destination[part], destination_sign, &blend.color, channel),
    ])
}

/// The same, if they depend on nothing but the source's alpha.
#[inline(always)]
fn by_source_alpha(blend: &Blend, channel: usize) -> Option<[Weight; 2]> {
    let [source, destination] = weights(blend, channel)?;
    (source.operand == Operand::SourceAlpha && destination.operand == Operand::SourceAlpha)
        .then_some([source, destination])
}

/// One channel of a blend, in its place in a word.
#[inline(always)]
fn mix(channel: Channel, source: f32, old: u32, [own, under]: [f32; 2]) -> u32 {
    let most = channel.most as f32;
    to_whole(clamp(source * most * own + channel.whole(old) * under, 0.0, most)) << channel.shift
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
