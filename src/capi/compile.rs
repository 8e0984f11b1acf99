//! Compiling one shader, and its IL text.

use super::log::{EsslcLog, logged, outcome, wrap};
use super::options::{EsslcOptions, or_default};
use super::{array, copy_text, guard, to_stage};
use crate::Shader;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

/// One compiled shader.
pub struct EsslcShader(pub(super) Shader);

/// `glShaderSource` and `glCompileShader`. A string ends at its NUL if `lengths` is null or its length is
/// negative. Gives null if there are errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_compile(
    stage: u32,
    count: usize,
    strings: *const *const c_char,
    lengths: *const i32,
    options: Option<&EsslcOptions>,
    log: Option<&mut MaybeUninit<*mut EsslcLog>>,
) -> Option<Box<EsslcShader>> {
    logged(log, || {
        // SAFETY: the caller passes null or `count` lengths.
        let lengths = unsafe { array(lengths, count) };
        let source = |(index, &text): (usize, &*const c_char)| match lengths.map(|lengths| lengths[index]) {
            // SAFETY: the caller gave this length for this string.
            Some(length @ 0..) => unsafe { array(text.cast::<u8>(), length as usize) },
            _ if text.is_null() => None,
            // SAFETY: it is not null, and a string with no length must end in a NUL.
            _ => Some(unsafe { CStr::from_ptr(text) }.to_bytes()),
        };
        // SAFETY: the caller passes null or `count` pointers.
        let strings = unsafe { array(strings, count) }?;
        let sources: Option<Vec<&[u8]>> = strings.iter().enumerate().map(source).collect();
        wrap(crate::compile(to_stage(stage)?, &sources?, &or_default(options)), EsslcShader)
    })
}

/// Reads and verifies IL text. Gives null if it is invalid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_shader_from_text(
    text: *const c_char,
    length: usize,
    log: Option<&mut MaybeUninit<*mut EsslcLog>>,
) -> Option<Box<EsslcShader>> {
    // SAFETY: the caller passes null or `length` bytes.
    logged(log, || Some(outcome(Shader::from_text(unsafe { array(text.cast(), length) }?).map(EsslcShader))))
}

/// Copies a shader's IL text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_shader_text(
    shader: Option<&EsslcShader>,
    buffer: *mut c_char,
    capacity: usize,
) -> usize {
    // SAFETY: the caller passes null or a buffer of `capacity` bytes.
    guard(|| Some(unsafe { copy_text(&shader?.0.to_string(), buffer, capacity) })).unwrap_or(0)
}

/// Frees a shader. Programs that were linked from it are unaffected.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_shader_free(shader: Option<Box<EsslcShader>>) {
    drop(shader);
}
