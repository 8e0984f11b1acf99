//! What each kind of texture is in ARB, SPIR-V and GLSL 1.20. A new one needs an arm in [`Texture::of`].

use crate::il::Target;
use spirv::Dim;

pub(super) struct Texture {
    /// Its name in ARB assembly, if that has it.
    pub arb: Option<&'static str>,
    /// The function that reads it in GLSL 1.20, if that has it.
    pub glsl_120: Option<&'static str>,
    pub spirv: Dim,
    pub has_layers: bool,
}

impl Texture {
    pub fn of(target: Target) -> Texture {
        let (arb, glsl_120, spirv, has_layers) = match target {
            Target::Texture2D => (Some("2D"), Some("texture2D"), Dim::Dim2D, false),
            Target::Texture3D => (Some("3D"), Some("texture3D"), Dim::Dim3D, false),
            Target::Cube => (Some("CUBE"), Some("textureCube"), Dim::DimCube, false),
            Target::Shadow2D => (None, Some("shadow2D"), Dim::Dim2D, false),
            Target::ShadowCube => (None, None, Dim::DimCube, false),
            Target::Array2D | Target::ShadowArray2D => (None, None, Dim::Dim2D, true),
        };
        Texture { arb, glsl_120, spirv, has_layers }
    }
}
