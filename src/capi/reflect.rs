//! A program's variables and registers.

use super::program::EsslcProgram;
use super::{EsslcStatus, c_string, guard, lend, put, status, string, to_stage};
use crate::{BasicType, BuiltIn, Captured, Placement, Program, Stage};
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

/// The list of a program's active attributes.
pub const ESSLC_ATTRIBUTES: u32 = 0;
/// The list of a program's active uniforms outside any block, with structs flattened.
pub const ESSLC_UNIFORMS: u32 = 1;
/// The list of the varyings that a program's fragment shader uses.
pub const ESSLC_VARYINGS: u32 = 2;
/// The list of the outputs that a GLSL ES 3.00 fragment shader declares and uses.
pub const ESSLC_OUTPUTS: u32 = 3;
/// The list of what transform feedback captures.
pub const ESSLC_CAPTURED: u32 = 4;
/// OpenGL ES 3.0's list of active uniforms: `ESSLC_UNIFORMS`, and then the members of the active blocks.
pub const ESSLC_UNIFORMS_AND_MEMBERS: u32 = 5;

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

/// The names that a program lends out.
pub(super) struct Names {
    attributes: Vec<CString>,
    /// Those outside any block, and then the blocks' members.
    uniforms: Vec<CString>,
    varyings: Vec<CString>,
    outputs: Vec<CString>,
    captured: Vec<CString>,
    pub blocks: Vec<CString>,
}

impl Names {
    pub fn new(program: &Program) -> Names {
        let members = program.block_members().iter().map(|each| c_string(&each.name));
        Names {
            attributes: program.attributes().iter().map(|each| c_string(&each.name)).collect(),
            uniforms: program.uniforms().iter().map(|each| c_string(&each.name)).chain(members).collect(),
            varyings: program.varyings().iter().map(|each| c_string(&each.name)).collect(),
            outputs: program.outputs().iter().map(|each| c_string(&each.name)).collect(),
            captured: program.feedback().iter().map(|each| c_string(&each.name)).collect(),
            blocks: program.uniform_blocks().iter().map(|each| c_string(&each.name)).collect(),
        }
    }
}

impl EsslcProgram {
    fn list(&self, list: u32) -> Option<&[CString]> {
        Some(match list {
            ESSLC_ATTRIBUTES => &self.names.attributes,
            ESSLC_UNIFORMS => &self.names.uniforms[..self.program.uniforms().len()],
            ESSLC_VARYINGS => &self.names.varyings,
            ESSLC_OUTPUTS => &self.names.outputs,
            ESSLC_CAPTURED => &self.names.captured,
            ESSLC_UNIFORMS_AND_MEMBERS => &self.names.uniforms,
            _ => return None,
        })
    }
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

/// An entry of one of the lists.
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
    /// Its first location; -1 for a varying, for what is captured, and for the members of `gl_DepthRange` and of blocks.
    pub location: i32,
    /// Where the vertex shader has it.
    pub vertex: EsslcPlacement,
    /// Where the fragment shader has it.
    pub fragment: EsslcPlacement,
}

/// The length of one of the lists, such as `ESSLC_ATTRIBUTES`.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_count(program: Option<&EsslcProgram>, list: u32) -> usize {
    program.and_then(|program| program.list(list)).map_or(0, <[_]>::len)
}

