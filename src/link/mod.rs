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
pub use outputs::Output;
pub use program::Program;
pub use reflect::{Attribute, Flags, Placement, Uniform, Varying};
pub use uniforms::{GlError, UniformStore};

use crate::diagnostic::{Log, SourceText};
use crate::il::{Feedback, FeedbackMode};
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
    feedback: Option<Feedback>,
}

impl<'a> Linker<'a> {
    /// One that binds no attribute. It captures nothing, unless the vertex shader was linked with feedback before.
    pub fn new(vertex: &'a Shader, fragment: &'a Shader, options: &'a Options) -> Linker<'a> {
        Linker { vertex, fragment, options, bindings: &[], feedback: None }
    }

    /// The names and indices given to `glBindAttribLocation`, as [`link`] takes them. A location in the source wins.
    pub fn bindings(self, bindings: &'a [(&'a str, u32)]) -> Linker<'a> {
        Linker { bindings, ..self }
    }

    /// `glTransformFeedbackVaryings`. Each name is a vertex output, an element such as `a[2]`, or a member such as `s.x`.
    pub fn feedback(self, mode: FeedbackMode, names: &[impl AsRef<str>]) -> Linker<'a> {
        let names: Vec<String> = names.iter().map(|name| name.as_ref().to_owned()).collect();
        let feedback = if names.is_empty() { Feedback::default() } else { Feedback { mode, names } };
        Linker { feedback: Some(feedback), ..self }
    }

    /// `glLinkProgram`.
    pub fn link(&self) -> Outcome<Program> {
        let Options { limits, leniency, restrictions, .. } = self.options;
        let mut log = Log::new(limits.diagnostics);
        matching::check(self.vertex, self.fragment, leniency, restrictions, &mut log);
        let program = if log.has_errors() { None } else { self.build(&mut log) };
        log.finish(program, &SourceText::new(&[] as &[&[u8]]))
    }

    /// Gives nothing if the shaders do not fit the device, and says why in the log.
    fn build(&self, log: &mut Log) -> Option<Program> {
        let Linker { fragment, options, .. } = *self;
        let mut vertex = self.vertex.clone();
        if let Some(feedback) = &self.feedback {
            vertex.feedback = feedback.clone();
        }
        let captures = feedback::check(&vertex, &options.limits).map_err(|error| log.report(error)).ok()?;
        let passed = Passed { pairs: matching::varyings(&vertex, fragment), captures };
        // Only the fragment shader's `centroid` has any effect, and the varyings are packed by it.
        for pair in &passed.pairs {
            vertex.variables[pair.vertex].centroid = fragment.variables[pair.fragment].centroid;
        }
        if options.optimize {
            sweep::remove_unread(&mut vertex, fragment, &passed);
        }
        let [for_vertex, for_fragment] =
            allocate::relocations([&vertex, fragment], &passed, self.bindings, options, log);
        if log.has_errors() {
            return None;
        }
        let mut report = |error| log.report(error);
        let vertex = for_vertex.apply(vertex).map_err(&mut report).ok()?;
        let fragment = for_fragment.apply(fragment.clone()).map_err(&mut report).ok()?;
        let texture_units = options.limits.combined_texture_image_units;
        Program::new([vertex, fragment], texture_units, fingerprint::fingerprint(options))
            .map_err(report)
            .ok()
    }
}
