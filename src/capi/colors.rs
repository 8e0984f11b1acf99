//! The colours that a fragment shader writes and reads.

use super::program::EsslcProgram;
use super::{EsslcStatus, guard, put, status, string};
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// What a draw buffer holds before the fragment is stored, which the shader reads by framebuffer fetch.
#[repr(C)]
pub struct EsslcLastColor {
    /// The draw buffer.
    pub location: u32,
    /// The `GLenum` of the type that the shader takes it as, such as `GL_FLOAT_VEC4`.
    pub gl_type: u32,
    /// The fragment shader's input register to put it in, from component x.
    pub input_register: u32,
}

/// How many colours the fragment shader gives, one for each draw buffer from the first. `first` gets the output register of the first.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_color_outputs(
    program: Option<&EsslcProgram>,
    first: Option<&mut MaybeUninit<usize>>,
) -> usize {
    let outputs = program.map_or(0..0, |program| program.program.color_outputs());
    put(first, outputs.start);
    outputs.len()
}

/// Likewise the second colours for blending, of `GL_EXT_blend_func_extended`. Most programs have none.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_second_color_outputs(
    program: Option<&EsslcProgram>,
    first: Option<&mut MaybeUninit<usize>>,
) -> usize {
    let outputs = program.map_or(0..0, |program| program.program.second_color_outputs());
    put(first, outputs.start);
    outputs.len()
}

/// `glGetFragDataLocation`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_program_frag_data_location(
    program: Option<&EsslcProgram>,
    name: *const c_char,
) -> i32 {
    // SAFETY: the caller passes null or a C string.
    guard(|| program?.program.frag_data_location(unsafe { string(name) }?))
        .map_or(-1, |location| location as i32)
}

/// `glGetFragDataIndexEXT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_program_frag_data_index(
    program: Option<&EsslcProgram>,
    name: *const c_char,
) -> i32 {
    // SAFETY: the caller passes null or a C string.
    guard(|| program?.program.frag_data_index(unsafe { string(name) }?)).map_or(-1, i32::from)
}

/// How many inputs the fragment shader reads by framebuffer fetch. If any, the fragments of one pixel must be shaded
/// in order, each after the one before is stored.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_last_color_count(program: Option<&EsslcProgram>) -> usize {
    program.map_or(0, |program| program.program.last_colors().len())
}

/// Describes one of those inputs.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_program_last_color(
    program: Option<&EsslcProgram>,
    index: usize,
    color: Option<&mut MaybeUninit<EsslcLastColor>>,
) -> EsslcStatus {
    status(|| {
        let it = program?.program.last_colors().get(index)?;
        put(
            color,
            EsslcLastColor {
                location: it.location,
                gl_type: it.ty.gl_enum(),
                input_register: it.register as u32,
            },
        )
    })
}
