//! The caller's textures, which answer a shader's lookups.

use super::{ESSLC_OK, EsslcStatus, array_mut, guard, status};
use crate::exec::{Detail, Fetch, Lookup, SizeQuery, Textures};
use crate::il::Target;
use crate::{BasicType, ScalarKind};
use std::ffi::c_void;

/// `GL_TEXTURE_2D`, which also serves external images: see `esslc_lookup_is_external`.
pub const ESSLC_TEXTURE_2D: u32 = 0x0DE1;
/// `GL_TEXTURE_3D_OES`.
pub const ESSLC_TEXTURE_3D: u32 = 0x806F;
/// `GL_TEXTURE_CUBE_MAP`.
pub const ESSLC_TEXTURE_CUBE_MAP: u32 = 0x8513;
/// `GL_TEXTURE_2D_ARRAY`. A lookup's third coordinate is the layer, not yet rounded.
pub const ESSLC_TEXTURE_2D_ARRAY: u32 = 0x8C1A;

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
#[derive(Clone, Copy)]
pub struct EsslcTextures {
    /// Answers a lookup. It must return normally, and must not use the executor that called it.
    pub sample: Option<unsafe extern "C" fn(user: *mut c_void, lookup: *const EsslcLookup)>,
    /// Passed to `sample`.
    pub user: *mut c_void,
}

/// One `texelFetch` for each of several invocations. Any coordinate or level may be outside the texture, and must then
/// read zero. Later releases may add fields at the end.
#[repr(C)]
pub struct EsslcFetch {
    /// The texture unit, which is the value of the sampler uniform.
    pub unit: u32,
    /// One of the `ESSLC_TEXTURE_` kinds.
    pub target: u32,
    /// As `esslc_lookup_is_external` says of a lookup.
    pub is_external: bool,
    /// As `esslc_lookup_texel_type` says of a lookup.
    pub texel_type: u32,
    /// How many invocations there are; a multiple of four.
    pub lanes: usize,
    /// Each invocation's column, row, and slice or layer, with any offset added.
    pub coordinates: [*const i32; 3],
    /// Each invocation's level.
    pub levels: *const i32,
    /// Where each invocation's red, green, blue and alpha go.
    pub texels: [*mut f32; 4],
    /// The channels that the shader reads, red in bit 0. The others need not be written.
    pub channels: u32,
}

/// A `textureSize`. Later releases may add fields at the end.
#[repr(C)]
pub struct EsslcSizeQuery {
    /// The texture unit, which is the value of the sampler uniform.
    pub unit: u32,
    /// One of the `ESSLC_TEXTURE_` kinds.
    pub target: u32,
    /// As `esslc_lookup_is_external` says of a lookup.
    pub is_external: bool,
    /// The level, which may be any number.
    pub level: i32,
    /// The answer: the width, the height, and any depth or layers. They start as zeros, which mean no such level.
    pub size: [u32; 3],
}

/// More callbacks, under the rules of `EsslcTextures`. They get the `user` of the textures that shading is given,
/// and are not called without those. Either may be null.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EsslcTextureQueries {
    /// `sizeof(EsslcTextureQueries)`, so that later releases can add callbacks.
    pub struct_size: usize,
    /// Answers a `texelFetch`. With none, each gives 0, 0, 0, 1.
    pub fetch: Option<unsafe extern "C" fn(user: *mut c_void, fetch: *const EsslcFetch)>,
    /// Answers a `textureSize`. With none, each gives zeros.
    pub size: Option<unsafe extern "C" fn(user: *mut c_void, query: *mut EsslcSizeQuery)>,
}

/// All of the caller's callbacks.
struct Callbacks {
    textures: EsslcTextures,
    queries: EsslcTextureQueries,
}

/// Does `work` with the caller's callbacks, or straight with the units that they stand for.
pub(super) fn with_textures<R>(
    textures: Option<&EsslcTextures>,
    queries: EsslcTextureQueries,
    work: impl FnOnce(&dyn Textures) -> R,
) -> R {
    if let Some(units) = textures.and_then(EsslcTextures::units) {
        return work(units);
    }
    let none = EsslcTextures { sample: None, user: std::ptr::null_mut() };
    let queries = textures.map(|_| queries).unwrap_or_default();
    work(&Callbacks { textures: textures.copied().unwrap_or(none), queries })
}

pub(super) fn to_target(target: u32) -> Option<Target> {
    [Target::Texture2D, Target::Texture3D, Target::Cube, Target::Array2D]
        .into_iter()
        .find(|&it| gl_target(it) == target)
}

fn gl_target(target: Target) -> u32 {
    match target {
        Target::Texture2D | Target::Shadow2D => ESSLC_TEXTURE_2D,
        Target::Texture3D => ESSLC_TEXTURE_3D,
        Target::Cube | Target::ShadowCube => ESSLC_TEXTURE_CUBE_MAP,
        Target::Array2D | Target::ShadowArray2D => ESSLC_TEXTURE_2D_ARRAY,
    }
}

fn gl_type(texel_kind: ScalarKind) -> u32 {
    BasicType::vector(texel_kind, 1).gl_enum()
}

