//! A linked stage as SPIR-V, GLSL or ARB assembly, for the host's GPU.

use super::export_options::{EsslcGlslOptions, EsslcSpirvOptions};
use super::log::{EsslcLog, logged, outcome};
use super::options::{EsslcOptions, or_default};
use super::program::EsslcProgram;
use super::{EsslcStatus, Out, c_string, copy_text, guard, lend, put, status, to_stage};
use crate::emit::{self, Binding, Role};
use crate::{Diagnostic, Shader};
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ptr::null;

/// `vertex.attrib[slot]` in ARB; an input's location in SPIR-V and GLSL.
pub const ESSLC_ROLE_ATTRIBUTE: u32 = 0;
/// `texcoord[slot]` in ARB; a location in SPIR-V.
pub const ESSLC_ROLE_VARYING: u32 = 1;
/// `program.local[slot]` in ARB; byte `16 * slot` of the stage's buffer of uniforms in SPIR-V.
pub const ESSLC_ROLE_UNIFORM: u32 = 2;
/// `texture[slot]` in ARB; in SPIR-V, `slot` after the stage's first combined image sampler.
pub const ESSLC_ROLE_SAMPLER: u32 = 3;
/// A colour that a fragment shader declares: `result.color[slot]` in ARB; an output's location in SPIR-V and GLSL.
pub const ESSLC_ROLE_OUTPUT: u32 = 4;
/// A uniform block, or one element of an array of them: in SPIR-V, `slot` after the stage's first block.
pub const ESSLC_ROLE_BLOCK: u32 = 5;
/// The second colour for blending into draw buffer `slot`.
pub const ESSLC_ROLE_SECOND_OUTPUT: u32 = 6;
/// What draw buffer `slot` holds, for framebuffer fetch: that input attachment in SPIR-V, and in GLSL the sampler that
/// `glsl_name` names.
pub const ESSLC_ROLE_LAST_COLOR: u32 = 7;

/// Where a driver finds a variable, or one member of a struct. Each element of an array and each column of a matrix
/// takes the next slot. What it points to lasts as long as its export.
#[repr(C)]
pub struct EsslcSlot {
    /// The guest's name, such as "lights[1].color". An array's has no "[0]".
    pub name: *const c_char,
    /// Its name in GLSL for the host, which is the same unless the host's compiler would refuse that.
    pub glsl_name: *const c_char,
    /// The `GLenum` of its type, or of its elements'.
    pub gl_type: u32,
    /// The length of an array, and 1 for anything else.
    pub size: u32,
    /// One of the `ESSLC_ROLE_` kinds, which says what `slot` counts.
    pub role: u32,
    /// Its first slot.
    pub slot: u32,
    /// Its first component in each of its slots, 0 to 3.
    pub component: u32,
    /// Whether it is a `flat` varying.
    pub is_flat: bool,
    /// For a uniform with an initialiser, the bits of each scalar, by element, column and then row. Otherwise null.
    pub initial_bits: *const u32,
    /// How many those are.
    pub initial_count: usize,
}

/// One stage in a host's language, and its bindings.
pub struct EsslcExport {
    /// Of SPIR-V.
    words: Vec<u32>,
    /// Of the others.
    text: Option<CString>,
    bindings: Vec<Binding>,
    /// Each binding's name, and its name in GLSL.
    names: Vec<[CString; 2]>,
}

impl EsslcExport {
    fn new(words: Vec<u32>, text: Option<&str>, bindings: Vec<Binding>) -> EsslcExport {
        let names =
            |it: &Binding| [&it.name, it.glsl_name.as_ref().unwrap_or(&it.name)].map(|name| c_string(name));
        EsslcExport { words, text: text.map(c_string), names: bindings.iter().map(names).collect(), bindings }
    }
}

fn export(
    program: Option<&EsslcProgram>,
    stage: u32,
    log: Out<*mut EsslcLog>,
    write: impl FnOnce(&Shader) -> Result<EsslcExport, Diagnostic>,
) -> Option<Box<EsslcExport>> {
    logged(log, || Some(outcome(write(program?.program.il(to_stage(stage)?)))))
}

