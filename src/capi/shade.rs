//! Shading, with the caller's rasteriser and textures.

use super::program::EsslcProgram;
use super::uniforms::EsslcUniforms;
use super::{
    ESSLC_INVALID_OPERATION, ESSLC_INVALID_VALUE, ESSLC_OK, ESSLC_OVER_BUDGET, EsslcStatus, array, array_mut,
    guard, status, to_stage,
};
use crate::Stage;
use crate::exec::{Engine, Executor, Lookup, ShadeError, Textures};
use crate::il::Target;
use std::ffi::c_void;

/// `GL_TEXTURE_2D`, which also serves external images: see `esslc_lookup_is_external`.
pub const ESSLC_TEXTURE_2D: u32 = 0x0DE1;
/// `GL_TEXTURE_3D_OES`.
pub const ESSLC_TEXTURE_3D: u32 = 0x806F;
/// `GL_TEXTURE_CUBE_MAP`.
pub const ESSLC_TEXTURE_CUBE_MAP: u32 = 0x8513;

/// One stage of a program, ready to run. Shading allocates nothing.
pub struct EsslcExecutor {
    executor: Executor,
    stage: Stage,
}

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

/// Prepares one stage of a program to run. Its uniforms start at zero, and its budget is the
/// "limits.executed_instructions" of the options that the program was linked or loaded with.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_executor_new(
    program: Option<&EsslcProgram>,
    stage: u32,
) -> Option<Box<EsslcExecutor>> {
    guard(|| {
        let (program, stage) = (program?, to_stage(stage)?);
        let mut executor = Executor::new(program.program.il(stage), Engine::default());
        executor.set_budget(program.budget.into());
        Some(Box::new(EsslcExecutor { executor, stage }))
    })
}

/// Frees an executor.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_executor_free(executor: Option<Box<EsslcExecutor>>) {
    drop(executor);
}

/// How many registers, of four floats each, one invocation takes.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_executor_input_registers(executor: Option<&EsslcExecutor>) -> usize {
    executor.map_or(0, |executor| executor.executor.input_registers())
}

/// How many registers, of four floats each, one invocation gives.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_executor_output_registers(executor: Option<&EsslcExecutor>) -> usize {
    executor.map_or(0, |executor| executor.executor.output_registers())
}

/// Starts a draw: copies the uniforms, which must be of the same program, and refills the budget.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_executor_set_uniforms(
    executor: Option<&mut EsslcExecutor>,
    uniforms: Option<&EsslcUniforms>,
) -> EsslcStatus {
    status(|| {
        executor?.executor.set_uniforms_from(&uniforms?.0);
        Some(ESSLC_OK)
    })
}

/// Sets the budget of executed instructions, past which shading stops with `ESSLC_OVER_BUDGET`.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_executor_set_budget(
    executor: Option<&mut EsslcExecutor>,
    instructions: u64,
) -> EsslcStatus {
    status(|| {
        executor?.executor.set_budget(instructions);
        Some(ESSLC_OK)
    })
}

type Registers = [[f32; 4]];

/// # Safety
/// The buffers are null, or hold the registers of so many invocations and do not overlap.
unsafe fn shade(
    executor: &mut EsslcExecutor,
    (stage, invocations): (Stage, usize),
    (inputs, outputs): (*const f32, *mut f32),
    run: impl FnOnce(&mut Executor, &Registers, &mut Registers) -> Result<(), ShadeError>,
) -> Option<EsslcStatus> {
    if executor.stage != stage {
        return Some(ESSLC_INVALID_OPERATION);
    }
    let executor = &mut executor.executor;
    // SAFETY: the caller vouches for the input registers of so many invocations.
    let inputs = unsafe { array(inputs.cast(), invocations.checked_mul(executor.input_registers())?) }?;
    let output_registers = invocations.checked_mul(executor.output_registers())?;
    // SAFETY: the caller vouches for so many, and that they do not overlap the inputs.
    let outputs = unsafe { array_mut(outputs.cast(), output_registers) }?;
    Some(match run(executor, inputs, outputs) {
        Ok(()) => ESSLC_OK,
        Err(ShadeError::OverBudget { .. }) => ESSLC_OVER_BUDGET,
        Err(ShadeError::ShortBuffer) => ESSLC_INVALID_VALUE,
    })
}

/// Shades `count` vertices, whose registers follow one another in `inputs` and in `outputs`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_shade_vertices(
    executor: Option<&mut EsslcExecutor>,
    count: usize,
    inputs: *const f32,
    outputs: *mut f32,
    textures: Option<&EsslcTextures>,
) -> EsslcStatus {
    // SAFETY: the caller passes null or separate buffers for `count` vertices.
    status(|| unsafe {
        shade(executor?, (Stage::Vertex, count), (inputs, outputs), |executor, inputs, outputs| {
            executor.shade_vertices(count, inputs, outputs, &textures)
        })
    })
}

/// Shades `count` quads of fragments. A quad is four invocations in `inputs` and `outputs`: at (x, y),
/// (x + 1, y), (x, y + 1) and (x + 1, y + 1). Bits 0 to 3 of its byte in `coverage` say which are covered,
/// and discarding clears them. All four need inputs, for derivatives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_shade_quads(
    executor: Option<&mut EsslcExecutor>,
    count: usize,
    coverage: *mut u8,
    inputs: *const f32,
    outputs: *mut f32,
    textures: Option<&EsslcTextures>,
) -> EsslcStatus {
    // SAFETY: the caller passes null or separate buffers for `count` quads.
    status(|| unsafe {
        let coverage = array_mut(coverage, count)?;
        shade(
            executor?,
            (Stage::Fragment, count.checked_mul(4)?),
            (inputs, outputs),
            |executor, inputs, outputs| executor.shade_quads(coverage, inputs, outputs, &textures),
        )
    })
}
