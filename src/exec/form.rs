//! What the textures of each [`Target`] are made of. Storing, filtering and loading them ask only this.

use crate::il::Target;

/// What the two-dimensional images of a texture's level are to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layers {
    /// There is only one.
    One,
    /// There are any number, and a lookup's third coordinate runs through them.
    Slices,
    /// They are the six faces of a cube, and a lookup's coordinates are a direction.
    Faces,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Form {
    pub layers: Layers,
    /// The layers are a third axis like the other two: they are blended, and mipmaps have fewer of them.
    pub is_volume: bool,
}

impl Form {
    pub const fn of(target: Target) -> Form {
        match target {
            Target::Texture2D | Target::Shadow2D => Form { layers: Layers::One, is_volume: false },
            Target::Texture3D => Form { layers: Layers::Slices, is_volume: true },
            Target::Cube | Target::ShadowCube => Form { layers: Layers::Faces, is_volume: false },
            Target::Array2D | Target::ShadowArray2D => Form { layers: Layers::Slices, is_volume: false },
        }
    }

    /// How many images make a level.
    #[inline(always)]
    pub const fn faces(self) -> usize {
        if matches!(self.layers, Layers::Faces) { 6 } else { 1 }
    }

    /// How many axes it is filtered along.
    #[inline(always)]
    pub const fn axes(self) -> usize {
        if self.is_volume { 3 } else { 2 }
    }
}
