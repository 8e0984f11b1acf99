//! The sizes of a texture's levels, and making one level from another.

use super::form::Form;
use super::{Format, TextureImage};
use crate::ScalarKind;
use crate::il::Target;
use std::array::from_fn;
use std::ops::Range;

/// The size of each level that a texture can have, from the base on.
pub(crate) fn level_sizes(target: Target, base: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    let axes = Form::of(target).axes();
    std::iter::successors(Some(base), move |size| {
        let halved = |axis: usize| if axis < axes { (size[axis] / 2).max(1) } else { size[axis] };
        size[..axes].iter().any(|&side| side > 1).then(|| std::array::from_fn(halved))
    })
}

impl TextureImage<'_> {
    /// What `glGenerateMipmap` makes of this image: the size and the bytes of the next level, in the same format and with
    /// nothing between its rows. There is none after the last level, nor for integers.
    ///
    /// Each texel is the mean of the box that it covers. sRGB is averaged as linear light. The target says whether the
    /// layers shrink too.
    pub fn next_level(&self, target: Target) -> Option<([u32; 3], Vec<u8>)> {
        let (format, size) = (self.format, self.next_size(target)?);
        let length = format.texel_bytes();
        let mut smaller = vec![0; size.iter().fold(length, |bytes, &side| bytes * side as usize)];
        let boxes = |axis: usize| -> Vec<_> {
            let (from, to) = (u64::from(self.size[axis]), u64::from(size[axis]));
            (0..to).map(|i| (i * from / to) as usize..((i + 1) * from).div_ceil(to) as usize).collect()
        };
        let (columns, rows, layers, mut sources) = (boxes(0), boxes(1), boxes(2), Vec::new());
        let row_boxes = layers.iter().flat_map(|zs| rows.iter().map(move |ys| (zs, ys)));
        for ((zs, ys), row) in row_boxes.zip(smaller.chunks_exact_mut(columns.len() * length)) {
            sources.clear();
            sources.extend(zs.clone().flat_map(|z| ys.clone().map(move |y| self.row(y, z))));
            match (format.layout().is_bytes, length) {
                (true, 1) => shrink_bytes::<1>(&sources, &columns, row),
                (true, 2) => shrink_bytes::<2>(&sources, &columns, row),
                (true, 3) => shrink_bytes::<3>(&sources, &columns, row),
                (true, _) => shrink_bytes::<4>(&sources, &columns, row),
                (false, _) => shrink_any(format, &sources, &columns, row),
            }
        }
        Some((size, smaller))
    }

    pub(crate) fn next_size(&self, target: Target) -> Option<[u32; 3]> {
        level_sizes(target, self.size).nth(1).filter(|_| self.format.texel_kind() == ScalarKind::Float)
    }
}

/// Makes a row of texels of `N` bytes, each from its range of columns in all of the sources.
fn shrink_bytes<const N: usize>(sources: &[&[u8]], columns: &[Range<usize>], row: &mut [u8]) {
    let texels = row.as_chunks_mut::<N>().0;
    // Nearly every box is two by two, and this loop is vectorised.
    if let [lower, upper] = *sources
        && lower.len() == 2 * N * texels.len()
    {
        let [lower, upper] = [lower, upper].map(|row| row.as_chunks::<N>().0.as_chunks().0);
        for ((texel, [a, b]), [c, d]) in texels.iter_mut().zip(lower).zip(upper) {
            *texel = from_fn(|i| {
                ((u16::from(a[i]) + u16::from(b[i]) + u16::from(c[i]) + u16::from(d[i]) + 2) / 4) as u8
            });
        }
        return;
    }
    for (texel, xs) in texels.iter_mut().zip(columns) {
        let covered = sources.iter().flat_map(|source| &source.as_chunks::<N>().0[xs.clone()]);
        let sums = covered.fold([0; N], |sums, texel| from_fn(|i| sums[i] + u32::from(texel[i])));
        let count = (xs.len() * sources.len()) as u32;
        *texel = sums.map(|sum| ((sum + count / 2) / count) as u8);
    }
}

fn shrink_any(format: Format, sources: &[&[u8]], columns: &[Range<usize>], row: &mut [u8]) {
    let length = format.texel_bytes();
    for (texel, xs) in row.chunks_exact_mut(length).zip(columns) {
        let covered =
            sources.iter().flat_map(|source| xs.clone().map(|x| format.decode(&source[x * length..])));
        let sums = covered.fold([0.0; 4], |sums, texel| from_fn(|i| sums[i] + f64::from(texel[i])));
        format.encode(sums.map(|sum| (sum / (xs.len() * sources.len()) as f64) as f32), texel);
    }
}
