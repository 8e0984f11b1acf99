//! Linking, reflection and program binaries.

use super::compile::EsslcShader;
use super::log::{EsslcLog, logged, outcome, wrap};
use super::options::{EsslcOptions, or_default};
use super::{EsslcStatus, array, c_string, copy_text, guard, lend, put, status, string, to_stage};
use crate::diagnostic::Code;
use crate::{BasicType, BuiltIn, Diagnostic, Options, Outcome, Placement, Program, Stage};
use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;

/// The list of a program's active attributes.
pub const ESSLC_ATTRIBUTES: u32 = 0;
/// The list of a program's active uniforms, with structs flattened.
pub const ESSLC_UNIFORMS: u32 = 1;
/// The list of the varyings that a program's fragment shader uses.
pub const ESSLC_VARYINGS: u32 = 2;

/// The fragment shader can discard.
pub const ESSLC_DISCARDS: u32 = 1;
/// The fragment shader uses `dFdx`, `dFdy` or `fwidth`.
pub const ESSLC_USES_DERIVATIVES: u32 = 2;
/// A fragment's result can depend on its quad: through derivatives, or a texture's level of detail.
pub const ESSLC_NEEDS_QUADS: u32 = 4;
/// The vertex shader reads textures.
pub const ESSLC_VERTEX_TEXTURES: u32 = 8;
/// `gl_FragColor` goes to every draw buffer, since the shader enables `GL_EXT_draw_buffers`.
pub const ESSLC_BROADCASTS_COLOR: u32 = 16;

/// A linked program.
pub struct EsslcProgram {
    pub(super) program: Program,
    /// The names in each list.
    names: [Vec<CString>; 3],
    /// What its executors start with.
    pub(super) budget: u32,
}

impl EsslcProgram {
    fn new(program: Program, options: &Options) -> EsslcProgram {
        let names = [
            program.attributes().iter().map(|each| c_string(&each.name)).collect(),
            program.uniforms().iter().map(|each| c_string(&each.name)).collect(),
            program.varyings().iter().map(|each| c_string(&each.name)).collect(),
        ];
        EsslcProgram { program, names, budget: options.limits.executed_instructions }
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

/// Where a value lies in one stage's registers. Each column of a matrix takes the next register.
#[repr(C)]
pub struct EsslcPlacement {
    /// The first register or sampler slot; -1 if the stage does not use the value.
    pub first_register: i32,
    /// The first component in each register, 0 to 3.
    pub component: u32,
    /// Registers from one array element to the next.
    pub stride: u32,
}

impl From<Option<Placement>> for EsslcPlacement {
    fn from(placement: Option<Placement>) -> EsslcPlacement {
        let (first_register, component, stride) =
            placement.map_or((-1, 0, 0), |at| (at.register as i32, at.component as u32, at.stride as u32));
        EsslcPlacement { first_register, component, stride }
    }
}

/// An attribute, uniform or varying.
#[repr(C)]
pub struct EsslcVariable {
    /// The name that GL reports, such as "lights[1].weights[0]". It lasts as long as the program.
    pub name: *const c_char,
    /// The length of the name without a uniform array's final "[0]".
    pub base_name_length: usize,
    /// The `GLenum` of its type, such as `GL_FLOAT_VEC4`.
    pub gl_type: u32,
    /// The declared length of an array, and 1 for anything else.
    pub size: u32,
    /// Its first location; -1 for a varying and for the members of `gl_DepthRange`.
    pub location: i32,
    /// Where the vertex shader has it.
    pub vertex: EsslcPlacement,
    /// Where the fragment shader has it.
    pub fragment: EsslcPlacement,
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
        wrap(crate::link(&vertex.0, &fragment.0, &bindings, &options), |program| {
            EsslcProgram::new(program, &options)
        })
    })
}

/// Frees a program. Uniforms and executors that were made from it are unaffected.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_free(program: Option<Box<EsslcProgram>>) {
    drop(program);
}

/// The length of `ESSLC_ATTRIBUTES`, `ESSLC_UNIFORMS` or `ESSLC_VARYINGS`.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_count(program: Option<&EsslcProgram>, list: u32) -> usize {
    program.and_then(|program| program.names.get(list as usize)).map_or(0, Vec::len)
}

