//! How a shader asks for texels.

use super::form::{Form, Layers};
use super::wide::Vectors;
use super::{budget, math};
use crate::il::Target;
use crate::{BasicType, Shader};

/// The textures that a shader can sample. `()` has none.
pub trait Textures {
    /// Answers a batch of lookups. `texels` are red, green, blue and alpha, each as long as the coordinates.
    fn sample(&self, lookup: &Lookup<'_>, texels: [&mut [f32]; 4]);

    /// What [the budget](super::Executor::set_budget) pays for 128 invocations of such a lookup on the SIMD
    /// engine, in units of about 100 ns. Override it if your sampling is much slower or quicker than the
    /// default, 24.
    fn cost(&self, _lookup: &Lookup<'_>) -> u32 {
        budget::UNKNOWN_TEXTURE
    }
}

impl Textures for () {
    fn sample(&self, _: &Lookup<'_>, texels: [&mut [f32]; 4]) {
        for (channel, value) in texels.into_iter().zip([0.0, 0.0, 0.0, 1.0]) {
            channel.fill(value);
        }
    }

    fn cost(&self, _: &Lookup<'_>) -> u32 {
        0
    }
}

/// One lookup for each of several invocations. Their number is a multiple of four.
///
/// Invocations whose result is not used may hold anything, NaN and infinity included.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lookup<'a> {
    /// The texture unit, which is the value of the sampler uniform.
    pub unit: u32,
    /// The kind of texture.
    pub target: Target,
    /// The sampler is a `samplerExternalOES`: the target is 2D, and the texture is the one bound to the
    /// unit's `GL_TEXTURE_EXTERNAL_OES`.
    pub is_external: bool,
    /// Each invocation's s, t and r, already divided if the lookup is projective. A 2D lookup's r means nothing.
    pub coordinates: [&'a [f32]; 3],
    /// Where the level of detail comes from.
    pub detail: Detail<'a>,
    /// The channels that the shader reads, red in bit 0. The others need not be written.
    pub channels: u8,
    pub(super) vectors: Vectors,
}

/// Whether each of a shader's sampler slots is for an external image.
pub(super) fn external_slots(shader: &Shader) -> Vec<bool> {
    shader.sampler_types().into_iter().map(|ty| ty == Some(BasicType::SamplerExternal)).collect()
}

/// Where a [`Lookup`]'s level of detail comes from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Detail<'a> {
    /// From the differences within each quad of four invocations, plus each invocation's bias, if given.
    Quads(Option<&'a [f32]>),
    /// It is given for each invocation.
    Level(&'a [f32]),
    /// From each invocation's derivatives of s, t and r, first in x and then in y.
    Gradients([[&'a [f32]; 3]; 2]),
}

impl Lookup<'_> {
    /// An invocation's level of detail (lambda, in section 3.7.7 of OpenGL ES 2.0), for a texture whose base
    /// level has this width, height and depth. At 0 or less, or NaN, the texture is magnified.
    pub fn level_of_detail(&self, invocation: usize, size: [u32; 3]) -> f32 {
        match self.detail {
            Detail::Quads(bias) => {
                let first = invocation & !3;
                let towards = |other: usize| self.coordinates.map(|values| values[other] - values[first]);
                self.level_from(first, [towards(first + 1), towards(first + 2)], size)
                    + bias.map_or(0.0, |bias| bias[invocation])
            }
            Detail::Level(levels) => levels[invocation],
            Detail::Gradients(gradients) => {
                self.level_from(invocation, gradients.map(|axes| axes.map(|values| values[invocation])), size)
            }
        }
    }

    fn level_from(&self, invocation: usize, gradients: [[f32; 3]; 2], size: [u32; 3]) -> f32 {
        let [x, y] = gradients.map(|gradient| {
            let [ds, dt, dr] = match Form::of(self.target) {
                Form { is_volume: true, .. } => gradient,
                Form { layers: Layers::One | Layers::Slices, .. } => [gradient[0], gradient[1], 0.0],
                Form { layers: Layers::Faces, .. } => {
                    let direction = self.coordinates.map(|values| values[invocation]);
                    let (_, [s, t, major]) = onto_face(direction, direction);
                    let (_, [ds, dt, dmajor]) = onto_face(direction, gradient);
                    let scale = 0.5 / (major * major);
                    [(ds * major - s * dmajor) * scale, (dt * major - t * dmajor) * scale, 0.0]
                }
            };
            let [du, dv, dw] = [ds * size[0] as f32, dt * size[1] as f32, dr * size[2] as f32];
            du * du + dv * dv + dw * dw
        });
        0.5 * math::log2(x.max(y))
    }
}

/// The cube face that `direction` points at, and `vector` along that face's s, t and outward axes
/// (table 3.21 of OpenGL ES 2.0).
#[inline(always)]
pub(super) fn onto_face(direction: [f32; 3], [x, y, z]: [f32; 3]) -> (u32, [f32; 3]) {
    let (along_x, along_y, along_z) = (direction[0].abs(), direction[1].abs(), direction[2].abs());
    let (is_x, is_y) = ((along_x >= along_y) & (along_x >= along_z), along_y >= along_z);
    let pick = |for_x, for_y, for_z| {
        let other = if is_y { for_y } else { for_z };
        if is_x { for_x } else { other }
    };
    let negative = pick(direction[0], direction[1], direction[2]) < 0.0;
    let sign = if negative { -1.0 } else { 1.0 };
    let face = math::to_whole(pick(0.0, 2.0, 4.0)) + u32::from(negative);
    (face, [pick(-z * sign, x, x * sign), pick(-y, z * sign, -y), pick(x, y, z) * sign])
}
