//! The errors and warnings of a call.

use super::{EsslcStatus, Out, c_string, copy_text, guard, put, status};
use crate::diagnostic::Code;
use crate::{Diagnostic, Outcome, Severity};
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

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
