//! How a shader asks for single texels, and for a texture's size.

use super::Textures;
use super::lookup::Binding;
use super::wide::{BATCH_SIZE, Invocations, Vectors};
use crate::ScalarKind;
use crate::il::Target;

/// One `texelFetch` for each of several invocations. Their number is a multiple of four.
///
/// Any coordinate or level may be outside the texture, and must then read zero.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Fetch<'a> {
    /// The texture unit, which is the value of the sampler uniform.
    pub unit: u32,
    /// The kind of texture: 2D, 3D or an array.
    pub target: Target,
    /// As in a [`Lookup`](super::Lookup).
    pub is_external: bool,
    /// What the texels are: floats, or the bits of ints or uints.
    pub texel_kind: ScalarKind,
    /// Each invocation's column, row, and slice or layer, with any offset added. In 2D the last is 0.
    pub coordinates: [&'a [i32]; 3],
    /// Each invocation's level.
    pub levels: &'a [i32],
    /// The channels that the shader reads, red in bit 0. The others need not be written.
    pub channels: u8,
    pub(super) vectors: Vectors,
}

impl<'a> Fetch<'a> {
    /// Fetches of all four channels of floats, as [`Lookup::new`](super::Lookup::new) makes a lookup.
    pub fn new(unit: u32, target: Target, coordinates: [&'a [i32]; 3], levels: &'a [i32]) -> Option<Self> {
        let (is_external, texel_kind, vectors) = (false, ScalarKind::Float, Vectors::widest());
        (levels.len().is_multiple_of(4) && coordinates.iter().all(|row| row.len() == levels.len())).then_some(
            Fetch { unit, target, is_external, texel_kind, coordinates, levels, channels: 15, vectors },
        )
    }
}

/// A `textureSize`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SizeQuery {
    /// The texture unit, which is the value of the sampler uniform.
    pub unit: u32,
    /// The kind of texture.
    pub target: Target,
    /// As in a [`Lookup`](super::Lookup).
    pub is_external: bool,
    /// The level, which may be any number.
    pub level: i32,
}

impl SizeQuery {
    /// A query for a back end of your own.
    pub fn new(unit: u32, target: Target, level: i32) -> SizeQuery {
        SizeQuery { unit, target, is_external: false, level }
    }
}

fn integer(register: f32) -> i32 {
    register.to_bits().cast_signed()
}

impl Binding {
    /// `TXF`, given each lane of its source for at most a batch of invocations.
    pub(super) fn fetch(
        self,
        textures: &dyn Textures,
        source: [&[f32]; 4],
        offset: [i8; 3],
        channels: u8,
        vectors: Vectors,
        texels: [&mut [f32]; 4],
    ) {
        let Binding { unit, target, is_external, texel_kind } = self;
        let mut integers = [[0; BATCH_SIZE]; 4];
        for lane in (0..target.dimensions()).chain([3]) {
            let offset = offset.get(lane).map_or(0, |&offset| offset.into());
            for (to, &from) in integers[lane].iter_mut().zip(source[lane]) {
                *to = integer(from).wrapping_add(offset);
            }
        }
        let [x, y, z, levels] = integers.each_ref().map(|lane| &lane[..texels[0].len()]);
        let coordinates = [x, y, z];
        textures.fetch(
            &Fetch { unit, target, is_external, texel_kind, coordinates, levels, channels, vectors },
            texels,
        );
    }

    /// `TXQ`, for some invocations. It asks again only when the level changes, and gives how often it asked.
    pub(super) fn sizes(
        self,
        textures: &dyn Textures,
        levels: &[f32],
        invocations: Invocations,
        mut results: [&mut [f32]; 4],
    ) -> u32 {
        let Binding { unit, target, is_external, .. } = self;
        let (mut last_level, mut size, mut queries) = (None, [0; 4], 0);
        for invocation in (0..levels.len()).filter(|invocation| invocations >> invocation & 1 != 0) {
            let level = integer(levels[invocation]);
            if last_level.replace(level) != Some(level) {
                let answer = textures.size(&SizeQuery { unit, target, is_external, level });
                size[..target.sizes()].copy_from_slice(&answer[..target.sizes()]);
                queries += 1;
            }
            for (result, side) in results.iter_mut().zip(size) {
                result[invocation] = f32::from_bits(side);
            }
        }
        queries
    }
}
