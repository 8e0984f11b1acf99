//! What the back ends must know of their host.

use super::{ESSLC_OK, EsslcStatus, put, status, string};
use crate::emit::{GlslOptions, SpirvOptions};
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// Settings for SPIR-V. Wherever they are read, null means the defaults. Give both stages of a program the same.
#[derive(Default)]
pub struct EsslcSpirvOptions(pub(super) SpirvOptions);

/// Makes the default settings for SPIR-V.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_spirv_options_new() -> Box<EsslcSpirvOptions> {
    Box::default()
}

/// Frees such settings.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_spirv_options_free(options: Option<Box<EsslcSpirvOptions>>) {
    drop(options);
}

/// Sets one by name, such as "flip_y", "remap_depth" or "fragment.samplers.binding". For a switch, 0 is off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_spirv_options_set(
    options: Option<&mut EsslcSpirvOptions>,
    name: *const c_char,
    value: u32,
) -> EsslcStatus {
    // SAFETY: the caller passes null or a C string.
    status(|| options?.0.set(unsafe { string(name) }?, value).ok().map(|()| ESSLC_OK))
}

/// Reads one back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_spirv_options_get(
    options: Option<&EsslcSpirvOptions>,
    name: *const c_char,
    value: Option<&mut MaybeUninit<u32>>,
) -> EsslcStatus {
    // SAFETY: the caller passes null or a C string.
    status(|| put(value, options.unwrap_or(&EsslcSpirvOptions::default()).0.get(unsafe { string(name) }?)?))
}

/// Settings for a host's GLSL. Wherever they are read, null means the defaults. Give both stages of a program the same.
#[derive(Default)]
pub struct EsslcGlslOptions(pub(super) GlslOptions);

/// Makes the default settings for a host's GLSL.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_glsl_options_new() -> Box<EsslcGlslOptions> {
    Box::default()
}

/// Frees such settings.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_glsl_options_free(options: Option<Box<EsslcGlslOptions>>) {
    drop(options);
}

/// Sets one by name: "version", which is 330, 120, or 300 for GLSL ES; or "draw_buffers".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_glsl_options_set(
    options: Option<&mut EsslcGlslOptions>,
    name: *const c_char,
    value: u32,
) -> EsslcStatus {
    // SAFETY: the caller passes null or a C string.
    status(|| options?.0.set(unsafe { string(name) }?, value).ok().map(|()| ESSLC_OK))
}

/// Reads one back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_glsl_options_get(
    options: Option<&EsslcGlslOptions>,
    name: *const c_char,
    value: Option<&mut MaybeUninit<u32>>,
) -> EsslcStatus {
    // SAFETY: the caller passes null or a C string.
    status(|| put(value, options.unwrap_or(&EsslcGlslOptions::default()).0.get(unsafe { string(name) }?)?))
}