impl Textures for Callbacks {
    fn fetch(&self, fetch: &Fetch<'_>, texels: [&mut [f32]; 4]) {
        let Some(answer) = self.queries.fetch else { return ().fetch(fetch, texels) };
        let fetch = EsslcFetch {
            unit: fetch.unit,
            target: gl_target(fetch.target),
            is_external: fetch.is_external,
            texel_type: gl_type(fetch.texel_kind),
            lanes: texels[0].len(),
            coordinates: fetch.coordinates.map(<[i32]>::as_ptr),
            levels: fetch.levels.as_ptr(),
            texels: texels.map(<[f32]>::as_mut_ptr),
            channels: fetch.channels.into(),
        };
        // SAFETY: the caller gave this function and this `user`, and the slices outlive the call.
        unsafe { answer(self.textures.user, &fetch) }
    }

    fn size(&self, &SizeQuery { unit, target, is_external, level }: &SizeQuery) -> [u32; 3] {
        let mut query = EsslcSizeQuery { unit, target: gl_target(target), is_external, level, size: [0; 3] };
        if let Some(answer) = self.queries.size {
            // SAFETY: the caller gave this function and this `user`.
            unsafe { answer(self.textures.user, &mut query) }
        }
        query.size
    }

    fn sample(&self, lookup: &Lookup<'_>, texels: [&mut [f32]; 4]) {
        let EsslcTextures { sample: Some(sample), user } = self.textures else {
            return ().sample(lookup, texels);
        };
        let lookup = EsslcLookup {
            unit: lookup.unit,
            target: gl_target(lookup.target),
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
    pub(super) unsafe fn original(&self) -> Option<&Lookup<'_>> {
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

/// Within `sample`: `GL_FLOAT`, or `GL_INT` or `GL_UNSIGNED_INT` if the texels are integers. Copy those in as bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_lookup_texel_type(lookup: Option<&EsslcLookup>) -> u32 {
    // SAFETY: the caller is within `sample`, and passes the lookup that it was given.
    lookup.and_then(|lookup| unsafe { lookup.original() }).map_or(0, |lookup| gl_type(lookup.texel_kind))
}

/// Within `sample`: how many texels to add along axis 0, 1 or 2, at the level that is read and before wrapping.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_lookup_offset(lookup: Option<&EsslcLookup>, axis: usize) -> i32 {
    // SAFETY: the caller is within `sample`, and passes the lookup that it was given.
    lookup
        .and_then(|lookup| unsafe { lookup.original() }?.offset.get(axis))
        .map_or(0, |&texels| texels.into())
}

/// Within `sample`: for a shadow sampler, what each invocation compares the depths with, not clamped. The result goes
/// in red. Null for any other sampler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_lookup_reference(lookup: Option<&EsslcLookup>) -> *const f32 {
    // SAFETY: the caller is within `sample`, and passes the lookup that it was given.
    lookup
        .and_then(|lookup| unsafe { lookup.original() }?.reference)
        .map_or(std::ptr::null(), <[f32]>::as_ptr)
}

/// Within `sample`: the level of detail of invocation `lane`, with any bias, for a texture whose base level
/// has this size. At 0 or less, or NaN, the texture is magnified. `esslc_lookup_levels_of_detail` is many times quicker.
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

/// Within `sample`: writes `esslc_lookup_level_of_detail` for each of the lookup's `lanes` to `levels`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_lookup_levels_of_detail(
    lookup: Option<&EsslcLookup>,
    width: u32,
    height: u32,
    depth: u32,
    levels: *mut f32,
) -> EsslcStatus {
    status(|| {
        // SAFETY: the caller is within `sample`, and passes the lookup that it was given, and null or room for its lanes.
        let (lookup, levels) = unsafe { (lookup?.original()?, array_mut(levels, lookup?.lanes)?) };
        lookup.levels_of_detail([width, height, depth], levels);
        Some(ESSLC_OK)
    })
}

/// Where a lookup's level of detail comes from: rows with a float for each invocation, or null. If there is neither a
/// level nor gradients, it comes from the differences within each quad of four invocations.
#[repr(C)]
pub struct EsslcDetail {
    /// What to add to the level that the quads give.
    pub bias: *const f32,
    /// The level itself.
    pub level: *const f32,
    /// The derivatives of s, t and r, first in x and then in y.
    pub gradients: [[*const f32; 3]; 2],
}

/// Within `sample`: the lookup's bias, level or gradients.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_lookup_detail(lookup: Option<&EsslcLookup>) -> EsslcDetail {
    let null = std::ptr::null();
    let none = EsslcDetail { bias: null, level: null, gradients: [[null; 3]; 2] };
    // SAFETY: the caller is within `sample`, and passes the lookup that it was given.
    match lookup.and_then(|lookup| unsafe { lookup.original() }).map(|lookup| lookup.detail) {
        None | Some(Detail::Quads(None)) => none,
        Some(Detail::Quads(Some(bias))) => EsslcDetail { bias: bias.as_ptr(), ..none },
        Some(Detail::Level(level)) => EsslcDetail { level: level.as_ptr(), ..none },
        Some(Detail::Gradients(rows)) => {
            EsslcDetail { gradients: rows.map(|axes| axes.map(<[f32]>::as_ptr)), ..none }
        }
    }
}
