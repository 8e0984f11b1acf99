//! Uniform values.

use super::options::{EsslcOptions, or_default};
use super::program::EsslcProgram;
use super::{ESSLC_OK, EsslcStatus, array, array_mut, gl_status, guard, lend, status, to_stage};
use crate::{GlError, UniformStore};
use std::mem::MaybeUninit;

/// The values of one program's uniforms.
pub struct EsslcUniforms(pub(super) UniformStore);

/// Makes the uniforms as they are after a link: zero unless they have initialisers, with a depth range of 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_uniforms_new(program: Option<&EsslcProgram>) -> Option<Box<EsslcUniforms>> {
    guard(|| Some(Box::new(EsslcUniforms(UniformStore::new(&program?.program)))))
}

/// Frees uniforms.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_uniforms_free(uniforms: Option<Box<EsslcUniforms>>) {
    drop(uniforms);
}

/// The numbers in `count` elements, unless the count is negative. Location -1 reads none, as in GL.
///
/// # Safety
/// `values` is null, or points to `count * each` numbers that do not change during `'a`.
unsafe fn numbers<'a, T>(location: i32, values: *const T, count: i32, each: u32) -> Option<&'a [T]> {
    let length = usize::try_from(count).ok()?.checked_mul(each as usize)?;
    // SAFETY: the caller vouches for `length` numbers, and no more are taken.
    unsafe { array(values, if location == -1 { 0 } else { length }) }
}

/// `glUniform1fv` to `glUniform4fv`, by the number of components.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_uniforms_set_floats(
    uniforms: Option<&mut EsslcUniforms>,
    location: i32,
    components: u32,
    count: i32,
    values: *const f32,
) -> EsslcStatus {
    status(|| {
        // SAFETY: the caller passes null or `count` elements of so many components.
        let values = unsafe { numbers(location, values, count, components) }?;
        gl_status(uniforms?.0.set_floats(location, components as usize, values))
    })
}

/// `glUniform1iv` to `glUniform4iv`, by the number of components.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_uniforms_set_ints(
    uniforms: Option<&mut EsslcUniforms>,
    location: i32,
    components: u32,
    count: i32,
    values: *const i32,
) -> EsslcStatus {
    status(|| {
        // SAFETY: the caller passes null or `count` elements of so many components.
        let values = unsafe { numbers(location, values, count, components) }?;
        gl_status(uniforms?.0.set_ints(location, components as usize, values))
    })
}

/// `glUniform1uiv` to `glUniform4uiv`, by the number of components.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_uniforms_set_uints(
    uniforms: Option<&mut EsslcUniforms>,
    location: i32,
    components: u32,
    count: i32,
    values: *const u32,
) -> EsslcStatus {
    status(|| {
        // SAFETY: the caller passes null or `count` elements of so many components.
        let values = unsafe { numbers(location, values, count, components) }?;
        gl_status(uniforms?.0.set_uints(location, components as usize, values))
    })
}

/// Every `glUniformMatrix` call of OpenGL ES 3.0, square or not. It can transpose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_uniforms_set_matrices_of_size(
    uniforms: Option<&mut EsslcUniforms>,
    location: i32,
    columns: u32,
    rows: u32,
    count: i32,
    transpose: bool,
    values: *const f32,
) -> EsslcStatus {
    status(|| {
        // SAFETY: the caller passes null or `count` matrices of this size.
        let values = unsafe { numbers(location, values, count, columns.checked_mul(rows)?) }?;
        gl_status(uniforms?.0.set_matrices_of_size(
            location,
            columns as usize,
            rows as usize,
            transpose,
            values,
        ))
    })
}

/// `glUniformMatrix2fv` to `glUniformMatrix4fv` of OpenGL ES 2.0, by the number of columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_uniforms_set_matrices(
    uniforms: Option<&mut EsslcUniforms>,
    location: i32,
    columns: u32,
    count: i32,
    transpose: bool,
    values: *const f32,
) -> EsslcStatus {
    status(|| {
        // SAFETY: the caller passes null or `count` matrices of so many columns.
        let values = unsafe { numbers(location, values, count, columns.checked_mul(columns)?) }?;
        gl_status(uniforms?.0.set_matrices(location, columns as usize, transpose, values))
    })
}

