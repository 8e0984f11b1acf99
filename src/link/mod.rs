//! Joins two shaders into a program, and keeps its uniforms. It knows the IL, and no GLSL syntax.

mod allocate;
mod attributes;
mod binary;
mod blocks;
mod compare;
mod feedback;
mod fingerprint;
mod json;
mod limits;
mod matching;
mod misspelling;
mod outputs;
mod pack;
mod program;
mod reflect;
mod relocate;
mod rewrite;
mod sweep;
mod uniforms;
mod varyings;

pub use blocks::{ActiveBlock, BlockMember, BlockPlacement};
pub use feedback::Captured;
pub use outputs::{LastColor, Output};
pub use program::Program;
pub use reflect::{Attribute, Flags, Placement, Uniform, Varying};
pub use uniforms::{GlError, UniformStore};

use crate::diagnostic::Log;
use crate::il::{Feedback, FeedbackMode, Storage};
use crate::{Options, Outcome, Shader};
use varyings::Passed;

/// Links a vertex and a fragment shader, as `glLinkProgram` does. A [`Linker`] can add transform feedback.
///
/// `bindings` holds the names and indices given to `glBindAttribLocation`, oldest first. Names of no
/// active attribute are ignored. Other attributes take the lowest free locations in declaration order.
pub fn link(
    vertex: &Shader,
    fragment: &Shader,
    bindings: &[(&str, u32)],
    options: &Options,
) -> Outcome<Program> {
    Linker::new(vertex, fragment, options).bindings(bindings).link()
}

/// Two shaders, and the state of a GL program object that takes effect when it is linked.
#[derive(Clone, Debug)]
#[must_use]
pub struct Linker<'a> {
    vertex: &'a Shader,
    fragment: &'a Shader,
    options: &'a Options,
    bindings: &'a [(&'a str, u32)],
    output_bindings: &'a [(&'a str, u32, u8)],
    feedback: Option<Feedback>,
}

impl<'a> Linker<'a> {
    /// One that binds no attribute. It captures nothing, unless the vertex shader was linked with feedback before.
    pub fn new(vertex: &'a Shader, fragment: &'a Shader, options: &'a Options) -> Linker<'a> {
        Linker { vertex, fragment, options, bindings: &[], output_bindings: &[], feedback: None }
    }

    /// The names and indices given to `glBindAttribLocation`, as [`link`] takes them. A location in the source wins.
    pub fn bindings(self, bindings: &'a [(&'a str, u32)]) -> Linker<'a> {
        Linker { bindings, ..self }
    }

    /// The names, locations and indices given to `glBindFragDataLocationIndexedEXT`, oldest first. A location in the
    /// source wins. Other outputs take the lowest free locations, in the order of declaration.
    pub fn output_bindings(self, output_bindings: &'a [(&'a str, u32, u8)]) -> Linker<'a> {
        Linker { output_bindings, ..self }
    }

    /// `glTransformFeedbackVaryings`. Each name is a vertex output, an element such as `a[2]`, or a member such as `s.x`.
    pub fn feedback(self, mode: FeedbackMode, names: &[impl AsRef<str>]) -> Linker<'a> {
        let names: Vec<String> = names.iter().map(|name| name.as_ref().to_owned()).collect();
        let feedback = if names.is_empty() { Feedback::default() } else { Feedback { mode, names } };
        Linker { feedback: Some(feedback), ..self }
    }

    /// `glLinkProgram`.
    pub fn link(&self) -> Outcome<Program> {
        let Options { leniency, restrictions, .. } = self.options;
        let mut log = Log::new(self.options);
        matching::check(self.vertex, self.fragment, leniency, restrictions, &mut log);
        let program = if log.has_errors() { None } else { self.build(&mut log) };
        log.into_outcome(program)
    }

    /// Gives nothing if the shaders do not fit the device, and says why in the log.
    fn build(&self, log: &mut Log) -> Option<Program> {
        let (mut vertex, mut fragment, options) = (self.vertex.clone(), self.fragment.clone(), self.options);
        share_initial_values(&mut vertex, &mut fragment);
        outputs::assign(&mut fragment, self.output_bindings, &options.limits)
            .map_err(|it| log.report(it))
            .ok()?;
        if let Some(feedback) = &self.feedback {
            vertex.feedback = feedback.clone();
        }
        let captures = feedback::check(&vertex, &options.limits).map_err(|error| log.report(error)).ok()?;
        let passed = Passed { pairs: matching::varyings(&vertex, &fragment), captures };
        // Only the fragment shader's `centroid` has any effect, and the varyings are packed by it.
        for pair in &passed.pairs {
            vertex.variables[pair.vertex].centroid = fragment.variables[pair.fragment].centroid;
        }
        if options.optimize {
            sweep::remove_unread(&mut vertex, &fragment, &passed);
        }
        let [for_vertex, for_fragment] =
            allocate::relocations([&vertex, &fragment], &passed, self.bindings, options, log);
        if log.has_errors() {
            return None;
        }
        let mut report = |error| log.report(error);
        let vertex = for_vertex.apply(vertex).map_err(&mut report).ok()?;
        let fragment = for_fragment.apply(fragment).map_err(&mut report).ok()?;
        let texture_units = options.limits.combined_texture_image_units;
        Program::new([vertex, fragment], texture_units, fingerprint::fingerprint(options))
            .map_err(report)
            .ok()
    }
}

/// A uniform's initialiser in one stage holds for both, whichever of them uses it.
fn share_initial_values(vertex: &mut Shader, fragment: &mut Shader) {
    let copy = |from: &Shader, to: &mut Shader| {
        if from.variables.iter().all(|variable| variable.initial_value.is_none()) {
            return;
        }
        let indices = from.indices_by_name(Storage::Uniform);
        for uniform in
            to.variables.iter_mut().filter(|it| it.storage == Storage::Uniform && it.initial_value.is_none())
        {
            uniform.initial_value =
                indices.get(&*uniform.name).and_then(|&it| from.variables[it].initial_value.clone());
        }
    };
    copy(vertex, fragment);
    copy(fragment, vertex);
}
