//! Options, compiling, and logs.

use super::{
    ESSLC_INVALID_ENUM, ESSLC_OK, EsslcStatus, Out, array, copy_text, guard, put, status, string, to_stage,
};
use crate::diagnostic::Code;
use crate::{
    Diagnostic, Options, Outcome, Precision, PrecisionFormat, Profile, ScalarKind, Severity, Shader,
};
use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;

/// GLSL ES 1.00 as conformant native drivers accept it.
pub const ESSLC_PROFILE_ES: u32 = 0;
/// WebGL 1.
pub const ESSLC_PROFILE_WEBGL: u32 = 1;
/// `ESSLC_PROFILE_ES`, and the mistakes that shipped apps contain, each with a warning.
pub const ESSLC_PROFILE_LENIENT: u32 = 2;

/// Settings for compiling and linking. Wherever they are read, null means the defaults.
pub struct EsslcOptions(Options);

/// One compiled shader.
pub struct EsslcShader(pub(super) Shader);

/// The errors and warnings of one call.
pub struct EsslcLog {
    outcome: Outcome<()>,
    /// Each diagnostic's code, message and help.
    texts: Vec<[CString; 3]>,
}

/// One error or warning. Its strings last as long as its log.
#[repr(C)]
pub struct EsslcDiagnostic {
    /// False for a warning.
    pub is_error: bool,
    /// Such as "S0032".
    pub code: *const c_char,
    /// What is wrong, as one line of UTF-8.
    pub message: *const c_char,
    /// What to do about it; may be empty.
    pub help: *const c_char,
    /// The source string, from 0.
    pub string: u32,
    /// The line, from 1; 0 if there is none.
    pub line: u32,
    /// The character in the line, from 1; 0 if there is none.
    pub column: u32,
}

pub(super) fn or_default(options: Option<&EsslcOptions>) -> Cow<'_, Options> {
    options.map_or_else(|| Cow::Owned(Options::default()), |options| Cow::Borrowed(&options.0))
}

pub(super) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).expect("no NUL is left")
}

pub(super) fn outcome<T>(result: Result<T, Diagnostic>) -> Outcome<T> {
    match result {
        Ok(value) => Outcome { value: Some(value), diagnostics: Vec::new() },
        Err(error) => Outcome { value: None, diagnostics: vec![error] },
    }
}

/// Runs work that gives an outcome, or `None` for an invalid argument, and always makes a log if one is wanted.
pub(super) fn logged<T>(
    log: Out<*mut EsslcLog>,
    work: impl FnOnce() -> Option<Outcome<T>>,
) -> Option<Box<T>> {
    let failure = |code, message| outcome(Err(Diagnostic::error(code, message)));
    let invalid = || failure(Code::InvalidArgument, "an argument is null or out of range");
    let Outcome { value, diagnostics } = guard(|| Some(work().unwrap_or_else(invalid)))
        .unwrap_or_else(|| failure(Code::Internal, "esslc itself failed"));
    if let Some(log) = log {
        let texts =
            |each: &Diagnostic| [each.code(), each.message(), each.help().unwrap_or("")].map(c_string);
        let texts = diagnostics.iter().map(texts).collect();
        let outcome = Outcome { value: value.as_ref().map(drop), diagnostics };
        log.write(Box::into_raw(Box::new(EsslcLog { outcome, texts })));
    }
    value.map(Box::new)
}

pub(super) fn wrap<T, U>(outcome: Outcome<T>, wrapper: impl FnOnce(T) -> U) -> Option<Outcome<U>> {
    Some(Outcome { value: outcome.value.map(wrapper), diagnostics: outcome.diagnostics })
}

/// Makes the options of an `ESSLC_PROFILE_`; null for any other number.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_options_new(profile: u32) -> Option<Box<EsslcOptions>> {
    let profile = match profile {
        ESSLC_PROFILE_ES => Profile::Es,
        ESSLC_PROFILE_WEBGL => Profile::WebGl,
        ESSLC_PROFILE_LENIENT => Profile::Lenient,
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

/// Copies the info log, which has a line such as "ERROR: 0:12: ..." for each error. Gives
/// `GL_INFO_LOG_LENGTH`, so 0 for an empty log. Apps take any text for a failure: ask for warnings only
/// for your own eyes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_log_text(
    log: Option<&EsslcLog>,
    with_warnings: bool,
    buffer: *mut c_char,
    capacity: usize,
) -> usize {
    let text = guard(|| Some(log?.outcome.info_log(with_warnings))).unwrap_or_default();
    // SAFETY: the caller passes null or a buffer of `capacity` bytes.
    let needed = unsafe { copy_text(&text, buffer, capacity) };
    if text.is_empty() { 0 } else { needed }
}

/// How many errors and warnings a log has.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_log_count(log: Option<&EsslcLog>) -> usize {
    log.map_or(0, |log| log.texts.len())
}

/// Describes one error or warning.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_log_get(
    log: Option<&EsslcLog>,
    index: usize,
    diagnostic: Option<&mut MaybeUninit<EsslcDiagnostic>>,
) -> EsslcStatus {
    status(|| {
        let found = log?.outcome.diagnostics.get(index)?;
        let [code, message, help] = log?.texts[index].each_ref().map(|text| text.as_ptr());
        let (string, line, column) =
            found.location().map_or((0, 0, 0), |at| (at.string, at.line, at.column.unwrap_or(0)));
        let is_error = found.severity() == Severity::Error;
        put(diagnostic, EsslcDiagnostic { is_error, code, message, help, string, line, column })
    })
}

/// Frees a log.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_log_free(log: Option<Box<EsslcLog>>) {
    drop(log);
}
