//! The caller's textures, which answer a shader's lookups.

use super::guard;
use crate::exec::{Lookup, Textures};
use crate::il::Target;
use std::ffi::c_void;

/// `GL_TEXTURE_2D`, which also serves external images: see `esslc_lookup_is_external`.
pub const ESSLC_TEXTURE_2D: u32 = 0x0DE1;
/// `GL_TEXTURE_3D_OES`.
pub const ESSLC_TEXTURE_3D: u32 = 0x806F;
/// `GL_TEXTURE_CUBE_MAP`.
pub const ESSLC_TEXTURE_CUBE_MAP: u32 = 0x8513;

/// One texture lookup for each of several invocations. Those whose result is not used may hold anything,
/// NaN and infinity included.
#[repr(C)]
pub struct EsslcLookup {
    /// The texture unit, which is the value of the sampler uniform.
    pub unit: u32,
    /// One of the `ESSLC_TEXTURE_` kinds.
    pub target: u32,
    /// How many invocations there are; a multiple of four.
    pub lanes: usize,
    /// Each invocation's s, t and r, already divided if the lookup is projective.
    pub coordinates: [*const f32; 3],
    /// Where each invocation's red, green, blue and alpha go.
    pub texels: [*mut f32; 4],
    /// The channels that the shader reads, red in bit 0. The others need not be written.
    pub channels: u32,
    /// For the `esslc_lookup_` functions.
    pub internal: *const c_void,
}

/// The caller's textures. With none, every lookup gives 0, 0, 0, 1.
#[repr(C)]
pub struct EsslcTextures {
    /// Answers a lookup. It must return normally, and must not use the executor that called it.
    pub sample: Option<unsafe extern "C" fn(user: *mut c_void, lookup: *const EsslcLookup)>,
    /// Passed to `sample`.
    pub user: *mut c_void,
}

impl Textures for Option<&EsslcTextures> {
    fn sample(&self, lookup: &Lookup<'_>, texels: [&mut [f32]; 4]) {
        let Some(&EsslcTextures { sample: Some(sample), user }) = *self else {
            return ().sample(lookup, texels);
        };
        let lookup = EsslcLookup {
            unit: lookup.unit,
            target: match lookup.target {
                Target::Texture2D => ESSLC_TEXTURE_2D,
                Target::Texture3D => ESSLC_TEXTURE_3D,
                Target::Cube => ESSLC_TEXTURE_CUBE_MAP,
                _ => todo!(),
            },
            lanes: texels[0].len(),
            coordinates: lookup.coordinates.map(<[f32]>::as_ptr),
            texels: texels.map(<[f32]>::as_mut_ptr),
            channels: lookup.channels.into(),
            internal: std::ptr::from_ref(lookup).cast(),
        };
        // SAFETY: the caller gave this function with this `user`, and the slices outlive the call.
        unsafe { sample(user, &lookup) }
    }
}

impl EsslcLookup {
    /// # Safety
    /// `sample` was given this lookup, and has not returned.
    unsafe fn original(&self) -> Option<&Lookup<'_>> {
        // SAFETY: `internal` points to the `Lookup` that is borrowed until `sample` returns.
        unsafe { self.internal.cast::<Lookup>().as_ref() }
    }
}

/// Within `sample`: whether the sampler is a `samplerExternalOES`. Its target is then `ESSLC_TEXTURE_2D`, and
/// its texture is the one bound to the unit's `GL_TEXTURE_EXTERNAL_OES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_lookup_is_external(lookup: Option<&EsslcLookup>) -> bool {
    // SAFETY: the caller is within `sample`, and passes the lookup that it was given.
    lookup.and_then(|lookup| unsafe { lookup.original() }).is_some_and(|lookup| lookup.is_external)
}

/// Within `sample`: the level of detail of invocation `lane`, with any bias, for a texture whose base level
/// has this size. At 0 or less, or NaN, the texture is magnified.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_lookup_level_of_detail(
    lookup: Option<&EsslcLookup>,
    lane: usize,
    width: u32,
    height: u32,
    depth: u32,
) -> f32 {
    let level = || {
        // SAFETY: the caller is within `sample`, and passes the lookup that it was given.
        let lookup = unsafe { lookup.filter(|lookup| lane < lookup.lanes)?.original() }?;
        Some(lookup.level_of_detail(lane, [width, height, depth]))
    };
    guard(level).unwrap_or(0.0)
}
