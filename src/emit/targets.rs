//! What each kind of texture is in ARB and in SPIR-V. A new one needs an arm in [`Texture::of`].

use crate::il::Target;
use spirv::Dim;

pub(super) struct Texture {
    /// Its name in ARB assembly, if that has it.
    pub arb: Option<&'static str>,
    pub spirv: Dim,
}

impl Texture {
    pub fn of(target: Target) -> Texture {
        match target {
            Target::Texture2D => Texture { arb: Some("2D"), spirv: Dim::Dim2D },
            Target::Texture3D => Texture { arb: Some("3D"), spirv: Dim::Dim3D },
            Target::Cube => Texture { arb: Some("CUBE"), spirv: Dim::DimCube },
            _ => todo!(),
        }
    }
}
