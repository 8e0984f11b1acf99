//! Setting and reading uniforms. `UniformStore` has the rules.

use crate::boundary::{In, Out, Result, natural, require};
use crate::context::Context;
use crate::enums::*;
use crate::programs::with_program;
use esslc::{GlError, UniformStore};

fn set(gl: &Context, set: impl FnOnce(&mut UniformStore) -> std::result::Result<(), GlError>) -> Result {
    let mut program = gl.program.as_ref().ok_or(GL_INVALID_OPERATION)?.program()?;
    set(&mut program.executable.as_mut().ok_or(GL_INVALID_OPERATION)?.uniforms).map_err(GlError::gl_enum)
}

/// `count` elements of `size` numbers.
fn elements<'a, T: Copy>(values: In<T>, count: i32, size: usize) -> Result<&'a [T]> {
    values.needed(natural::<usize, _>(count)? * size)
}

fn floats(gl: &Context, at: i32, size: usize, values: &[f32]) -> Result {
    set(gl, |store| store.set_floats(at, size, values))
}

fn ints(gl: &Context, at: i32, size: usize, values: &[i32]) -> Result {
    set(gl, |store| store.set_ints(at, size, values))
}

fn matrices(gl: &Context, at: i32, columns: usize, count: i32, transpose: u8, values: In<f32>) -> Result {
    require(transpose == 0, GL_INVALID_VALUE)?;
    let values = elements(values, count, columns * columns)?;
    set(gl, |store| store.set_matrices(at, columns, false, values))
}

entry_points! { with_context;
    fn glUniform1f(gl, at: i32, x: f32) { floats(gl, at, 1, &[x])? }
    fn glUniform2f(gl, at: i32, x: f32, y: f32) { floats(gl, at, 2, &[x, y])? }
    fn glUniform3f(gl, at: i32, x: f32, y: f32, z: f32) { floats(gl, at, 3, &[x, y, z])? }
    fn glUniform4f(gl, at: i32, x: f32, y: f32, z: f32, w: f32) { floats(gl, at, 4, &[x, y, z, w])? }
    fn glUniform1i(gl, at: i32, x: i32) { ints(gl, at, 1, &[x])? }
    fn glUniform2i(gl, at: i32, x: i32, y: i32) { ints(gl, at, 2, &[x, y])? }
    fn glUniform3i(gl, at: i32, x: i32, y: i32, z: i32) { ints(gl, at, 3, &[x, y, z])? }
    fn glUniform4i(gl, at: i32, x: i32, y: i32, z: i32, w: i32) { ints(gl, at, 4, &[x, y, z, w])? }

    fn glUniform1fv(gl, at: i32, count: i32, values: In<f32>) { floats(gl, at, 1, elements(values, count, 1)?)? }
    fn glUniform2fv(gl, at: i32, count: i32, values: In<f32>) { floats(gl, at, 2, elements(values, count, 2)?)? }
    fn glUniform3fv(gl, at: i32, count: i32, values: In<f32>) { floats(gl, at, 3, elements(values, count, 3)?)? }
    fn glUniform4fv(gl, at: i32, count: i32, values: In<f32>) { floats(gl, at, 4, elements(values, count, 4)?)? }
    fn glUniform1iv(gl, at: i32, count: i32, values: In<i32>) { ints(gl, at, 1, elements(values, count, 1)?)? }
    fn glUniform2iv(gl, at: i32, count: i32, values: In<i32>) { ints(gl, at, 2, elements(values, count, 2)?)? }
    fn glUniform3iv(gl, at: i32, count: i32, values: In<i32>) { ints(gl, at, 3, elements(values, count, 3)?)? }
    fn glUniform4iv(gl, at: i32, count: i32, values: In<i32>) { ints(gl, at, 4, elements(values, count, 4)?)? }

    fn glUniformMatrix2fv(gl, at: i32, count: i32, transpose: u8, values: In<f32>) {
        matrices(gl, at, 2, count, transpose, values)?
    }
    fn glUniformMatrix3fv(gl, at: i32, count: i32, transpose: u8, values: In<f32>) {
        matrices(gl, at, 3, count, transpose, values)?
    }
    fn glUniformMatrix4fv(gl, at: i32, count: i32, transpose: u8, values: In<f32>) {
        matrices(gl, at, 4, count, transpose, values)?
    }

    fn glGetUniformfv(gl, program: u32, at: i32, out: Out<f32>) {
        with_program(gl, program, |it| Ok(out.write(it.linked()?.floats(at).map_err(GlError::gl_enum)?)))?;
    }
    fn glGetUniformiv(gl, program: u32, at: i32, out: Out<i32>) {
        with_program(gl, program, |it| Ok(out.write(it.linked()?.ints(at).map_err(GlError::gl_enum)?)))?;
    }
}
