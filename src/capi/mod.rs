//! The C API. `include/esslc.h` is made from these files by cbindgen, and opens with the rules that make
//! each function safe to call. The Rust API does the work: these files convert arguments, and make the
//! diagnostics for faults that only a C caller can commit.
#![allow(unsafe_code, reason = "C passes raw pointers")]
#![deny(clippy::undocumented_unsafe_blocks)]

mod blocks;
mod colors;
mod compile;
mod export;
mod export_options;
mod includes;
mod link_state;
mod log;
mod options;
mod program;
mod reflect;
mod rows;
mod sampler;
#[cfg(test)]
mod sampler_tests;
mod shade;
#[cfg(test)]
mod tests;
mod textures;
mod uniforms;

use crate::{GlError, Stage};
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};
use std::slice;

/// `GL_VERTEX_SHADER`.
pub const ESSLC_VERTEX: u32 = 0x8B31;
/// `GL_FRAGMENT_SHADER`.
pub const ESSLC_FRAGMENT: u32 = 0x8B30;

/// `ESSLC_OK`, or why a call did nothing. Where GL has the error, the number is GL's.
pub type EsslcStatus = u32;
/// `GL_NO_ERROR`.
pub const ESSLC_OK: EsslcStatus = 0;
/// `GL_INVALID_ENUM`.
pub const ESSLC_INVALID_ENUM: EsslcStatus = 0x0500;
/// `GL_INVALID_VALUE`. Also for a null pointer or a buffer that is too short.
pub const ESSLC_INVALID_VALUE: EsslcStatus = 0x0501;
/// `GL_INVALID_OPERATION`.
pub const ESSLC_INVALID_OPERATION: EsslcStatus = 0x0502;
/// Shading stopped because the shader used up its budget of instructions.
pub const ESSLC_OVER_BUDGET: EsslcStatus = 0x10000;
/// A fault in esslc itself.
pub const ESSLC_INTERNAL_ERROR: EsslcStatus = 0x10001;

/// The release of esslc, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn esslc_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Where a result is to be written, if anywhere.
type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// Stops a panic at the border.
fn guard<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok().flatten()
}

/// As `guard`, for work that gives a status, or `None` for an invalid argument.
fn status(work: impl FnOnce() -> Option<EsslcStatus>) -> EsslcStatus {
    guard(|| work().or(Some(ESSLC_INVALID_VALUE))).unwrap_or(ESSLC_INTERNAL_ERROR)
}

fn gl_status(result: Result<(), GlError>) -> Option<EsslcStatus> {
    Some(result.map_or_else(GlError::gl_enum, |()| ESSLC_OK))
}

fn put<T>(out: Out<T>, value: T) -> Option<EsslcStatus> {
    out?.write(value);
    Some(ESSLC_OK)
}

fn to_stage(stage: u32) -> Option<Stage> {
    match stage {
        ESSLC_VERTEX => Some(Stage::Vertex),
        ESSLC_FRAGMENT => Some(Stage::Fragment),
        _ => None,
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).expect("no NUL is left")
}

fn can_be_slice<T>(first: *const T, count: usize) -> bool {
    !first.is_null() && first.is_aligned() && std::alloc::Layout::array::<T>(count).is_ok()
}

/// # Safety
/// `first` is null, or points to `count` values that do not change during `'a`.
unsafe fn array<'a, T>(first: *const T, count: usize) -> Option<&'a [T]> {
    if count == 0 {
        return Some(&[]);
    }
    // SAFETY: it is not null, is aligned and not too long, and the caller vouches for the values.
    can_be_slice(first, count).then(|| unsafe { slice::from_raw_parts(first, count) })
}

/// # Safety
/// `first` is null, or points to `count` values that nothing else uses during `'a`.
unsafe fn array_mut<'a, T>(first: *mut T, count: usize) -> Option<&'a mut [T]> {
    if count == 0 {
        return Some(&mut []);
    }
    // SAFETY: it is not null, is aligned and not too long, and the caller vouches that it is not shared.
    can_be_slice(first, count).then(|| unsafe { slice::from_raw_parts_mut(first, count) })
}

/// # Safety
/// `text` is null, or a C string that does not change during `'a`.
unsafe fn string<'a>(text: *const c_char) -> Option<&'a str> {
    // SAFETY: it is not null, so the caller vouches that it is a C string.
    if text.is_null() { None } else { unsafe { CStr::from_ptr(text) }.to_str().ok() }
}

/// Copies as much as fits, ends it with a NUL, and gives the room that all of it needs.
///
/// # Safety
/// `buffer` is null, or has room for `capacity` bytes.
unsafe fn copy_text(text: &str, buffer: *mut c_char, capacity: usize) -> usize {
    if !buffer.is_null() && capacity > 0 {
        let length = text.len().min(capacity - 1);
        // SAFETY: `length + 1` is at most `capacity`, and the text is ours, so it is not in the buffer.
        unsafe {
            buffer.copy_from_nonoverlapping(text.as_ptr().cast(), length);
            buffer.add(length).write(0);
        }
    }
    text.len() + 1
}

/// Gives a slice's start and, through `count`, its length; null and 0 for none.
fn lend<T>(values: Option<&[T]>, count: Out<usize>) -> *const T {
    put(count, values.map_or(0, <[T]>::len));
    values.filter(|values| !values.is_empty()).map_or(std::ptr::null(), <[T]>::as_ptr)
}