/// Writes a stage as SPIR-V for Vulkan. Gives null, and the reason in the log, if it cannot.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_export_spirv(
    program: Option<&EsslcProgram>,
    stage: u32,
    options: Option<&EsslcSpirvOptions>,
    log: Option<&mut MaybeUninit<*mut EsslcLog>>,
) -> Option<Box<EsslcExport>> {
    export(program, stage, log, |shader| {
        let words = emit::spirv_with(shader, &options.unwrap_or(&EsslcSpirvOptions::default()).0)?;
        Ok(EsslcExport::new(words, None, emit::bindings(shader)?))
    })
}

/// Writes a stage as GLSL for a host's driver. Gives null, and the reason in the log, if the version lacks something.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_export_glsl(
    program: Option<&EsslcProgram>,
    stage: u32,
    options: Option<&EsslcGlslOptions>,
    log: Option<&mut MaybeUninit<*mut EsslcLog>>,
) -> Option<Box<EsslcExport>> {
    export(program, stage, log, |shader| {
        let glsl = emit::glsl(shader, &options.unwrap_or(&EsslcGlslOptions::default()).0)?;
        Ok(EsslcExport::new(Vec::new(), Some(&glsl.text), glsl.bindings))
    })
}

/// Writes a stage as ARB assembly, within the options' "limits.arb_" limits. Compile its shaders with "flat" on. Gives
/// null, and the reason in the log, if ARB lacks something.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_export_arb(
    program: Option<&EsslcProgram>,
    stage: u32,
    options: Option<&EsslcOptions>,
    log: Option<&mut MaybeUninit<*mut EsslcLog>>,
) -> Option<Box<EsslcExport>> {
    export(program, stage, log, |shader| {
        let arb = emit::arb(shader, &or_default(options).limits)?;
        Ok(EsslcExport::new(Vec::new(), Some(&arb.text), arb.bindings))
    })
}

/// Frees an export.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_export_free(exported: Option<Box<EsslcExport>>) {
    drop(exported);
}

/// The `count` words of SPIR-V; null for another kind of export. They last as long as the export.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_export_words(
    exported: Option<&EsslcExport>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const u32 {
    lend(exported.map(|exported| &exported.words[..]), count)
}

/// The text of GLSL or ARB assembly; null for SPIR-V. It lasts as long as the export.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_export_text(exported: Option<&EsslcExport>) -> *const c_char {
    exported.and_then(|exported| exported.text.as_ref()).map_or(null(), |text| text.as_ptr())
}

/// How many bindings an export has: one for each variable or member that it uses, and none for a built-in
/// input or output but the last and second colours.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_export_binding_count(exported: Option<&EsslcExport>) -> usize {
    exported.map_or(0, |exported| exported.bindings.len())
}

/// Describes one binding.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_export_binding(
    exported: Option<&EsslcExport>,
    index: usize,
    slot: Option<&mut MaybeUninit<EsslcSlot>>,
) -> EsslcStatus {
    status(|| {
        let binding = exported?.bindings.get(index)?;
        let [name, glsl_name] = exported?.names[index].each_ref().map(|name| name.as_ptr());
        let described = EsslcSlot {
            name,
            glsl_name,
            gl_type: binding.ty.gl_enum(),
            size: binding.length.unwrap_or(1),
            role: match binding.role {
                Role::Attribute => ESSLC_ROLE_ATTRIBUTE,
                Role::Varying => ESSLC_ROLE_VARYING,
                Role::Uniform => ESSLC_ROLE_UNIFORM,
                Role::Sampler => ESSLC_ROLE_SAMPLER,
                Role::Output => ESSLC_ROLE_OUTPUT,
                Role::Block => ESSLC_ROLE_BLOCK,
                Role::SecondOutput => ESSLC_ROLE_SECOND_OUTPUT,
                Role::LastColor => ESSLC_ROLE_LAST_COLOR,
            },
            slot: binding.slot,
            component: binding.component.into(),
            is_flat: binding.flat,
            initial_bits: lend(binding.initial_bits.as_deref(), None),
            initial_count: binding.initial_bits.as_ref().map_or(0, Vec::len),
        };
        put(slot, described)
    })
}

/// Copies all of the bindings, as a JSON array.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_export_bindings_json(
    exported: Option<&EsslcExport>,
    buffer: *mut c_char,
    capacity: usize,
) -> usize {
    let text = guard(|| serde_json::to_string(&exported?.bindings).ok());
    // SAFETY: the caller passes null or a buffer of `capacity` bytes.
    text.map_or(0, |text| unsafe { copy_text(&text, buffer, capacity) })
}
