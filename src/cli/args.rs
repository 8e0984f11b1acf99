//! The command line's grammar: the commands, and the arguments of those that compile and link.

use crate::back_ends::BackEndArgs;
use crate::draw_args::{RenderArgs, TraceArgs};
use crate::failure::{Failure, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};
use esslc::{CompilerPass, Options, Version};
use std::num::NonZeroUsize;
use std::path::PathBuf;

pub const AFTER_HELP: &str = "\
Examples:
  esslc blur.frag                              print a shader's IL
  esslc compile shaders/*.frag -o il/          compile many files into a folder
  esslc check --profile webgl sky.frag         only report errors and warnings
  esslc link sky.vert sky.frag --emit reflect  list a program's attributes and uniforms
  esslc render sky.frag -o sky.png             draw a fragment shader

A file's stage comes from its name: .vert .vs .vsh .frag .fs .fsh, also before .glsl.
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
    /// GLSL source or IL text; `-` is standard input
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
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
    /// What to write
    #[arg(long, value_name = "KIND", default_value = "il")]
    pub emit: Emit,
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

#[derive(Args)]
pub struct LinkArgs {
    /// A vertex and a fragment shader, each source or IL; or one linked program, IL or binary
    #[arg(required = true, num_args = 1..=2, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub paths: Vec<PathBuf>,
    /// Write to this file, or for arb, spirv, glsl and graphs into this folder [default: standard output]
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_name = "KIND", default_value = "il")]
    pub emit: Emit,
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

/// The options that every command takes.
#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Settings {
    /// The dialect to accept [default: es or es3, by each shader's #version]
    #[arg(long, global = true)]
    profile: Option<Profile>,
    /// Define a macro, as 1 unless a value is given
    #[arg(short = 'D', long = "define", global = true, value_name = "NAME[=VALUE]", value_parser = define)]
    defines: Vec<(String, String)>,
    /// The stage of source files, whatever their names
    #[arg(long, global = true)]
    pub stage: Option<Stage>,
    /// 0 keeps calls and loops as written; 1 optimises
    #[arg(short = 'O', global = true, value_name = "LEVEL", default_value = "1", value_parser = ["0", "1"])]
    level: String,
    /// Generate straight-line code, with no calls, loops or branches
    #[arg(long, global = true)]
    flat: bool,
    /// Refuse loops outside the form of the specification's Appendix A
    #[arg(long, global = true)]
    strict_loops: bool,
    /// Stop a loop with no constant bound after this many trips [default: 65535]
    #[arg(long, global = true, value_name = "N")]
    max_loop_iterations: Option<u32>,
    /// Set a limit of the device or the compiler, such as varying_vectors=8
    #[arg(long = "limit", global = true, value_name = "NAME=N", value_parser = name_and_number)]
    limits: Vec<(String, u32)>,
    /// Set a switch of the profile, such as leniency.float_suffix=1 or extensions.frag_depth=0
    #[arg(long = "set", global = true, value_name = "NAME=0|1", value_parser = name_and_number)]
    switches: Vec<(String, u32)>,
    #[command(flatten)]
    pub back_ends: BackEndArgs,
    /// How to print diagnostics
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,
    /// Fail on warnings too
    #[arg(long, global = true)]
    pub deny_warnings: bool,
    /// When to colour diagnostics
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Clone, Copy, ValueEnum)]
enum Profile {
    /// GLSL ES 1.00, as conformant drivers accept it
    Es,
    /// WebGL 1
    Webgl,
    /// `es`, and the mistakes that shipped apps contain
    Lenient,
    /// GLSL ES 1.00 and 3.00, as an OpenGL ES 3.0 phone accepts them
    Es3,
    /// WebGL 2
    Webgl2,
    /// `es3` and `lenient`, 32-bit ints in 1.00, and the mistakes of apps for such phones
    Lenient3,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Stage {
    #[value(alias = "vert")]
    Vertex,
    #[value(alias = "frag")]
    Fragment,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum MessageFormat {
    /// With the source quoted
    Human,
    /// One line each, starting `file:line:column:`
    Short,
    /// One JSON object a line
    Json,
}

impl Settings {
    /// The options for the shaders of one version.
    pub fn options(&self, version: Version) -> Result<Options> {
        let by_version = if version == Version::Es100 { Profile::Es } else { Profile::Es3 };
        let mut options = Options::new(match self.profile.unwrap_or(by_version) {
            Profile::Es => esslc::Profile::Es,
            Profile::Webgl => esslc::Profile::WebGl,
            Profile::Lenient => esslc::Profile::Lenient,
            Profile::Es3 => esslc::Profile::Es3,
            Profile::Webgl2 => esslc::Profile::WebGl2,
            Profile::Lenient3 => esslc::Profile::Lenient3,
        });
        options.optimize = self.level == "1";
        options.flat = self.flat;
        options.strict_loops |= self.strict_loops;
        options.defines = self.defines.clone();
        options.limits.loop_iterations = self.max_loop_iterations.unwrap_or(options.limits.loop_iterations);
        let limits = self
            .limits
            .iter()
            .map(|(name, n)| (format!("limits.{}", name.trim_start_matches("limits.")), *n));
        for (name, value) in limits.chain(self.switches.iter().cloned()) {
            options.set(&name.replace('-', "_"), value).map_err(|error| Failure::Other(error.to_string()))?;
        }
        Ok(options)
    }
}

type Parsed<T> = std::result::Result<T, &'static str>;

fn define(text: &str) -> Parsed<(String, String)> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    let starts_well = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    if starts_well {
        Ok((name.into(), value.into()))
    } else {
        Err("a macro's name starts with a letter or `_`")
    }
}

fn name_and_number(text: &str) -> Parsed<(String, u32)> {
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