/// # Safety
/// `buffer` is null, or has room for the numbers.
unsafe fn copy_out<T>(
    numbers: Result<impl ExactSizeIterator<Item = T>, GlError>,
    buffer: *mut T,
) -> Option<EsslcStatus> {
    let numbers = match numbers {
        Ok(numbers) => numbers,
        Err(error) => return gl_status(Err(error)),
    };
    // SAFETY: the caller vouches for the room, which need not be initialised.
    let slots = unsafe { array_mut(buffer.cast::<MaybeUninit<T>>(), numbers.len()) }?;
    for (slot, number) in slots.iter_mut().zip(numbers) {
        slot.write(number);
    }
    Some(ESSLC_OK)
}

/// `glGetUniformfv`: writes the numbers of the one element at a location, at most 16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_uniforms_get_floats(
    uniforms: Option<&EsslcUniforms>,
    location: i32,
    values: *mut f32,
) -> EsslcStatus {
    // SAFETY: the caller passes null or room for the element's numbers.
    status(|| unsafe { copy_out(uniforms?.0.floats(location), values) })
}

/// `glGetUniformiv`: writes the numbers of the one element at a location, at most 16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_uniforms_get_ints(
    uniforms: Option<&EsslcUniforms>,
    location: i32,
    values: *mut i32,
) -> EsslcStatus {
    // SAFETY: the caller passes null or room for the element's numbers.
    status(|| unsafe { copy_out(uniforms?.0.ints(location), values) })
}

/// `glGetUniformuiv`: writes the numbers of the one element at a location, at most 16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_uniforms_get_uints(
    uniforms: Option<&EsslcUniforms>,
    location: i32,
    values: *mut u32,
) -> EsslcStatus {
    // SAFETY: the caller passes null or room for the element's numbers.
    status(|| unsafe { copy_out(uniforms?.0.uints(location), values) })
}

/// `glUniformBlockBinding`. The binding point must be below the options' "limits.uniform_buffer_bindings".
#[unsafe(no_mangle)]
pub extern "C" fn esslc_uniforms_set_block_binding(
    uniforms: Option<&mut EsslcUniforms>,
    block: u32,
    binding: u32,
    options: Option<&EsslcOptions>,
) -> EsslcStatus {
    status(|| gl_status(uniforms?.0.set_block_binding(block as usize, binding, &or_default(options).limits)))
}

/// The binding point of each of the program's `count` blocks. They last until the uniforms next change.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_uniforms_block_bindings(
    uniforms: Option<&EsslcUniforms>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const u32 {
    lend(uniforms.map(|uniforms| uniforms.0.block_bindings()), count)
}

/// `glDepthRangef`, for `gl_DepthRange`.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_uniforms_set_depth_range(
    uniforms: Option<&mut EsslcUniforms>,
    near_depth: f32,
    far_depth: f32,
) -> EsslcStatus {
    status(|| {
        uniforms?.0.set_depth_range(near_depth, far_depth);
        Some(ESSLC_OK)
    })
}

/// The check of `glValidateProgram` and of each draw call: samplers of two types must not share a unit.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_uniforms_validate(uniforms: Option<&EsslcUniforms>) -> EsslcStatus {
    status(|| gl_status(uniforms?.0.validate()))
}

/// A stage's `count` uniform registers, four floats each. They last until the uniforms next change.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_uniforms_registers(
    uniforms: Option<&EsslcUniforms>,
    stage: u32,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const f32 {
    lend(uniforms.zip(to_stage(stage)).map(|(uniforms, stage)| uniforms.0.registers(stage)), count).cast()
}

/// The texture unit of each of a stage's `count` sampler slots. They last until the uniforms next change.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_uniforms_texture_units(
    uniforms: Option<&EsslcUniforms>,
    stage: u32,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const u32 {
    lend(uniforms.zip(to_stage(stage)).map(|(uniforms, stage)| uniforms.0.texture_units(stage)), count)
}
