//! How a shader asks for texels.

use super::format::absent_channel;
use super::wide::Vectors;
use super::{Detail, Fetch, SizeQuery, budget};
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
    for (channel, texels) in texels.into_iter().enumerate() {
        texels.fill(absent_channel(channel, texel_kind));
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

impl<'a> Lookup<'a> {
    /// A lookup of all four channels of floats, with no offset and no reference, for a back end of your own. Set any
    /// other fields afterwards. It is `None` unless all its rows have one length, which is a multiple of four.
    pub fn new(unit: u32, target: Target, coordinates: [&'a [f32]; 3], detail: Detail<'a>) -> Option<Self> {
        let (binding, [s, t, r]) =
            (Binding { unit, target, is_external: false, texel_kind: ScalarKind::Float }, coordinates);
        let lookup =
            Lookup { reference: None, ..binding.lookup([s, t, r, r], detail, [0; 3], 15, Vectors::widest()) };
        (s.len().is_multiple_of(4) && lookup.has_length(s.len())).then_some(lookup)
    }

    /// Whether every row has this length. The fields are public, so they need not.
    #[inline]
    pub(super) fn has_length(&self, count: usize) -> bool {
        self.fold_lengths(0, |differences, length| differences | (length ^ count)) == 0
    }

    /// The length of its shortest row, rounded down to whole quads.
    #[inline]
    pub(super) fn shortest_row(&self) -> usize {
        self.fold_lengths(usize::MAX, usize::min) & !3
    }

    #[inline(always)]
    fn fold_lengths(&self, start: usize, fold: impl Fn(usize, usize) -> usize) -> usize {
        let [s, t, r] = self.coordinates;
        let result = fold(fold(fold(start, s.len()), t.len()), r.len());
        let result = fold(result, self.reference.unwrap_or(s).len());
        match &self.detail {
            Detail::Quads(None) => result,
            Detail::Quads(Some(row)) | Detail::Level(row) => fold(result, row.len()),
            Detail::Gradients(rows) => {
                rows.as_flattened().iter().fold(result, |result, row| fold(result, row.len()))
            }
        }
    }
}