/// `glGetActiveAttrib`, `glGetActiveUniform` and `glGetTransformFeedbackVarying`: describes one entry of a list.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_variable(
    program: Option<&EsslcProgram>,
    list: u32,
    index: usize,
    variable: Option<&mut MaybeUninit<EsslcVariable>>,
) -> EsslcStatus {
    status(|| {
        let (name, program) = (program?.list(list)?.get(index)?.as_ptr(), &program?.program);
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
            ESSLC_UNIFORMS_AND_MEMBERS if index >= program.uniforms().len() => {
                let each = &program.block_members()[index - program.uniforms().len()];
                describe(each.base_name(), each.ty, each.size, -1, [None; 2])
            }
            ESSLC_UNIFORMS | ESSLC_UNIFORMS_AND_MEMBERS => {
                let each = &program.uniforms()[index];
                let location = each.location.unwrap_or(-1);
                describe(each.base_name(), each.ty, each.size, location, [each.vertex, each.fragment])
            }
            ESSLC_VARYINGS => {
                let each = &program.varyings()[index];
                describe(&each.name, each.ty, each.size, -1, [Some(each.placement); 2])
            }
            ESSLC_OUTPUTS => {
                let each = &program.outputs()[index];
                let placement = Placement { register: each.register, component: 0, stride: 1 };
                describe(&each.name, each.ty, each.size, each.location as i32, [None, Some(placement)])
            }
            ESSLC_CAPTURED => {
                let each = &program.feedback()[index];
                describe(&each.name, each.ty, each.size, -1, [Some(each.placement), None])
            }
            _ => return None,
        };
        put(variable, described)
    })
}

/// How an entry of `ESSLC_CAPTURED` goes to a buffer. It is `registers` output registers from its placement's first,
/// and `components` of each from its placement's component. They are copied in that order, four bytes each.
#[repr(C)]
pub struct EsslcCapture {
    /// The index of the binding point whose buffer takes it.
    pub buffer: u32,
    /// Bytes from the start of a vertex in that buffer.
    pub offset: u32,
    /// Bytes from one vertex to the next in that buffer.
    pub buffer_stride: u32,
    /// One for each column of each element.
    pub registers: u32,
    /// 1 to 4.
    pub components: u32,
}

/// Says how an entry of `ESSLC_CAPTURED` goes to a buffer.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_capture(
    program: Option<&EsslcProgram>,
    index: usize,
    capture: Option<&mut MaybeUninit<EsslcCapture>>,
) -> EsslcStatus {
    status(|| {
        let &Captured { ty, size, buffer, offset, buffer_stride, .. } =
            program?.program.feedback().get(index)?;
        let (registers, components) = (size * ty.columns() as u32, ty.rows() as u32);
        put(capture, EsslcCapture { buffer, offset, buffer_stride, registers, components })
    })
}

/// `GL_TRANSFORM_FEEDBACK_BUFFER_MODE`: `ESSLC_INTERLEAVED_ATTRIBS` or `ESSLC_SEPARATE_ATTRIBS`.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_feedback_mode(program: Option<&EsslcProgram>) -> u32 {
    program.map_or(0, |program| program.program.feedback_mode().gl_enum())
}

/// The version of GLSL ES that both stages were written in: 100 or 300.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_version(program: Option<&EsslcProgram>) -> u32 {
    program.map_or(0, |program| program.program.version().number())
}

/// Whether an `int` in a register is a 32-bit integer, as it always is in GLSL ES 3.00. If not, it is a float.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_has_exact_ints(program: Option<&EsslcProgram>) -> bool {
    program.is_some_and(|program| program.program.il(Stage::Vertex).has_exact_ints())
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

/// For each of `count` varying registers, the components that the fragment code reads, x in bit 0.
/// Interpolate the vertex shader's output n into the fragment shader's input n. Lasts as long as the program.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_varying_components(
    program: Option<&EsslcProgram>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const u8 {
    lend(program.map(|program| program.program.varying_components()), count)
}

/// Those of `esslc_program_varying_components` that are flat. Copy their bits from the primitive's last vertex.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_flat_components(
    program: Option<&EsslcProgram>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const u8 {
    lend(program.map(|program| program.program.flat_components()), count)
}

/// Those of `esslc_program_varying_components` that must be interpolated at a point within the primitive.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_centroid_components(
    program: Option<&EsslcProgram>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const u8 {
    lend(program.map(|program| program.program.centroid_components()), count)
}

/// A stage's `count` constant registers, four floats each, of which some may be an integer's bits. They last as long as the program.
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
/// `ESSLC_VERTEX_TEXTURES` and `ESSLC_BROADCASTS_COLOR` hold. No flag says that the shader writes depth: it may if
/// `esslc_program_built_in` finds "gl_FragDepth".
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
