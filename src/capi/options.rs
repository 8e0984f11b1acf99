//! The settings for compiling and linking.

use super::{ESSLC_INVALID_ENUM, ESSLC_OK, EsslcStatus, copy_text, put, status, string, to_stage};
use crate::{Options, Precision, PrecisionFormat, Profile, ScalarKind};
use std::borrow::Cow;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// GLSL ES 1.00 as conformant native drivers accept it.
pub const ESSLC_PROFILE_ES: u32 = 0;
/// WebGL 1.
pub const ESSLC_PROFILE_WEBGL: u32 = 1;
/// `ESSLC_PROFILE_ES`, and the mistakes that shipped apps contain, each with a warning.
pub const ESSLC_PROFILE_LENIENT: u32 = 2;
/// GLSL ES 1.00 and 3.00, as an OpenGL ES 3.0 phone accepts them.
pub const ESSLC_PROFILE_ES3: u32 = 3;
/// WebGL 2.
pub const ESSLC_PROFILE_WEBGL2: u32 = 4;
/// `ESSLC_PROFILE_ES3`, and the mistakes that shipped apps contain, each with a warning.
pub const ESSLC_PROFILE_LENIENT3: u32 = 5;

/// Settings for compiling and linking. Wherever they are read, null means the defaults.
pub struct EsslcOptions(Options);

pub(super) fn or_default(options: Option<&EsslcOptions>) -> Cow<'_, Options> {
    options.map_or_else(|| Cow::Owned(Options::default()), |options| Cow::Borrowed(&options.0))
}

/// Makes the options of an `ESSLC_PROFILE_`; null for any other number.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_options_new(profile: u32) -> Option<Box<EsslcOptions>> {
    let profile = match profile {
        ESSLC_PROFILE_ES => Profile::Es,
        ESSLC_PROFILE_WEBGL => Profile::WebGl,
        ESSLC_PROFILE_LENIENT => Profile::Lenient,
        ESSLC_PROFILE_ES3 => Profile::Es3,
        ESSLC_PROFILE_WEBGL2 => Profile::WebGl2,
        ESSLC_PROFILE_LENIENT3 => Profile::Lenient3,
        _ => return None,
    };
    Some(Box::new(EsslcOptions(Options::new(profile))))
}

/// Frees options.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_options_free(options: Option<Box<EsslcOptions>>) {
    drop(options);
}

/// Sets a switch or a limit by name, such as "optimize", "limits.varying_vectors",
/// "extensions.frag_depth" or "leniency.float_suffix". For a switch, 0 is off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_options_set(
    options: Option<&mut EsslcOptions>,
    name: *const c_char,
    value: u32,
) -> EsslcStatus {
    // SAFETY: the caller passes null or a C string.
    status(|| options?.0.set(unsafe { string(name) }?, value).ok().map(|()| ESSLC_OK))
}

/// Reads a switch or a limit back, by the name that `esslc_options_set` takes. A switch is 0 or 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_options_get(
    options: Option<&EsslcOptions>,
    name: *const c_char,
    value: Option<&mut MaybeUninit<u32>>,
) -> EsslcStatus {
    // SAFETY: the caller passes null or a C string.
    status(|| put(value, or_default(options).get(unsafe { string(name) }?)?))
}

/// Copies the name of the switch or limit with this index. Gives 0 past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_options_name(index: usize, buffer: *mut c_char, capacity: usize) -> usize {
    // SAFETY: the caller passes null or a buffer of `capacity` bytes.
    Options::names().nth(index).map_or(0, |name| unsafe { copy_text(name, buffer, capacity) })
}

/// Defines a macro before the source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_options_define(
    options: Option<&mut EsslcOptions>,
    name: *const c_char,
    value: *const c_char,
) -> EsslcStatus {
    status(|| {
        // SAFETY: the caller passes null or a C string for each.
        options?.0.defines.push(unsafe { (string(name)?.into(), string(value)?.into()) });
        Some(ESSLC_OK)
    })
}

/// The meaning of `GL_LOW_FLOAT` to `GL_HIGH_INT`.
fn precision_type(gl_enum: u32) -> Option<(ScalarKind, Precision)> {
    const GL_LOW_FLOAT: u32 = 0x8DF0;
    let index = gl_enum.checked_sub(GL_LOW_FLOAT)? as usize;
    let kind = *[ScalarKind::Float, ScalarKind::Int].get(index / 3)?;
    Some((kind, [Precision::Low, Precision::Medium, Precision::High][index % 3]))
}

/// `glGetShaderPrecisionFormat`. `kind` is one of `GL_LOW_FLOAT` to `GL_HIGH_INT`.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_options_precision_format(
    options: Option<&EsslcOptions>,
    stage: u32,
    kind: u32,
    least_range: Option<&mut MaybeUninit<i32>>,
    greatest_range: Option<&mut MaybeUninit<i32>>,
    precision: Option<&mut MaybeUninit<i32>>,
) -> EsslcStatus {
    status(|| {
        let Some((stage, (kind, level))) = to_stage(stage).zip(precision_type(kind)) else {
            return Some(ESSLC_INVALID_ENUM);
        };
        let format = or_default(options).precision_format(stage, kind, level);
        put(least_range, format.range[0].into())?;
        put(greatest_range, format.range[1].into())?;
        put(precision, format.precision.into())
    })
}

/// Sets what `esslc_options_precision_format` reports. Zeros for a fragment shader's `GL_HIGH_FLOAT`
/// take `highp` away from fragment shaders.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_options_set_precision_format(
    options: Option<&mut EsslcOptions>,
    stage: u32,
    kind: u32,
    least_range: u8,
    greatest_range: u8,
    precision: u8,
) -> EsslcStatus {
    status(|| {
        let Some((stage, (kind, level))) = to_stage(stage).zip(precision_type(kind)) else {
            return Some(ESSLC_INVALID_ENUM);
        };
        let format = PrecisionFormat { range: [least_range, greatest_range], precision };
        options?.0.set_precision_format(stage, kind, level, format);
        Some(ESSLC_OK)
    })
}
