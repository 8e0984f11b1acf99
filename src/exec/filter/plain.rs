//! The commonest pass, in loops that hold nothing else: one image of a format made of bytes, with no offset.
//!
//! It gives the same bits as the general pass, to which it leaves the chunks that read across an edge. The
//! loops are many and short, because then the processor overlaps more of their trips.

use super::bytes::{ByteOrder, put_blends, put_texels};
use super::pass::Pass;
use super::places::{Axis, ONE, corner_weights};
use super::read::{shuffled_eights, shuffled_words};
use super::{Texels, load, of_one_length, store, vectors_in};
use crate::exec::Wrap;
use crate::exec::form::Layers;
use crate::exec::image::Image;
use crate::exec::wide::{BATCH_SIZE, CHUNK, Row};
use fearless_simd::prelude::*;

/// Gives a bit for each chunk that it has left unanswered.
#[inline(always)]
pub(super) fn nearest<S: Simd>(simd: S, pass: &Pass<'_>, image: &Image<'_>, texels: &mut Texels<'_>) -> u32 {
    let (mut texels, mut offsets, mut unanswered) = (of_one_length(texels), Row([0; BATCH_SIZE]), 0);
    let (count, layout) = (texels[0].len(), pass.view.layout);
    let (s, t) = (&pass.coordinates[0][..count], &pass.coordinates[1][..count]);
    let ([across, up], stride, texel_bytes) =
        (axes(simd, image, pass.view.state.wrap), image.strides[0] as i32, i32::from(layout.bytes));
    for at in vectors_in::<S>(count) {
        let (x, y) = (across.nearest(load(simd, s, at)), up.nearest(load(simd, t, at)));
        store::<S, _>(y * stride + x * texel_bytes, &mut offsets[..], at);
    }
    let (bytes, order, channels) = (&image.bytes[..], ByteOrder::of(layout).texel, pass.channels());
    for at in vectors_in::<S>(count) {
        match shuffled_words(simd, bytes, &offsets[at..at + S::i32s::LEN], order) {
            Some(words) => put_texels::<S>(words, channels, &mut texels, at),
            None => unanswered |= 1 << (at / CHUNK),
        }
    }
    unanswered
}

/// Gives a bit for each chunk that it has left unanswered. The image has at least two texels a side.
#[inline(always)]
pub(super) fn linear<S: Simd>(simd: S, pass: &Pass<'_>, image: &Image<'_>, texels: &mut Texels<'_>) -> u32 {
    let (mut texels, mut unanswered) = (of_one_length(texels), 0);
    let [mut offsets, mut lower_weights, mut upper_weights] = [Row([0; BATCH_SIZE]); 3];
    let (count, layout) = (texels[0].len(), pass.view.layout);
    let (s, t) = (&pass.coordinates[0][..count], &pass.coordinates[1][..count]);
    // Filtering goes on past the edges of a cube's face, as it does where an image repeats.
    let wrap = if pass.view.form.layers == Layers::Faces { [Wrap::Repeat; 3] } else { pass.view.state.wrap };
    let ([across, up], stride, texel_bytes) =
        (axes(simd, image, wrap), image.strides[0] as i32, i32::from(layout.bytes));
    for at in vectors_in::<S>(count) {
        store::<S, _>(across.positions(load(simd, s, at)), &mut lower_weights[..], at);
        store::<S, _>(up.positions(load(simd, t, at)), &mut upper_weights[..], at);
    }
    for at in vectors_in::<S>(count) {
        let (x, rightward) = across.inner_span(load(simd, &lower_weights[..], at));
        let (y, upward) = up.inner_span(load(simd, &upper_weights[..], at));
        let [lower, upper] = corner_weights::<S>(rightward, upward);
        // An offset that no image has marks a footprint that is not wholly inside.
        let outside = (rightward | upward | (-rightward.max(upward) + ONE)) & i32::MIN;
        store::<S, _>((y * stride + x * texel_bytes) | outside, &mut offsets[..], at);
        store::<S, _>(lower, &mut lower_weights[..], at);
        store::<S, _>(upper, &mut upper_weights[..], at);
    }
    let uppers = &image.bytes[stride as usize..];
    let (lowers, orders, channels) =
        (&image.bytes[..uppers.len()], ByteOrder::of(layout).pair, pass.channels());
    for at in vectors_in::<S>(count) {
        let offsets = &offsets[at..at + S::i32s::LEN];
        if let Some(lower) = shuffled_eights(simd, lowers, offsets, orders)
            && let Some(upper) = shuffled_eights(simd, uppers, offsets, orders)
        {
            let weights = [load(simd, &lower_weights[..], at), load(simd, &upper_weights[..], at)];
            put_blends::<S>([lower, upper], weights, channels, &mut texels, at);
        } else {
            unanswered |= 1 << (at / CHUNK);
        }
    }
    unanswered
}

#[inline(always)]
fn axes<S: Simd>(simd: S, image: &Image<'_>, wrap: [Wrap; 3]) -> [Axis<S>; 2] {
    let [width, height, _] = image.size;
    [
        Axis { lengths: S::i32s::splat(simd, width as i32), wrap: wrap[0], offset: 0 },
        Axis { lengths: S::i32s::splat(simd, height as i32), wrap: wrap[1], offset: 0 },
    ]
}
