//! The sizes of a texture's levels, and making one level from another.

use super::form::Form;
use crate::il::Target;

/// The size of each level that a texture can have, from the base on.
pub(crate) fn level_sizes(target: Target, base: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    let axes = Form::of(target).axes();
    std::iter::successors(Some(base), move |size| {
        let halved = |axis: usize| if axis < axes { (size[axis] / 2).max(1) } else { size[axis] };
        size[..axes].iter().any(|&side| side > 1).then(|| std::array::from_fn(halved))
    })
}

/// The next mipmap level: each texel is the mean of the box that it covers.
pub(super) fn shrink(texels: &[[u8; 4]], from: [u32; 3], to: [u32; 3]) -> Vec<[u8; 4]> {
    let (from, to) = (from.map(|side| side as usize), to.map(|side| side as usize));
    let boxes = |axis: usize| -> Vec<_> {
        (0..to[axis]).map(|i| i * from[axis] / to[axis]..((i + 1) * from[axis]).div_ceil(to[axis])).collect()
    };
    let (columns, rows, layers) = (boxes(0), boxes(1), boxes(2));
    let mut smaller = Vec::with_capacity(to.iter().product());
    for (zs, ys) in layers.iter().flat_map(|zs| rows.iter().map(move |ys| (zs, ys))) {
        smaller.extend(columns.iter().map(|xs| {
            let mut sum = [0; 4];
            for row in zs.clone().flat_map(|z| ys.clone().map(move |y| (z * from[1] + y) * from[0])) {
                for texel in &texels[row + xs.start..row + xs.end] {
                    sum = std::array::from_fn(|channel| sum[channel] + u32::from(texel[channel]));
                }
            }
            let count = (xs.len() * ys.len() * zs.len()) as u32;
            sum.map(|channel| ((channel + count / 2) / count) as u8)
        }));
    }
    smaller
}