/// `glGetActiveAttrib` and `glGetActiveUniform`: describes one entry of a list.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_variable(
    program: Option<&EsslcProgram>,
    list: u32,
    index: usize,
    variable: Option<&mut MaybeUninit<EsslcVariable>>,
) -> EsslcStatus {
    status(|| {
        let EsslcProgram { program, names, .. } = program?;
        let name = names.get(list as usize)?.get(index)?.as_ptr();
        let describe = |base_name: &str,
                        ty: BasicType,
                        size,
                        location,
                        placements: [Option<Placement>; 2]| {
            let ([vertex, fragment], base_name_length) = (placements.map(Into::into), base_name.len());
            EsslcVariable { name, base_name_length, gl_type: ty.gl_enum(), size, location, vertex, fragment }
        };
        let described = match list {
            ESSLC_ATTRIBUTES => {
                let each = &program.attributes()[index];
                describe(&each.name, each.ty, 1, each.location as i32, [Some(each.placement), None])
            }
            ESSLC_UNIFORMS => {
                let each = &program.uniforms()[index];
                let location = each.location.unwrap_or(-1);
                describe(each.base_name(), each.ty, each.size, location, [each.vertex, each.fragment])
            }
            ESSLC_VARYINGS => {
                let each = &program.varyings()[index];
                describe(&each.name, each.ty, each.size, -1, [Some(each.placement); 2])
            }
            _ => return None,
        };
        put(variable, described)
    })
}

/// `glGetAttribLocation`. A location is also the attribute's input register.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_program_attrib_location(
    program: Option<&EsslcProgram>,
    name: *const c_char,
) -> i32 {
    // SAFETY: the caller passes null or a C string.
    guard(|| program?.program.attrib_location(unsafe { string(name) }?))
        .map_or(-1, |location| location as i32)
}

/// `glGetUniformLocation`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_program_uniform_location(
    program: Option<&EsslcProgram>,
    name: *const c_char,
) -> i32 {
    // SAFETY: the caller passes null or a C string.
    guard(|| program?.program.uniform_location(unsafe { string(name) }?)).unwrap_or(-1)
}

/// The input or output register of a built-in variable, such as "gl_Position" or "gl_FragCoord"; -1 if
/// the program does not use it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_program_built_in(program: Option<&EsslcProgram>, name: *const c_char) -> i32 {
    // SAFETY: the caller passes null or a C string.
    guard(|| program?.program.built_in(BuiltIn::from_name(unsafe { string(name) }?)?))
        .map_or(-1, |register| register as i32)
}

/// How many colours the fragment shader gives. `first` gets the output register of the first.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_color_outputs(
    program: Option<&EsslcProgram>,
    first: Option<&mut MaybeUninit<usize>>,
) -> usize {
    let outputs = program.map_or(0..0, |program| program.program.color_outputs());
    put(first, outputs.start);
    outputs.len()
}

/// For each of `count` varying registers, the components that the fragment code reads, x in bit 0.
/// Interpolate the vertex shader's output n into the fragment shader's input n. Lasts as long as the program.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_varying_components(
    program: Option<&EsslcProgram>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const u8 {
    lend(program.map(|program| program.program.varying_components()), count)
}

/// A stage's `count` constant registers, four floats each. They last as long as the program.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_constants(
    program: Option<&EsslcProgram>,
    stage: u32,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const f32 {
    lend(program.zip(to_stage(stage)).map(|(program, stage)| program.program.il(stage).constants()), count)
        .cast()
}

/// Whichever of `ESSLC_DISCARDS`, `ESSLC_USES_DERIVATIVES`, `ESSLC_NEEDS_QUADS`,
/// `ESSLC_VERTEX_TEXTURES` and `ESSLC_BROADCASTS_COLOR` hold.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_flags(program: Option<&EsslcProgram>) -> u32 {
    program.map(|program| program.program.flags()).map_or(0, |flags| {
        u32::from(flags.discards) * ESSLC_DISCARDS
            + u32::from(flags.uses_derivatives) * ESSLC_USES_DERIVATIVES
            + u32::from(flags.needs_quads) * ESSLC_NEEDS_QUADS
            + u32::from(flags.vertex_textures) * ESSLC_VERTEX_TEXTURES
            + u32::from(flags.broadcasts_color) * ESSLC_BROADCASTS_COLOR
    })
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
