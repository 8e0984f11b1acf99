//! Linking, and program binaries.

use super::compile::EsslcShader;
use super::link_state::EsslcLinkState;
use super::log::{EsslcLog, logged, outcome, wrap};
use super::options::{EsslcOptions, or_default};
use super::reflect::Names;
use super::{array, copy_text, guard, string, to_stage};
use crate::diagnostic::Code;
use crate::{Diagnostic, Options, Outcome, Program, Stage};
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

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
    logged(log, || {
        // A name that is not text is no attribute's.
        // SAFETY: each binding's name is null or a C string.
        let named = |binding: &EsslcBinding| Some((unsafe { string(binding.name) }?.into(), binding.index));
        // SAFETY: the caller passes null or `binding_count` bindings.
        let attributes = unsafe { array(bindings, binding_count) }?.iter().filter_map(named).collect();
        link(vertex, fragment, &EsslcLinkState { attributes, ..Default::default() }, options)
    })
}

/// As `esslc_link`, with all that GL lets an app say before a link. A null state says nothing.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_link_with(
    vertex: Option<&EsslcShader>,
    fragment: Option<&EsslcShader>,
    state: Option<&EsslcLinkState>,
    options: Option<&EsslcOptions>,
    log: Option<&mut MaybeUninit<*mut EsslcLog>>,
) -> Option<Box<EsslcProgram>> {
    logged(log, || link(vertex, fragment, state.unwrap_or(&EsslcLinkState::default()), options))
}

fn link(
    vertex: Option<&EsslcShader>,
    fragment: Option<&EsslcShader>,
    state: &EsslcLinkState,
    options: Option<&EsslcOptions>,
) -> Option<Outcome<EsslcProgram>> {
    let (Some(vertex), Some(fragment)) = (vertex, fragment) else {
        let absent = [(Stage::Vertex, vertex), (Stage::Fragment, fragment)]
            .into_iter()
            .filter(|(_, shader)| shader.is_none());
        let error = |(stage, _)| {
            Diagnostic::error(Code::WrongStage, format!("the {stage} shader is missing, or did not compile"))
        };
        return Some(Outcome { value: None, diagnostics: absent.map(error).collect() });
    };
    let options = or_default(options);
    wrap(state.link(&vertex.0, &fragment.0, &options), |program| EsslcProgram::new(program, &options))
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
