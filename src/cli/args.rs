//! The command line's grammar.

use crate::emit::Emit;
use crate::{Failure, Result, output};
use clap::{Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum, ValueHint};
use esslc::Options;
use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

const AFTER_HELP: &str = "\
Examples:
  esslc blur.frag                              print a shader's IL
  esslc compile shaders/*.frag -o il/          compile many files into a folder
  esslc check --profile webgl sky.frag         only report errors and warnings
  esslc link sky.vert sky.frag --emit reflect  list a program's attributes and uniforms
  esslc render sky.frag -o sky.png             draw a fragment shader

A file's stage comes from its name: .vert .vs .vsh .frag .fs .fsh, also before .glsl.
Exit status: 0 fine, 1 the shaders have errors, 2 anything else.";

/// Compiles, links and runs GLSL ES 1.00 shaders, through an ARB-style vec4 intermediate language (IL).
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
    Render(crate::render::RenderArgs),
    /// Show one pixel or vertex running, an instruction at a time
    Trace(crate::trace::TraceArgs),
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
    /// Write nothing; show a diff and exit with 1 if the output would change
    #[arg(long, requires = "output")]
    pub check: bool,
}

#[derive(Args)]
pub struct LinkArgs {
    /// A vertex and a fragment shader, each source or IL; or one linked program, IL or binary
    #[arg(required = true, num_args = 1..=2, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub paths: Vec<PathBuf>,
    /// Write to this file, or for arb, spirv and graphs into this folder [default: standard output]
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_name = "KIND", default_value = "il")]
    pub emit: Emit,
    /// Give an attribute its location, as glBindAttribLocation does
    #[arg(long, value_name = "NAME=INDEX", value_parser = binding)]
    pub bind: Vec<(String, u32)>,
}

/// The options that every command takes.
#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Settings {
    /// The dialect to accept
    #[arg(long, global = true, default_value = "es")]
    profile: Profile,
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
    /// In SPIR-V, give gl_PointSize the value 1 if the shader does not write it
    #[arg(long, global = true)]
    pub always_write_point_size: bool,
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
    pub fn apply(&self, options: &mut Options) -> Result<()> {
        *options = Options::new(match self.profile {
            Profile::Es => esslc::Profile::Es,
            Profile::Webgl => esslc::Profile::WebGl,
            Profile::Lenient => esslc::Profile::Lenient,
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
        Ok(())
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

fn binding(text: &str) -> Parsed<(String, u32)> {
    if text.starts_with("gl_") {
        Err("names that start with `gl_` cannot be bound")
    } else {
        name_and_number(text)
    }
}

pub fn parse() -> Cli {
    let mut command = Cli::command();
    let mut words: Vec<OsString> = std::env::args_os().collect();
    put_subcommand_first(&command, &mut words);
    let more_paths = take_surplus_paths(&mut words);
    let mut matches = command.try_get_matches_from_mut(words).unwrap_or_else(|error| exit(&error));
    let mut cli = Cli::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| exit(&error));
    if let Command::Compile(CompileArgs { files, .. }) | Command::Check(files) = &mut cli.command {
        files.paths.extend(more_paths.into_iter().map(PathBuf::from));
    }
    cli
}

/// Prints the help or the version that was asked for, or else the mistake, which may quote any argument.
fn exit(error: &clap::Error) -> ! {
    if !error.use_stderr() {
        error.exit()
    }
    output::print_messages(&output::escape_lines(&error.render().to_string()));
    std::process::exit(error.exit_code())
}

fn is_option(word: &OsString) -> bool {
    matches!(word.as_encoded_bytes(), [b'-', _, ..])
}

/// The first operand names the command, or else is a file for `compile`.
fn put_subcommand_first(command: &clap::Command, words: &mut Vec<OsString>) {
    let takes_next_word = |word: &OsString| {
        let options = command.get_subcommands().chain([command]).flat_map(clap::Command::get_arguments);
        options.filter(|option| option.get_action().takes_values()).any(|option| {
            option.get_long().is_some_and(|long| *word == *format!("--{long}"))
                || option.get_short().is_some_and(|short| *word == *format!("-{short}"))
        })
    };
    let mut place = 1;
    while let Some(option) = words.get(place).filter(|word| is_option(word) && *word != "--") {
        place += 1 + usize::from(takes_next_word(option));
    }
    match words.get(place) {
        Some(word) if word == "help" || command.find_subcommand(word).is_some() => {
            words[1..=place].rotate_right(1)
        }
        Some(_) => words.insert(1, "compile".into()),
        None => {}
    }
}

/// Clap would spend longer on a path than some shaders take to compile. No option takes two values, so in
/// a final run of plain words, all but the first are paths; clap still sees a few of them.
fn take_surplus_paths(words: &mut Vec<OsString>) -> Vec<OsString> {
    if !words.get(1).is_some_and(|word| word == "compile" || word == "check") {
        return Vec::new();
    }
    let last_option = words.iter().rposition(is_option).unwrap_or(1);
    words.split_off(words.len().min(last_option + 3))
}

/// One page: the command as a whole, then each subcommand's own options.
pub fn manual() -> Vec<u8> {
    let mut page = Vec::new();
    let mut write = || -> std::io::Result<()> {
        let whole = clap_mangen::Man::new(Cli::command());
        whole.render_title(&mut page)?;
        whole.render_name_section(&mut page)?;
        whole.render_synopsis_section(&mut page)?;
        whole.render_options_section(&mut page)?;
        for command in Cli::command().get_subcommands() {
            let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
            let mut options = Vec::new();
            clap_mangen::Man::new(command.clone().disable_help_flag(true))
                .render_options_section(&mut options)?;
            let options = String::from_utf8_lossy(&options).replace(".SH OPTIONS\n", "");
            writeln!(page, ".SH \"esslc {name}\"\n{about}.\n{}", options.trim_end())?;
        }
        writeln!(page, ".SH NOTES\n.nf\n{}\n.fi", AFTER_HELP.replace('-', "\\-"))
    };
    write().expect("vectors can be written to");
    page
}
