//! The command line's grammar: the commands, and the arguments of those that compile and link.

use crate::draw_args::{RenderArgs, TraceArgs};
use crate::settings::Settings;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use esslc::CompilerPass;
use std::num::NonZeroUsize;
use std::path::PathBuf;

pub const AFTER_HELP: &str = "\
Examples:
  esslc blur.frag                              print a shader's IL
  esslc compile shaders/ -o il/                compile every shader under a folder
  esslc check --profile webgl sky.frag         only report errors and warnings
  esslc link sky.vert sky.frag --emit reflect  list a program's attributes and uniforms
  esslc render --preview sky.frag -o sky.png   draw a fragment shader, with its usual uniforms set

A file's stage comes from `#pragma shader_stage`, or from a name such as sky.vert, sky.fs or sky_fragment.glsl.
Exit status: 0 fine, 1 the shaders have errors, 2 anything else.";

/// Compiles, links and runs GLSL ES 1.00 and 3.00 shaders, through an ARB-style vec4 intermediate language (IL).
#[derive(Parser)]
#[command(
    name = "esslc",
    bin_name = "esslc",
    version,
    arg_required_else_help = true,
    args_override_self = true
)]
#[command(after_help = AFTER_HELP, override_usage = "esslc [OPTIONS] <FILE>...\n       esslc <COMMAND> [OPTIONS]")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile each file to IL (the default command)
    Compile(CompileArgs),
    /// Report each file's errors and warnings, and write nothing
    Check(Files),
    /// Link a vertex and a fragment shader into a program
    Link(LinkArgs),
    /// Draw a scene, or a fragment shader alone, to a PNG file
    Render(RenderArgs),
    /// Show one pixel or vertex running, an instruction at a time
    Trace(TraceArgs),
    /// Print a shell's completion script
    Completions {
        /// The shell to write for
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

#[derive(Args)]
pub struct Files {
    /// GLSL source, IL text, or a folder of shaders; `-` is standard input
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// How many threads to use [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Args)]
pub struct CompileArgs {
    #[command(flatten)]
    pub files: Files,
    /// Write to this file, or into this folder for several inputs [default: standard output]
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub output: Option<PathBuf>,
    /// What to write [default: il]
    #[arg(long, value_name = "KIND")]
    emit: Option<Emit>,
    /// Only preprocess: the same as --emit preprocessed
    #[arg(short = 'E', conflicts_with_all = ["emit", "annotate", "print_after"])]
    preprocess: bool,
    /// Quote the source lines in the IL, as comments
    #[arg(long)]
    pub annotate: bool,
    /// Write the code generator's own form after this pass, instead of IL
    #[arg(long, value_name = "PASS", value_parser = pass(), conflicts_with_all = ["emit", "annotate"])]
    pub print_after: Option<CompilerPass>,
    /// Write nothing; show a diff and exit with 1 if the output would change
    #[arg(long, requires = "output")]
    pub check: bool,
}

impl CompileArgs {
    pub fn emit(&self) -> Emit {
        self.emit.unwrap_or(if self.preprocess { Emit::Preprocessed } else { Emit::Il })
    }

    /// Whether the result is IL only because nothing else was asked for.
    pub fn is_il_by_default(&self) -> bool {
        self.emit.is_none() && !self.preprocess && self.print_after.is_none()
    }
}

#[derive(Args)]
pub struct LinkArgs {
    /// A vertex and a fragment shader, each source or IL; or one linked program, IL or binary
    #[arg(required = true, num_args = 1..=2, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub paths: Vec<PathBuf>,
    /// Write to this file, or for arb, spirv, glsl and graphs into this folder [default: standard output]
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub output: Option<PathBuf>,
    /// What to write [default: il]
    #[arg(long, value_name = "KIND")]
    pub emit: Option<Emit>,
    /// Write nothing; show a diff and exit with 1 if the output would change
    #[arg(long, requires = "output")]
    pub check: bool,
    /// Give an attribute its location, as glBindAttribLocation does
    #[arg(long, value_name = "NAME=INDEX", value_parser = binding)]
    pub bind: Vec<(String, u32)>,
    /// Capture a vertex output, an element or a member, as glTransformFeedbackVaryings does
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub feedback: Vec<String>,
    /// Give each captured output a buffer of its own, instead of interleaving them
    #[arg(long, requires = "feedback")]
    pub separate: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Emit {
    /// IL text
    Il,
    /// IL with names in place of register numbers, to keep and compare; it cannot be read back
    Review,
    /// The source after preprocessing (`compile` only)
    Preprocessed,
    /// Attributes, uniforms, varyings and flags, as JSON (`link` only)
    Reflect,
    /// Counts of instructions and registers, as a line of JSON
    Stats,
    /// A program binary (`link` only)
    Binary,
    /// ARB assembly, from straight-line code
    Arb,
    /// SPIR-V for Vulkan 1.0
    Spirv,
    /// GLSL for a host's driver: desktop 3.30, unless --glsl-version gives another
    Glsl,
    /// Where ARB, SPIR-V and GLSL output expects each variable, as a line of JSON
    Bindings,
    /// The blocks and their control flow, as a Graphviz graph
    Dot,
    /// The instructions and their data flow, as a Graphviz graph
    DotData,
}

pub type Parsed<T> = Result<T, &'static str>;

pub fn name_and_number(text: &str) -> Parsed<(String, u32)> {
    let (name, number) = text.split_once('=').ok_or("expected a name, `=` and a number")?;
    Ok((name.into(), number.parse().map_err(|_| "expected a whole number from 0 to 4294967295 after `=`")?))
}

fn pass() -> impl TypedValueParser<Value = CompilerPass> {
    let named = |name: String| {
        CompilerPass::ALL.iter().copied().find(|pass| pass.name() == name).ok_or("no such pass")
    };
    PossibleValuesParser::new(CompilerPass::ALL.iter().map(|pass| pass.name())).try_map(named)
}

fn binding(text: &str) -> Parsed<(String, u32)> {
    if text.starts_with("gl_") {
        Err("names that start with `gl_` cannot be bound")
    } else {
        name_and_number(text)
    }
}
