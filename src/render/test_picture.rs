//! The texture that a preview gives a sampler which has none.
//!
//! It has what filters act on: every hue, light and dark, hard edges and soft ones, a clear spot, and a grain for
//! shaders that expect noise. No two corners are alike, so a flip shows.

use crate::exec::form::{Form, Layers};
use crate::exec::{Compare, Filter, Format, Texture, TextureOptions, Wrap};
use crate::il::Target;
use crate::{BasicType, ScalarKind};

const LONGEST_SIDE: u32 = 2048;
const SQUARES: f32 = 8.0;

/// Its width, height and layers. A 2D one matches the picture, as the input of a filter would.
pub(super) fn size(target: Target, [width, height]: [u32; 2]) -> [u32; 3] {
    match Form::of(target) {
        Form { layers: Layers::One, .. } => [width.min(LONGEST_SIDE), height.min(LONGEST_SIDE), 1],
        Form { layers: Layers::Faces, .. } => [128, 128, 6],
        Form { is_volume: true, .. } => [32; 3],
        Form { is_volume: false, .. } => [128, 128, 4],
    }
}

pub(super) fn texture(sampler: BasicType, size: [u32; 3], filter: Filter, wrap: Wrap) -> Texture {
    let target = Target::of(sampler).expect("it is a sampler");
    let format = match sampler.texel_kind() {
        _ if target.is_shadow() => Format::Depth,
        Some(ScalarKind::Int) => Format::Rgba8i,
        Some(ScalarKind::Uint) => Format::Rgba8ui,
        _ => Format::Rgba8,
    };
    let mut options =
        TextureOptions { format, filter, wrap, compare: target.is_shadow().then_some(Compare::LessEqual) };
    if !options.can_blend() {
        options.filter = Filter::Nearest;
    }
    let [width, height, layers] = size;
    let centre = |index: u32, count: u32| (index as f32 + 0.5) / count as f32;
    let greatest = if format == Format::Rgba8i { 127.0 } else { 255.0 };
    let bytes = (0..width * height * layers).flat_map(|texel| {
        let (s, t) = (centre(texel % width, width), centre(texel / width % height, height));
        let [red, green, blue] = color(s, t, (texel / width / height) as f32 / layers as f32);
        let [red, green, blue] = [(red, 0), (green, 1), (blue, 2)]
            .map(|(it, channel)| 0.9 * it + 0.1 * grain(3 * texel + channel));
        let greatest = greatest * opacity(s, t);
        [red, green, blue, 1.0].map(|channel| (channel * greatest) as u8)
    });
    Texture::with(target, size, &bytes.collect::<Vec<_>>(), None, options)
        .expect("the options suit the sampler")
}

/// Chequered hues that brighten upwards, under a white ring. `turn` shifts the hues, to tell layers apart.
fn color(s: f32, t: f32, turn: f32) -> [f32; 3] {
    let squared_radius = (s - 0.5) * (s - 0.5) + (t - 0.5) * (t - 0.5);
    if (0.08..0.1).contains(&squared_radius) {
        return [1.0; 3];
    }
    let is_dark = ((s * SQUARES) as u32 + (t * SQUARES) as u32) % 2 == 1;
    let brightness = (0.35 + 0.65 * t) * if is_dark { 0.45 } else { 1.0 };
    [0.0, 4.0, 2.0].map(|phase| {
        let hue = (((5.0 * s + 6.0 * turn + phase) % 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0);
        brightness * (0.2 + 0.8 * hue)
    })
}

/// It falls in a spot at the upper left. It stops short of 0, because shaders divide by it.
fn opacity(s: f32, t: f32) -> f32 {
    let squared_distance = (s - 0.125) * (s - 0.125) + (t - 0.875) * (t - 0.875);
    (squared_distance * 200.0 - 0.5).clamp(0.02, 1.0)
}

/// A number from 0 to 1 that seems random.
fn grain(index: u32) -> f32 {
    let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x9E37_79B1);
    (mix(mix(mix(index))) >> 24) as f32 / 255.0
}
