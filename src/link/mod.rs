//! Joins two shaders into a program, and keeps its uniforms. It knows the IL, and no GLSL syntax.

mod allocate;
mod attributes;
mod binary;
mod matching;
mod pack;
mod program;
mod reflect;
mod relocate;
mod sweep;
mod uniforms;

pub use program::Program;
pub use reflect::{Attribute, Flags, Placement, Uniform, Varying};
pub use uniforms::{GlError, UniformStore};

use crate::diagnostic::{Log, Source};
use crate::{Diagnostic, Options, Outcome, Shader};

/// Links a vertex and a fragment shader, as `glLinkProgram` does.
///
/// `bindings` holds the names and indices given to `glBindAttribLocation`, oldest first. Names of no
/// active attribute are ignored. Other attributes take the lowest free locations in declaration order.
pub fn link(
    vertex: &Shader,
    fragment: &Shader,
    bindings: &[(&str, u32)],
    options: &Options,
) -> Outcome<Program> {
    let mut log = Log::new(options.limits.diagnostics);
    matching::check(vertex, fragment, &options.leniency, &mut log);
    let program =
        if log.has_errors() { Ok(None) } else { build(vertex, fragment, bindings, options, &mut log) };
    let program = program.unwrap_or_else(|error| {
        log.report(error);
        None
    });
    log.finish(program, &Source::new(&[] as &[&[u8]]))
}

/// Gives nothing if the shaders do not fit the device, and says why in the log.
fn build(
    vertex: &Shader,
    fragment: &Shader,
    bindings: &[(&str, u32)],
    options: &Options,
    log: &mut Log,
) -> Result<Option<Program>, Diagnostic> {
    let varyings = matching::varyings(vertex, fragment);
    let mut vertex = vertex.clone();
    if options.optimize {
        sweep::remove_unread(&mut vertex, fragment, &varyings);
    }
    let [vertex_plan, fragment_plan] =
        allocate::plans([&vertex, fragment], &varyings, bindings, options, log);
    if log.has_errors() {
        return Ok(None);
    }
    let shaders =
        [relocate::apply(vertex, &vertex_plan)?, relocate::apply(fragment.clone(), &fragment_plan)?];
    Program::new(shaders, options.limits.combined_texture_image_units, binary::fingerprint(options)).map(Some)
}
