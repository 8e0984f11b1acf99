//! A compiler, linker and executor for GLSL ES 1.00 shaders, built on an ARB-style vec4 IL.

mod builtins;
mod check;
mod codegen;
mod diagnostic;
pub mod exec;
pub mod il;
mod options;
mod stack;
mod types;

pub use diagnostic::{Diagnostic, Label, Location, Outcome, Reporter, Severity, SourceLine};
pub use il::Shader;
pub use options::{
    Extensions, Leniency, Limits, Options, PrecisionFormat, Profile, Restrictions, UnknownOption,
};
pub use types::{BasicType, Precision, ScalarKind, Stage};

/// Compiles one shader, given as one or more byte strings, to IL.
pub fn compile(stage: Stage, sources: &[impl AsRef<[u8]>], options: &Options) -> Outcome<Shader> {
    let _ = (stage, sources, options);
    Outcome { value: None, diagnostics: Vec::new() }
}

/// Reports what is wrong with one shader, without generating code.
pub fn check(stage: Stage, sources: &[impl AsRef<[u8]>], options: &Options) -> Outcome<()> {
    let _ = (stage, sources, options);
    Outcome { value: None, diagnostics: Vec::new() }
}

/// Expands one shader's directives and macros.
pub fn preprocess(stage: Stage, sources: &[impl AsRef<[u8]>], options: &Options) -> Outcome<String> {
    let _ = (stage, sources, options);
    Outcome { value: None, diagnostics: Vec::new() }
}
