//! Shading the vertices and quads that the caller's rasteriser gives.

use super::program::EsslcProgram;
use super::textures::{EsslcTextureQueries, EsslcTextures, with_textures};
use super::uniforms::EsslcUniforms;
use super::{
    ESSLC_INVALID_OPERATION, ESSLC_INVALID_VALUE, ESSLC_OK, ESSLC_OVER_BUDGET, EsslcStatus, array, array_mut,
    guard, status, to_stage,
};
use crate::Stage;
use crate::exec::{Engine, Executor, ShadeError, Textures};
use std::ffi::c_void;

/// One stage of a program, ready to run. Shading allocates nothing.
pub struct EsslcExecutor {
    pub(super) executor: Executor,
    stage: Stage,
    pub(super) queries: EsslcTextureQueries,
}

/// Prepares one stage of a program to run. Its uniforms start at zero unless they have initialisers, and its budget is
/// the "limits.executed_instructions" of the options that the program was linked or loaded with.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_executor_new(
    program: Option<&EsslcProgram>,
    stage: u32,
) -> Option<Box<EsslcExecutor>> {
    guard(|| {
        let (program, stage) = (program?, to_stage(stage)?);
        let mut executor = Executor::new(program.program.il(stage), Engine::default());
        executor.set_budget(program.budget.into());
        Some(Box::new(EsslcExecutor { executor, stage, queries: EsslcTextureQueries::default() }))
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

/// Takes the bytes of one uniform block, which it keeps until they are set again. `index` is that of the block's
/// `EsslcBlockPlacement` for the executor's stage; -1 does nothing. Bytes that are left out are zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_executor_set_block(
    executor: Option<&mut EsslcExecutor>,
    index: i64,
    bytes: *const c_void,
    length: usize,
) -> EsslcStatus {
    status(|| {
        // SAFETY: the caller passes null or `length` bytes.
        let (executor, bytes) = (executor?, unsafe { array(bytes.cast(), length) }?);
        if index != -1 {
            executor.executor.set_block(index.try_into().ok()?, bytes);
        }
        Some(ESSLC_OK)
    })
}

/// Copies the callbacks that answer `texelFetch` and `textureSize`. A new executor has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_executor_set_texture_queries(
    executor: Option<&mut EsslcExecutor>,
    queries: *const EsslcTextureQueries,
) -> EsslcStatus {
    status(|| {
        // SAFETY: the caller passes null or a struct that starts with its size, and is read whole only if that is enough.
        let (&size, executor) = (unsafe { queries.cast::<usize>().as_ref() }?, executor?);
        // SAFETY: it is not null, and has at least our size.
        executor.queries = (size >= size_of::<EsslcTextureQueries>()).then(|| unsafe { queries.read() })?;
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
    textures: Option<&EsslcTextures>,
    run: impl FnOnce(&mut Executor, &Registers, &mut Registers, &dyn Textures) -> Result<(), ShadeError>,
) -> Option<EsslcStatus> {
    if executor.stage != stage {
        return Some(ESSLC_INVALID_OPERATION);
    }
    let EsslcExecutor { executor, queries, .. } = executor;
    // SAFETY: the caller vouches for the input registers of so many invocations.
    let inputs = unsafe { array(inputs.cast(), invocations.checked_mul(executor.input_registers())?) }?;
    let output_registers = invocations.checked_mul(executor.output_registers())?;
    // SAFETY: the caller vouches for so many, and that they do not overlap the inputs.
    let outputs = unsafe { array_mut(outputs.cast(), output_registers) }?;
    Some(shade_status(with_textures(textures, *queries, |textures| run(executor, inputs, outputs, textures))))
}

pub(super) fn shade_status(result: Result<(), ShadeError>) -> EsslcStatus {
    match result {
        Ok(()) => ESSLC_OK,
        Err(ShadeError::OverBudget { .. }) => ESSLC_OVER_BUDGET,
        Err(ShadeError::ShortBuffer) => ESSLC_INVALID_VALUE,
    }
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
        shade(
            executor?,
            (Stage::Vertex, count),
            (inputs, outputs),
            textures,
            |executor, inputs, outputs, textures| executor.shade_vertices(count, inputs, outputs, textures),
        )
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
            textures,
            |executor, inputs, outputs, textures| executor.shade_quads(coverage, inputs, outputs, textures),
        )
    })
}
