//! How a shader asks for texels.

use super::cube::onto_face;
use super::form::{Form, Layers};
use super::wide::Vectors;
use super::{Fetch, SizeQuery, budget, math};
use crate::il::Target;
use crate::{BasicType, ScalarKind, Shader};

/// The textures that a shader can sample. `()` has none.
pub trait Textures {
    /// Answers a batch of lookups. `texels` are red, green, blue and alpha, each as long as the coordinates.
    /// Integers go in as their bits, through [`f32::from_bits`].
    fn sample(&self, lookup: &Lookup<'_>, texels: [&mut [f32]; 4]);

    /// Answers a batch of `texelFetch`es, likewise. By default there is no texture, and each reads 0, 0, 0, 1.
    fn fetch(&self, fetch: &Fetch<'_>, texels: [&mut [f32]; 4]) {
        read_no_texture(fetch.texel_kind, texels);
    }

    /// The width, the height, and any depth or layers of a level. A level that is missing, as all are by default,
    /// has zeros.
    fn size(&self, _query: &SizeQuery) -> [u32; 3] {
        [0; 3]
    }

    /// What [the budget](super::Executor::set_budget) pays for 128 invocations of such a lookup on the SIMD
    /// engine, in units of about 100 ns. Override it if your sampling is much slower or quicker than the
    /// default, 24.
    fn cost(&self, _lookup: &Lookup<'_>) -> u32 {
        budget::UNKNOWN_TEXTURE
    }
}

impl Textures for () {
    fn sample(&self, lookup: &Lookup<'_>, texels: [&mut [f32]; 4]) {
        read_no_texture(lookup.texel_kind, texels);
    }

    fn cost(&self, _: &Lookup<'_>) -> u32 {
        0
    }
}

fn read_no_texture(texel_kind: ScalarKind, texels: [&mut [f32]; 4]) {
    let one = if texel_kind == ScalarKind::Float { 1.0 } else { f32::from_bits(1) };
    for (channel, value) in texels.into_iter().zip([0.0, 0.0, 0.0, one]) {
        channel.fill(value);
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
    /// Each invocation's s, t and r, already divided if the lookup is projective. A 2D lookup's r means nothing,
    /// and an array's is its layer, not yet rounded.
    pub coordinates: [&'a [f32]; 3],
    /// How many texels to add along each axis, at the level that is read and before wrapping.
    pub offset: [i8; 3],
    /// For a shadow target, what each invocation compares the depths with: divided like the coordinates, and not
    /// clamped. The result goes in red.
    pub reference: Option<&'a [f32]>,
    /// What the texels are: floats, or the bits of ints or uints.
    pub texel_kind: ScalarKind,
    /// Where the level of detail comes from.
    pub detail: Detail<'a>,
    /// The channels that the shader reads, red in bit 0. The others need not be written.
    pub channels: u8,
    pub(super) vectors: Vectors,
}

/// The texture that one sampler slot reads.
#[derive(Clone, Copy, Debug)]
pub(super) struct Binding {
    pub unit: u32,
    pub target: Target,
    pub is_external: bool,
    pub texel_kind: ScalarKind,
}

impl Binding {
    /// One for each of a shader's sampler slots, on unit 0.
    pub fn all(shader: &Shader) -> Vec<Binding> {
        let binding = |ty: Option<BasicType>| Binding {
            unit: 0,
            target: ty.and_then(Target::of).unwrap_or_default(),
            is_external: ty == Some(BasicType::SamplerExternal),
            texel_kind: ty.and_then(BasicType::texel_kind).unwrap_or(ScalarKind::Float),
        };
        shader.sampler_types().into_iter().map(binding).collect()
    }

    /// Any units that are left out are 0.
    pub fn set_units(bindings: &mut [Binding], units: &[u32]) {
        for (slot, binding) in bindings.iter_mut().enumerate() {
            binding.unit = units.get(slot).copied().unwrap_or(0);
        }
    }

    /// `source` is each lane of the instruction's first source, after any division.
    #[inline(always)]
    pub fn lookup<'a>(
        self,
        source: [&'a [f32]; 4],
        detail: Detail<'a>,
        offset: [i8; 3],
        channels: u8,
        vectors: Vectors,
    ) -> Lookup<'a> {
        let (Binding { unit, target, is_external, texel_kind }, [s, t, r, _]) = (self, source);
        let (coordinates, reference) = ([s, t, r], target.is_shadow().then(|| source[target.dimensions()]));
        Lookup {
            unit,
            target,
            is_external,
            coordinates,
            offset,
            reference,
            texel_kind,
            detail,
            channels,
            vectors,
        }
    }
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
