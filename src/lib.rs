//! A compiler, linker and executor for GLSL ES 1.00 and 3.00 shaders, built on an ARB-style vec4 IL.
//!
//! [`compile`] turns source into a [`Shader`], whose [`il`] is text or data. [`link()`] joins two into a
//! [`Program`], a [`UniformStore`] holds its uniforms, and an [`exec::Executor`] runs each stage, with
//! the [`raster`] module or the caller's own rasteriser. `docs/embedding.md` maps each GL call to these.
//!
//! ```
//! let source = "varying lowp vec4 color; void main() { gl_FragColor = color.bgra; }";
//! let outcome = esslc::compile(esslc::Stage::Fragment, &[source], &esslc::Options::default());
//! assert_eq!(outcome.info_log(true), "");
//! assert!(outcome.value.unwrap().to_string().contains("o0, v0.zyxw;"));
//! ```

mod bits;
mod builtins;
#[cfg(any(feature = "capi", test))]
mod capi;
mod check;
mod codegen;
mod diagnostic;
pub mod emit;
pub mod exec;
mod ids;
pub mod il;
mod language;
mod link;
mod lint;
#[cfg(test)]
mod manual;
mod options;
pub mod raster;
pub mod render;
mod source;
mod stack;
mod syntax;
mod types;
mod utf16;
mod vocabulary;

pub use builtins::DomainFault;
pub use codegen::CompilerPass;
pub use diagnostic::{
    Diagnostic, Label, Location, Outcome, Reporter, Severity, SourceFile, SourceLine, UnknownCode,
    WarningLevel, Warnings, escape_controls,
};
pub use il::{BuiltIn, FeedbackMode, Shader};
pub use language::Version;
pub use link::{
    ActiveBlock, Attribute, BlockMember, BlockPlacement, Captured, Flags, GlError, LastColor, Linker, Output,
    Placement, Program, Uniform, UniformStore, Varying, link,
};
pub use options::{
    Extensions, Leniency, Limits, Options, PrecisionFormat, Profile, Restrictions, UnknownOption,
};
pub use source::{Include, Source};
pub use types::BasicType;
pub use vocabulary::{Precision, ScalarKind, Stage};

use bumpalo::Bump;
use check::tree::Unit;
use diagnostic::{Code, Log, SourceText};
use source::Supply;
use syntax::Preprocessed;

/// Compiles one shader, given as one or more byte strings, to IL.
pub fn compile(stage: Stage, sources: &[impl AsRef<[u8]>], options: &Options) -> Outcome<Shader> {
    preprocessed(sources, Supply::default(), options, |input, log| compiled(stage, input, options, log))
}

/// Reports what is wrong with one shader, or with a part of one, without generating code.
pub fn check(stage: Stage, sources: &[impl AsRef<[u8]>], options: &Options) -> Outcome<()> {
    preprocessed(sources, Supply::default(), options, |input, log| {
        checked(stage, input, options, log).map(drop)
    })
}

/// As [`check()`], for a shader that is meant to be whole: it also warns of a missing `main`, and under
/// [`Options::flat`] generates the code, since only that shows whether each loop can be unrolled.
pub fn check_whole(stage: Stage, sources: &[impl AsRef<[u8]>], options: &Options) -> Outcome<()> {
    preprocessed(sources, Supply::default(), options, |input, log| checked_whole(stage, input, options, log))
}

/// Expands one shader's directives and macros, leaving each token on its line.
///
/// No predefined macro of GLSL ES 1.00 depends on the stage.
pub fn preprocess(_stage: Stage, sources: &[impl AsRef<[u8]>], options: &Options) -> Outcome<String> {
    preprocessed(sources, Supply::default(), options, |input, log| input.text("", &options.limits, log))
}

/// Compiles one shader, and gives the code generator's own form of it as it was after one pass.
///
/// This is for those who work on esslc, and `docs/code-generator.md` explains it. The text is not a stable format.
pub fn print_after(
    pass: CompilerPass,
    stage: Stage,
    sources: &[impl AsRef<[u8]>],
    options: &Options,
) -> Outcome<String> {
    preprocessed(sources, Supply::default(), options, |input, log| {
        printed_after(pass, stage, input, options, log)
    })
}

/// Preprocesses, runs the rest of the pipeline if that went well, and gathers the diagnostics.
fn preprocessed<T>(
    sources: &[impl AsRef<[u8]>],
    supply: Supply,
    options: &Options,
    rest: impl for<'a> FnOnce(&'a Preprocessed<'a>, &mut Log) -> Option<T>,
) -> Outcome<T> {
    let source = match SourceText::within(sources, options.limits.source_bytes) {
        Ok(source) => source,
        Err(error) => return Outcome { value: None, diagnostics: vec![error] },
    };
    // Room for the trees and tables of most shaders.
    let arena = Bump::with_capacity(source.text().len().saturating_mul(64).clamp(8 << 10, 1 << 20));
    let mut log = Log::new(options);
    let input = syntax::preprocess(&source, supply, &arena, options, &mut log);
    let value = if log.has_errors() { None } else { rest(&input, &mut log) };
    input.label_macros(&mut log);
    log.finish(value, &source)
}

fn compiled<'a>(
    stage: Stage,
    input: &'a Preprocessed<'a>,
    options: &Options,
    log: &mut Log,
) -> Option<Shader> {
    let unit = checked(stage, input, options, log)?;
    expect_main(&unit, log);
    generated(&unit, input, options, log)
}

fn checked_whole<'a>(
    stage: Stage,
    input: &'a Preprocessed<'a>,
    options: &Options,
    log: &mut Log,
) -> Option<()> {
    let unit = checked(stage, input, options, log)?;
    expect_main(&unit, log);
    if options.flat { generated(&unit, input, options, log).map(drop) } else { Some(()) }
}

fn printed_after<'a>(
    pass: CompilerPass,
    stage: Stage,
    input: &'a Preprocessed<'a>,
    options: &Options,
    log: &mut Log,
) -> Option<String> {
    let unit = checked(stage, input, options, log)?;
    expect_main(&unit, log);
    let line_of = |offset| input.source.stored_line(offset);
    codegen::print_after(pass, &unit, options, input.arena, &line_of).map_err(|error| log.report(error)).ok()
}

fn checked<'a>(
    stage: Stage,
    input: &'a Preprocessed<'a>,
    options: &Options,
    log: &mut Log,
) -> Option<Unit<'a>> {
    let shader = syntax::parse(input, options, log)?;
    let unit = check::check(&shader, input, stage, options, log);
    if options.lint && !log.has_errors() {
        lint::lint(&unit, log);
    }
    (!log.has_errors()).then_some(unit)
}

fn expect_main(unit: &Unit, log: &mut Log) {
    if unit.main.is_none() {
        log.report(Diagnostic::warning(Code::MissingMain, "there is no `main`, so this will not link"));
    }
}

fn generated(unit: &Unit, input: &Preprocessed, options: &Options, log: &mut Log) -> Option<Shader> {
    let mut shader = codegen::generate(unit, options, input.arena).map_err(|error| log.report(error)).ok()?;
    shader.origins.keep_source(input.source, log);
    Some(shader)
}

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/includes.md")]
struct IncludesGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/textures.md")]
struct TexturesGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/rasteriser.md")]
struct RasteriserGuide;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
