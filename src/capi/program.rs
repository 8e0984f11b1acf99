//! Linking, and program binaries.

use super::compile::EsslcShader;
use super::log::{EsslcLog, logged, outcome, wrap};
use super::options::{EsslcOptions, or_default};
use super::reflect::Names;
use super::{array, copy_text, guard, string, to_stage};
use crate::diagnostic::Code;
use crate::{Diagnostic, FeedbackMode, Linker, Options, Outcome, Program, Stage};
use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;

/// `GL_INTERLEAVED_ATTRIBS`.
pub const ESSLC_INTERLEAVED_ATTRIBS: u32 = 0x8C8C;
/// `GL_SEPARATE_ATTRIBS`.
pub const ESSLC_SEPARATE_ATTRIBS: u32 = 0x8C8D;

/// A linked program.
pub struct EsslcProgram {
    pub(super) program: Program,
    pub(super) names: Names,
    /// What its executors start with.
    pub(super) budget: u32,
}

impl EsslcProgram {
    fn new(program: Program, options: &Options) -> EsslcProgram {
        EsslcProgram { names: Names::new(&program), program, budget: options.limits.executed_instructions }
    }
}

/// What one call of `glBindAttribLocation` said.
#[repr(C)]
pub struct EsslcBinding {
    /// The attribute.
    pub name: *const c_char,
    /// Its location.
    pub index: u32,
}

/// What `glTransformFeedbackVaryings` said.
#[repr(C)]
pub struct EsslcFeedback {
    /// Each is a vertex output, an element such as "a[2]", or a member such as "s.x".
    pub names: *const *const c_char,
    /// How many names there are.
    pub count: usize,
    /// `ESSLC_INTERLEAVED_ATTRIBS` or `ESSLC_SEPARATE_ATTRIBS`.
    pub mode: u32,
}

impl EsslcFeedback {
    /// # Safety
    /// `names` is null or points to `count` pointers, each of which is null or a C string.
    unsafe fn read(&self) -> Option<(FeedbackMode, Vec<String>)> {
        let mode = match self.mode {
            ESSLC_INTERLEAVED_ATTRIBS => FeedbackMode::Interleaved,
            ESSLC_SEPARATE_ATTRIBS => FeedbackMode::Separate,
            _ => return None,
        };
        // SAFETY: it is not null, so the caller vouches that it is a C string.
        let text = |name| unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned();
        // SAFETY: the caller vouches for `count` pointers.
        let names = unsafe { array(self.names, self.count) }?.iter();
        Some((mode, names.map(|&name| (!name.is_null()).then(|| text(name))).collect::<Option<_>>()?))
    }
}

/// `glLinkProgram`. The bindings come oldest first. Gives null if there are errors. Pass null for a shader that
/// is not attached or did not compile: the log then says so, in words that suit the guest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_link(
    vertex: Option<&EsslcShader>,
    fragment: Option<&EsslcShader>,
    bindings: *const EsslcBinding,
    binding_count: usize,
    options: Option<&EsslcOptions>,
    log: Option<&mut MaybeUninit<*mut EsslcLog>>,
) -> Option<Box<EsslcProgram>> {
    // SAFETY: the caller keeps the same rules.
    unsafe { esslc_link_with_feedback(vertex, fragment, bindings, binding_count, None, options, log) }
}

/// As `esslc_link`, with transform feedback unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_link_with_feedback(
    vertex: Option<&EsslcShader>,
    fragment: Option<&EsslcShader>,
    bindings: *const EsslcBinding,
    binding_count: usize,
    feedback: Option<&EsslcFeedback>,
    options: Option<&EsslcOptions>,
    log: Option<&mut MaybeUninit<*mut EsslcLog>>,
) -> Option<Box<EsslcProgram>> {
    logged(log, || {
        // A name that is not text is no attribute's.
        // SAFETY: each binding's name is null or a C string.
        let named = |binding: &EsslcBinding| Some((unsafe { string(binding.name) }?, binding.index));
        // SAFETY: the caller passes null or `binding_count` bindings.
        let bindings: Vec<_> = unsafe { array(bindings, binding_count) }?.iter().filter_map(named).collect();
        let (Some(vertex), Some(fragment)) = (vertex, fragment) else {
            let absent = [(Stage::Vertex, vertex), (Stage::Fragment, fragment)]
                .into_iter()
                .filter(|(_, shader)| shader.is_none());
            let error = |(stage, _)| {
                Diagnostic::error(
                    Code::WrongStage,
                    format!("the {stage} shader is missing, or did not compile"),
                )
            };
            return Some(Outcome { value: None, diagnostics: absent.map(error).collect() });
        };
        let options = or_default(options);
        let mut linker = Linker::new(&vertex.0, &fragment.0, &options).bindings(&bindings);
        if let Some(feedback) = feedback {
            // SAFETY: the caller passes so many names.
            let (mode, names) = unsafe { feedback.read() }?;
            linker = linker.feedback(mode, &names);
        }
        wrap(linker.link(), |program| EsslcProgram::new(program, &options))
    })
}

/// Frees a program. Uniforms and executors that were made from it are unaffected.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_free(program: Option<Box<EsslcProgram>>) {
    drop(program);
}

/// Copies a stage's linked IL text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_program_text(
    program: Option<&EsslcProgram>,
    stage: u32,
    buffer: *mut c_char,
    capacity: usize,
) -> usize {
    let text = guard(|| Some(program?.program.il(to_stage(stage)?).to_string()));
    // SAFETY: the caller passes null or a buffer of `capacity` bytes.
    text.map_or(0, |text| unsafe { copy_text(&text, buffer, capacity) })
}

/// Copies all of the reflection, as JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_program_reflection(
    program: Option<&EsslcProgram>,
    buffer: *mut c_char,
    capacity: usize,
) -> usize {
    let text = guard(|| Some(program?.program.reflection_json()));
    // SAFETY: the caller passes null or a buffer of `capacity` bytes.
    text.map_or(0, |text| unsafe { copy_text(&text, buffer, capacity) })
}

/// `glGetProgramBinaryOES`. Gives the binary's length, and copies it only if all of it fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_program_binary(
    program: Option<&EsslcProgram>,
    buffer: *mut c_void,
    capacity: usize,
) -> usize {
    let bytes = guard(|| Some(program?.program.to_bytes())).unwrap_or_default();
    if !buffer.is_null() && bytes.len() <= capacity {
        // SAFETY: the buffer is not null and has room, and the bytes are ours, so they are not in it.
        unsafe { buffer.cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }
    bytes.len()
}

/// `glProgramBinaryOES`. Gives null if the binary is damaged; or, unless `built_with` is null, if it was
/// linked with other options or by another release.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_program_from_binary(
    binary: *const c_void,
    length: usize,
    built_with: Option<&EsslcOptions>,
    log: Option<&mut MaybeUninit<*mut EsslcLog>>,
) -> Option<Box<EsslcProgram>> {
    let fresh = |program: Program| {
        let options = or_default(built_with);
        if built_with.is_some() && !program.was_built_with(&options) {
            let message = "the program binary was made with other options, or by another release";
            return Err(Diagnostic::error(Code::InvalidProgram, message));
        }
        Ok(EsslcProgram::new(program, &options))
    };
    logged(log, || {
        // SAFETY: the caller passes null or `length` bytes.
        let binary = unsafe { array(binary.cast(), length) }?;
        Some(outcome(Program::from_bytes(binary).and_then(fresh)))
    })
}
