//! What each kind of texture is in ARB and in SPIR-V. A new one needs an arm in [`Texture::of`].

use crate::il::Target;
use spirv::Dim;

pub(super) struct Texture {
    /// Its name in ARB assembly, if that has it.
    pub arb: Option<&'static str>,
    pub spirv: Dim,
    pub has_layers: bool,
}

impl Texture {
    pub fn of(target: Target) -> Texture {
        let (arb, spirv, has_layers) = match target {
            Target::Texture2D => (Some("2D"), Dim::Dim2D, false),
            Target::Texture3D => (Some("3D"), Dim::Dim3D, false),
            Target::Cube => (Some("CUBE"), Dim::DimCube, false),
            Target::Shadow2D => (None, Dim::Dim2D, false),
            Target::ShadowCube => (None, Dim::DimCube, false),
            Target::Array2D | Target::ShadowArray2D => (None, Dim::Dim2D, true),
        };
        Texture { arb, spirv, has_layers }
    }
}
