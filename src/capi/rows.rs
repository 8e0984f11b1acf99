//! Shading a batch whose inputs and outputs are rows, with nothing to transpose.

use super::shade::{EsslcExecutor, shade_status};
use super::textures::{EsslcTextures, with_textures};
use super::{EsslcStatus, array_mut, lend, status};
use crate::exec::BATCH_SIZE;
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

/// The invocations in a batch. A row is one component of one register for all of them: so many floats, aligned to 64 bytes.
pub const ESSLC_BATCH_SIZE: usize = 128;
const _: () = assert!(ESSLC_BATCH_SIZE == BATCH_SIZE);

/// The input rows that the shader reads, each as register * 4 + component, and through `count` how many. They last as
/// long as the executor.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_executor_inputs_read(
    executor: Option<&EsslcExecutor>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const usize {
    lend(executor.map(|executor| executor.executor.inputs_read()), count)
}

/// Where the next batch's inputs go: four rows for each input register, one after another. Shading leaves them as they
/// are. The pointer lasts until the next call that is given the executor, other than as const.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_executor_input_rows(executor: Option<&mut EsslcExecutor>) -> *mut f32 {
    executor.map_or(null_mut(), |executor| executor.executor.input_rows().as_mut_ptr().cast())
}

/// The row of the last batch's output register * 4 + component, or null if there is no such output. It lasts likewise.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_executor_output_row(executor: Option<&EsslcExecutor>, output: usize) -> *const f32 {
    let executor =
        executor.map(|it| &it.executor).filter(|executor| output / 4 < executor.output_registers());
    executor.map_or(null(), |executor| executor.output_row(output).as_ptr())
}

/// Shades the batch in the input rows, of vertices or of fragments. `live` is two words with a bit for each invocation that
/// is wanted, the first in bit 0 of the first word, and discarding clears bits. Each four fragments are a quad, as in
/// `esslc_shade_quads`, and all four need inputs if any is live.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_shade_rows(
    executor: Option<&mut EsslcExecutor>,
    live: *mut u64,
    textures: Option<&EsslcTextures>,
) -> EsslcStatus {
    status(|| {
        // SAFETY: the caller passes null or two words.
        let (EsslcExecutor { executor, queries, .. }, live) = (executor?, unsafe { array_mut(live, 2) }?);
        let wanted = u128::from(live[1]) << 64 | u128::from(live[0]);
        let left = with_textures(textures, *queries, |textures| executor.shade_rows(wanted, textures));
        Some(shade_status(left.map(|left| live.copy_from_slice(&[left as u64, (left >> 64) as u64]))))
    })
}
