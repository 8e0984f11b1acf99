//! Joins two shaders into a program, and keeps its uniforms. It knows the IL, and no GLSL syntax.

mod allocate;
mod attributes;
mod binary;
mod limits;
mod matching;
mod pack;
mod program;
mod reflect;
mod relocate;
mod rewrite;
mod sweep;
mod uniforms;

pub use program::Program;
pub use reflect::{Attribute, Flags, Placement, Uniform, Varying};
pub use uniforms::{GlError, UniformStore};

use crate::diagnostic::{Log, SourceText};
use crate::{Options, Outcome, Shader};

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
    let program = if log.has_errors() { None } else { build(vertex, fragment, bindings, options, &mut log) };
    log.finish(program, &SourceText::new(&[] as &[&[u8]]))
}

/// Gives nothing if the shaders do not fit the device, and says why in the log.
fn build(
    vertex: &Shader,
    fragment: &Shader,
    bindings: &[(&str, u32)],
    options: &Options,
    log: &mut Log,
) -> Option<Program> {
    let varyings = matching::varyings(vertex, fragment);
    let mut vertex = vertex.clone();
    if options.optimize {
        sweep::remove_unread(&mut vertex, fragment, &varyings);
    }
    let [for_vertex, for_fragment] =
        allocate::relocations([&vertex, fragment], &varyings, bindings, options, log);
    if log.has_errors() {
        return None;
    }
    let mut report = |error| log.report(error);
    let vertex = for_vertex.apply(vertex).map_err(&mut report).ok()?;
    let fragment = for_fragment.apply(fragment.clone()).map_err(&mut report).ok()?;
    let texture_units = options.limits.combined_texture_image_units;
    Program::new([vertex, fragment], texture_units, binary::fingerprint(options)).map_err(report).ok()
}
