//! The options that every command takes, and the library's options that they come to.

use crate::args::{Parsed, name_and_number};
use crate::back_ends::BackEndArgs;
use crate::failure::{Failure, Result};
use clap::{ArgMatches, Args, ColorChoice, ValueEnum, ValueHint};
use esslc::{Options, Version, WarningLevel, Warnings};
use std::path::PathBuf;

const PREPROCESSOR: &str = "Preprocessor options of every command";
const MESSAGES: &str = "Message options of every command";

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Settings {
    /// The dialect to accept [default: es or es3, by each shader's #version]
    #[arg(long, global = true)]
    profile: Option<Profile>,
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
    /// Write the files that were read as rules for Make and Ninja, if all goes well
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub depfile: Option<PathBuf>,
    /// Make those one rule, for this target [default: a rule for each output]
    #[arg(long, global = true, value_name = "NAME", requires = "depfile")]
    pub depfile_target: Option<PathBuf>,
    #[command(flatten)]
    pub back_ends: BackEndArgs,

    /// Define a macro, as 1 unless a value is given
    #[arg(short = 'D', long = "define", global = true, value_name = "NAME[=VALUE]", value_parser = define)]
    #[arg(help_heading = PREPROCESSOR)]
    defines: Vec<Macro>,
    /// Undo an earlier -D
    #[arg(short = 'U', long = "undefine", global = true, value_name = "NAME", value_parser = undefine)]
    #[arg(help_heading = PREPROCESSOR)]
    undefines: Vec<Macro>,
    /// Let #include look in this folder too
    #[arg(short = 'I', global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    #[arg(help_heading = PREPROCESSOR)]
    pub include_folders: Vec<PathBuf>,
    /// Put this file first in each shader, after any #version; one named for a stage is for that stage only
    #[arg(long = "include", global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(help_heading = PREPROCESSOR)]
    pub preludes: Vec<PathBuf>,

    /// Also warn of what is legal, but differs between devices
    #[arg(long, global = true, help_heading = MESSAGES)]
    lint: bool,
    /// Turn off the warning with this code, or `all`
    #[arg(long, global = true, value_name = "CODE", value_delimiter = ',', help_heading = MESSAGES)]
    #[arg(value_parser = |code: &str| verdict(code, WarningLevel::Allow))]
    allow: Vec<Verdict>,
    /// Make an error of the warning with this code, or of `all`
    #[arg(long, global = true, value_name = "CODE", value_delimiter = ',', help_heading = MESSAGES)]
    #[arg(value_parser = |code: &str| verdict(code, WarningLevel::Deny))]
    deny: Vec<Verdict>,
    /// The same as --allow all
    #[arg(short = 'w', global = true, num_args = 0, default_missing_value = "all", help_heading = MESSAGES)]
    #[arg(value_parser = |code: &str| verdict(code, WarningLevel::Allow))]
    allow_all: Vec<Verdict>,
    /// Fail on the warnings that are not allowed
    #[arg(long, global = true, help_heading = MESSAGES)]
    deny_warnings: bool,
    /// -Werror is the same as --deny-warnings
    #[arg(short = 'W', global = true, value_name = "error", value_parser = ["error"], help_heading = MESSAGES)]
    #[arg(hide_possible_values = true)]
    warnings_as: Option<String>,
    /// How to print diagnostics
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human", help_heading = MESSAGES)]
    pub message_format: MessageFormat,
    /// When to colour diagnostics
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = MESSAGES)]
    pub color: ColorChoice,
}

/// From `-D`, or without a value from `-U`.
#[derive(Clone)]
struct Macro {
    name: String,
    value: Option<String>,
}

/// From `--allow`, `--deny` or `-w`.
#[derive(Clone)]
struct Verdict {
    code: String,
    level: WarningLevel,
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
    pub fn denies_warnings(&self) -> bool {
        self.deny_warnings || self.warnings_as.is_some()
    }

    /// The options for the shaders of one version. Only `matches` has the order of flags that undo each other.
    pub fn options(&self, version: Version, matches: &ArgMatches) -> Result<Options> {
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
        options.lint = self.lint;
        options.strict_loops |= self.strict_loops;
        for Macro { name, value } in in_order(matches, &["defines", "undefines"]) {
            match value {
                Some(value) => options.defines.push((name, value)),
                // The name of a macro with parameters is followed by them.
                None => options.defines.retain(|(defined, _)| defined.split('(').next() != Some(&name)),
            }
        }
        for Verdict { code, level } in in_order(matches, &["allow", "deny", "allow_all"]) {
            options.warnings.set(&code, level).expect("the code was checked");
        }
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

/// The values of several options, in the order in which they were given.
fn in_order<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, options: &[&str]) -> Vec<T> {
    let given = |id: &&str| Some(matches.indices_of(id)?.zip(matches.get_many::<T>(id)?.cloned()));
    let mut values: Vec<(usize, T)> = options.iter().filter_map(given).flatten().collect();
    values.sort_by_key(|&(index, _)| index);
    values.into_iter().map(|(_, value)| value).collect()
}

fn macro_name(text: &str) -> Parsed<String> {
    let starts_well = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    if starts_well { Ok(text.into()) } else { Err("a macro's name starts with a letter or `_`") }
}

fn define(text: &str) -> Parsed<Macro> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    Ok(Macro { name: macro_name(name)?, value: Some(value.into()) })
}

fn undefine(text: &str) -> Parsed<Macro> {
    if text.starts_with("GL_") || ["__LINE__", "__FILE__", "__VERSION__"].contains(&text) {
        return Err("GLSL's own macros cannot be undefined; --profile and --set choose which there are");
    } else if !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return Err("expected only a macro's name");
    }
    Ok(Macro { name: macro_name(text)?, value: None })
}

fn verdict(code: &str, level: WarningLevel) -> std::result::Result<Verdict, esslc::UnknownCode> {
    Warnings::default().set(code, level).map(|()| Verdict { code: code.into(), level })
}
