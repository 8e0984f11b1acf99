//! Reads the texels that have been found, and weighs them.

use super::bytes::{ByteOrder, put_blends, put_texels};
use super::decode::{channels, normalised};
use super::locate::Footprints;
use super::places::ONE;
use super::read::{Source, shuffled};
use super::{Choice, Texels, load, of_one_length, store, vectors_in};
use crate::exec::format::{Field, Layout, Number};
use crate::exec::image::Image;
use crate::exec::wide::{CHUNK, Row};
use crate::exec::{Compare, TextureView};
use fearless_simd::prelude::*;

/// What a pass needs, copied so that the optimiser knows that writing texels leaves it alone.
pub(super) struct Blender<'a, S> {
    simd: S,
    images: &'a [Image<'a>],
    choice: Choice<'a>,
    /// Those of the image, if all read the same.
    bytes: &'a [u8],
    layout: &'static Layout,
    order: ByteOrder,
    texel_bytes: i32,
    /// Those that the shader reads and the format stores.
    channels: u8,
    compare: Option<Compare>,
    reference: Option<&'a [f32]>,
}

impl<'a, S: Simd> Blender<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        view: &'a TextureView<'a>,
        choice: Choice<'a>,
        read: u8,
        reference: Option<&'a [f32]>,
    ) -> Self {
        Blender {
            simd,
            images: &view.images,
            choice,
            bytes: &view.images[if let Choice::All(index) = choice { index } else { 0 }].bytes,
            layout: view.layout,
            order: ByteOrder::of(view.layout),
            texel_bytes: view.layout.bytes.into(),
            channels: read & view.stored_channels,
            compare: view.state.compare,
            reference,
        }
    }

    #[inline(always)]
    pub fn nearest<const BYTES: bool>(&self, offsets: &Row<i32>, texels: &mut Texels<'_>) {
        let (simd, mut texels) = (self.simd, of_one_length(texels));
        for at in vectors_in::<S>(texels[0].len()) {
            let (source, offsets) = (self.source(at), &offsets[at..at + S::i32s::LEN]);
            if BYTES {
                put_texels::<S>(
                    shuffled(simd, source.words(simd, offsets, 0), self.order.texel),
                    self.channels,
                    &mut texels,
                    at,
                );
                continue;
            }
            let (mut words, mut word) = (S::i32s::splat(simd, 0), None);
            for (channel, texels) in texels.iter_mut().enumerate() {
                let Some(field) = self.field(channel) else { continue };
                if word.replace(field.word()) != word {
                    words = source.words(simd, offsets, field.word());
                }
                let [mut values] = channels(simd, field, [words]);
                values = normalised::<S>(field, values);
                if let Some(compare) = self.compare {
                    [values] = self.compared(compare, field, [values], at);
                }
                store::<S, _>(values, texels, at);
            }
        }
    }

    #[inline(always)]
    pub fn linear<const BYTES: bool>(&self, footprints: &Footprints<'_>, texels: &mut Texels<'_>) {
        let mut texels = of_one_length(texels);
        for at in vectors_in::<S>(texels[0].len()) {
            let [lower, upper] = &footprints.weights;
            let weights = [load(self.simd, &lower[..], at), load(self.simd, &upper[..], at)];
            if BYTES {
                self.blend_bytes(footprints, weights, &mut texels, at);
            } else {
                self.blend_any(footprints, weights, &mut texels, at);
            }
        }
    }

    #[inline(always)]
    fn blend_bytes(
        &self,
        footprints: &Footprints<'_>,
        weights: [S::i32s; 2],
        texels: &mut Texels<'_>,
        at: usize,
    ) {
        let pairs = match self.pairs(footprints, at, self.order.pair) {
            Some(pairs) => pairs,
            None => {
                let [a, b, c, d] = self.corners(footprints, at, 0);
                [self.paired(a, b), self.paired(c, d)]
            }
        };
        put_blends::<S>(pairs, weights, self.channels, texels, at);
    }

    /// Two texels that were read apart, as one [`ByteOrder::pair`].
    #[inline(always)]
    fn paired(&self, left: S::i32s, right: S::i32s) -> [S::i32s; 2] {
        let (left, right) =
            (shuffled(self.simd, left, self.order.texel), shuffled(self.simd, right, self.order.texel));
        [(left & 0xFFFF) | (right << 16), ((left >> 16) & 0xFFFF) | (right & !0xFFFF)]
    }

    #[inline(always)]
    fn blend_any(
        &self,
        footprints: &Footprints<'_>,
        [lower, upper]: [S::i32s; 2],
        texels: &mut Texels<'_>,
        at: usize,
    ) {
        let (simd, zero) = (self.simd, S::f32s::splat(self.simd, 0.0));
        let (mut weights, mut words, mut word) = ([zero; 4], [lower; 4], None);
        for (weight, whole) in
            weights.iter_mut().zip([lower & 0xFFFF, lower >> 16, upper & 0xFFFF, upper >> 16])
        {
            *weight = whole.to_float::<S::f32s>() * (1.0 / ONE as f32);
        }
        for (channel, texels) in texels.iter_mut().enumerate() {
            let Some(field) = self.field(channel) else { continue };
            if word.replace(field.word()) != word {
                let orders = [0x0302_0100, 0x0302_0100 + self.texel_bytes * 0x0101_0101];
                let pairs = if self.texel_bytes <= 4 { self.pairs(footprints, at, orders) } else { None };
                words = match pairs {
                    Some([[a, b], [c, d]]) => [a, b, c, d],
                    None => self.corners(footprints, at, field.word()),
                };
            }
            let mut values = channels(simd, field, words);
            if let Some(compare) = self.compare {
                for values in &mut values {
                    *values = normalised::<S>(field, *values);
                }
                values = self.compared(compare, field, values, at);
            }
            let mut sums = zero;
            for corner in 0..4 {
                // An infinite texel that has no weight must not make a NaN.
                sums += weights[corner].simd_gt(0.0).select(values[corner] * weights[corner], zero);
            }
            store::<S, _>(
                if self.compare.is_some() { sums } else { normalised::<S>(field, sums) },
                texels,
                at,
            );
        }
    }

    /// For the lower and the upper row, two words from the eight bytes at the left texel, if the right one is among them.
    #[inline(always)]
    fn pairs(&self, footprints: &Footprints<'_>, at: usize, orders: [i32; 2]) -> Option<[[S::i32s; 2]; 2]> {
        if footprints.apart >> (at / S::i32s::LEN) & 1 != 0 {
            return None;
        }
        let (source, [lower, upper]) = (self.source(at), &footprints.lefts);
        Some([
            source.shuffled_eights(self.simd, &lower[at..at + S::i32s::LEN], orders),
            source.shuffled_eights(self.simd, &upper[at..at + S::i32s::LEN], orders),
        ])
    }

    /// The word that lies so far into the texel at each corner.
    #[inline(always)]
    fn corners(&self, footprints: &Footprints<'_>, at: usize, word: usize) -> [S::i32s; 4] {
        let (simd, source, vector) = (self.simd, self.source(at), at..at + S::i32s::LEN);
        let seams = footprints.seams.as_ref().filter(|_| footprints.apart >> (at / S::i32s::LEN) & 1 != 0);
        let (steps, mut rights): (S::i32s, _) = (load(simd, &footprints.steps[..], at), [0; CHUNK]);
        let mut words = [steps; 4];
        for (corner, words) in words.iter_mut().enumerate() {
            let lefts = &footprints.lefts[corner / 2][..];
            let (source, offsets) = match seams {
                Some(seams) => (
                    Source::Each(self.images, &seams.images[corner][vector.clone()]),
                    &seams.offsets[corner][at..],
                ),
                None if corner % 2 == 0 => (source, &lefts[at..]),
                None => {
                    store::<S, _>(steps + load::<S, S::i32s>(simd, lefts, at), &mut rights, 0);
                    // Loading a vector's numbers back is quicker than the optimiser's ways to take it apart.
                    (source, &std::hint::black_box(&rights)[..])
                }
            };
            *words = source.words(simd, &offsets[..S::i32s::LEN], word);
        }
        words
    }

    #[inline(always)]
    fn source(&self, at: usize) -> Source<'a> {
        let Choice::Each(indices) = self.choice else { return Source::One(self.bytes) };
        let indices = &indices[at..at + S::i32s::LEN];
        match S::i32s::from_slice(self.simd, indices).simd_eq(indices[0]).all_true() {
            true => Source::One(&self.images[indices[0] as usize].bytes),
            false => Source::Each(self.images, indices),
        }
    }

    #[inline(always)]
    fn field(&self, channel: usize) -> Option<Field> {
        if self.channels >> channel & 1 != 0 { self.layout.fields[channel] } else { None }
    }

    /// 1 where the reference compares so with the depth, and otherwise 0.
    #[inline(always)]
    fn compared<const N: usize>(
        &self,
        compare: Compare,
        field: Field,
        mut depths: [S::f32s; N],
        at: usize,
    ) -> [S::f32s; N] {
        let (zero, one) = (S::f32s::splat(self.simd, 0.0), S::f32s::splat(self.simd, 1.0));
        let mut references = if let Some(row) = self.reference { load(self.simd, row, at) } else { zero };
        if field.number == Number::Unorm {
            references = references.simd_gt(zero).select(references, zero).min(one);
        }
        macro_rules! each {
            ($test:ident ? $yes:ident : $no:ident) => {
                for depths in &mut depths {
                    *depths = references.$test(*depths).select($yes, $no);
                }
            };
        }
        match compare {
            Compare::Never => depths = [zero; N],
            Compare::Less => each!(simd_lt ? one : zero),
            Compare::Equal => each!(simd_eq ? one : zero),
            Compare::LessEqual => each!(simd_le ? one : zero),
            Compare::Greater => each!(simd_gt ? one : zero),
            Compare::NotEqual => each!(simd_eq ? zero : one),
            Compare::GreaterEqual => each!(simd_ge ? one : zero),
            Compare::Always => depths = [one; N],
        }
        depths
    }
}
