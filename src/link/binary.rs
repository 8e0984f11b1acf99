//! Programs as text and as binaries.
//!
//! The text is the two linked shaders, vertex first. A binary is `MAGIC`; then the format's version, a
//! CRC-32 of all that follows, the fingerprint and the number of texture units, each as four
//! little-endian bytes; then the text. So the one reader and verifier guard both.

use super::fingerprint::fingerprint;
use super::relocate::Home;
use super::{Program, matching, outputs};
use crate::diagnostic::{Code, Log, SourceText};
use crate::il::{Storage, text};
use crate::{Diagnostic, Leniency, Options, Restrictions, Severity, Shader, Stage};
use std::cell::LazyCell;
use std::fmt;

/// Its first byte is not text, and its line ends show a transfer that rewrote them.
const MAGIC: &[u8] = b"\x89ESSL\r\n\x1a";
const VERSION: u32 = 1;

fn take_word(bytes: &mut &[u8]) -> Result<u32, Diagnostic> {
    let (word, rest) = bytes.split_first_chunk().ok_or_else(|| invalid("the program binary is cut short"))?;
    *bytes = rest;
    Ok(u32::from_le_bytes(*word))
}

fn invalid(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::InvalidProgram, message)
}

impl Program {
    /// Whether these bytes start as a program binary does.
    pub fn is_binary(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC[..5])
    }

    /// The program binary, for `glGetProgramBinaryOES`.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = [self.0.fingerprint.to_le_bytes(), self.0.texture_units.to_le_bytes()].concat();
        self.0.shaders.iter().for_each(|shader| shader.write_text(&mut body));
        [MAGIC, &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    /// Loads and verifies a program binary, for `glProgramBinaryOES`.
    ///
    /// Binaries of earlier releases load too. [`Program::was_built_with`] tells whether one is stale.
    pub fn from_bytes(bytes: &[u8]) -> Result<Program, Diagnostic> {
        let mut rest =
            bytes.strip_prefix(MAGIC).ok_or_else(|| invalid("this is not a whole program binary"))?;
        let version = take_word(&mut rest)?;
        if version != VERSION {
            return Err(invalid(format!(
                "the program binary is version {version}, and this esslc reads {VERSION}"
            )));
        }
        if take_word(&mut rest)? != crc32fast::hash(rest) {
            return Err(invalid("the program binary is damaged: its checksum is wrong"));
        }
        let (fingerprint, texture_units) = (take_word(&mut rest)?, take_word(&mut rest)?);
        load(rest, texture_units, fingerprint)
            .map_err(|error| invalid(format!("the program binary is invalid: {}", error.message())))
    }

    /// Whether this release of esslc linked the program, with these options.
    pub fn was_built_with(&self, options: &Options) -> bool {
        self.0.fingerprint == fingerprint(options)
    }

    /// Reads and verifies the text that `Display` gives. Of the options, only the number of texture units matters.
    pub fn from_text(text: &[u8], options: &Options) -> Result<Program, Diagnostic> {
        load(SourceText::new(&[text]).text(), options.limits.combined_texture_image_units, 0)
    }

    /// The [review text](crate::Shader::review_text) of the vertex shader, then of the fragment shader.
    pub fn review_text(&self) -> String {
        self.il(Stage::Vertex).review_text() + &self.il(Stage::Fragment).review_text()
    }
}

/// The linked IL of the vertex shader, then of the fragment shader.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.il(Stage::Vertex), self.il(Stage::Fragment))
    }
}

fn load(text: &[u8], texture_units: u32, fingerprint: u32) -> Result<Program, Diagnostic> {
    let (vertex, middle) = text::read_prefix(text, 0)?;
    let fragment = text::read_rest(text, middle)?;
    let mut log = Log::new(&Options::default());
    matching::check(&vertex, &fragment, &Leniency::all(true), &Restrictions::all(false), &mut log);
    if log.has_errors() {
        let mut diagnostics = log.into_outcome(None::<()>).diagnostics.into_iter();
        return Err(diagnostics.find(|each| each.severity() == Severity::Error).expect("there is an error"));
    }
    let program = Program::new([vertex, fragment], texture_units, fingerprint)?;
    check_layout(&program.0.shaders, program.varying_components().len())?;
    Ok(program)
}

/// Whether the varyings lie alike in both stages, the built-in variables after them, and the outputs at their locations.
fn check_layout([vertex, fragment]: &[Shader; 2], varying_registers: usize) -> Result<(), Diagnostic> {
    let named = LazyCell::new(|| fragment.variables_named());
    let paired = matching::varyings(vertex, fragment).into_iter().filter_map(|pair| {
        let (output, input) = (&vertex.variables[pair.vertex], &fragment.variables[pair.fragment]);
        let agree = match output.used {
            true => (output.register, output.component) == (input.register, input.component),
            false => !named[pair.fragment],
        };
        (!agree).then_some(input)
    });
    let passed = matching::active(vertex, Storage::Output).chain(matching::active(fragment, Storage::Input));
    let built_in =
        passed.map(|(_, variable)| variable).filter(|variable| variable.is_built_in() || variable.fetched);
    let built_in = built_in.filter(|variable| usize::from(variable.register) < varying_registers);
    let mut homes: Vec<Home> = fragment.variables.iter().map(Home::of).collect();
    outputs::locate(fragment, &mut homes)?;
    let moved = fragment.variables.iter().zip(homes).filter(|&(variable, home)| Home::of(variable) != home);
    match paired.chain(built_in).chain(moved.map(|(variable, _)| variable)).next() {
        Some(misplaced) => Err(invalid(format!("`{}` is not where linking puts it", misplaced.name))
            .with_help("to link two shaders, give each as a file of its own")),
        None => Ok(()),
    }
}
