//! Reads a file, and makes of it a shader or a program.

use crate::failure::{Failure, Result};
use crate::session::Session;
use esslc::{Diagnostic, Options, Outcome, Program, Reporter, Shader, Stage, Version};
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// IL is far longer than its source, so it has a limit of its own.
const MAX_IL_BYTES: u64 = 64 << 20;
/// Enough to read most files in one call, and to tell what kind a file is.
const FIRST_READ: usize = 32 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Source,
    Il,
    /// Linked IL text or a program binary.
    Program,
}

/// A file's contents. One can be reused for file after file.
#[derive(Default)]
pub struct Input {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn stage_from_name(path: &Path) -> Option<Stage> {
    let mut parts = path.as_os_str().as_encoded_bytes().rsplit(|&byte| byte == b'.').peekable();
    parts.next_if(|part| part.eq_ignore_ascii_case(b"glsl"));
    let extension = parts.next().filter(|_| parts.peek().is_some())?;
    let is_among =
        |names: [&str; 3]| names.iter().any(|name| extension.eq_ignore_ascii_case(name.as_bytes()));
    let vertex = is_among(["vert", "vs", "vsh"]).then_some(Stage::Vertex);
    vertex.or_else(|| is_among(["frag", "fs", "fsh"]).then_some(Stage::Fragment))
}

impl Input {
    pub fn read(path: &Path, session: &Session) -> Result<Input> {
        let mut input = Input::default();
        input.replace(path, session)?;
        Ok(input)
    }

    /// Reads a file. Of source that is too long, it keeps just enough for the compiler to refuse.
    pub fn replace(&mut self, path: &Path, session: &Session) -> Result<()> {
        path.clone_into(&mut self.path);
        let source_limit =
            session.options.iter().fold(0, |most, options| options.limits.source_bytes.max(most)).into();
        let result = if is_standard_stream(path) {
            self.fill(&mut io::stdin().lock(), source_limit)
        } else {
            File::open(path).and_then(|mut file| self.fill(&mut file, source_limit))
        };
        result.map_err(|error| Failure::Other(format!("cannot read {}: {error}", self.name())))
    }

    fn fill(&mut self, reader: &mut impl Read, source_limit: u64) -> io::Result<()> {
        self.bytes.clear();
        self.bytes.reserve(FIRST_READ);
        if reader.take(FIRST_READ as u64).read_to_end(&mut self.bytes)? < FIRST_READ {
            return Ok(());
        }
        let is_source = self.kind() == Kind::Source;
        let limit = if is_source { source_limit } else { MAX_IL_BYTES };
        reader.take((limit + 1).saturating_sub(FIRST_READ as u64)).read_to_end(&mut self.bytes)?;
        if !is_source && self.bytes.len() as u64 > limit {
            return Err(io::Error::other(format!(
                "IL and program binaries may be at most {} MiB",
                limit >> 20
            )));
        }
        Ok(())
    }

    pub fn name(&self) -> Cow<'_, str> {
        if is_standard_stream(&self.path) { "<stdin>".into() } else { self.path.to_string_lossy() }
    }

    pub fn kind(&self) -> Kind {
        if Program::is_binary(&self.bytes) {
            Kind::Program
        } else if !Shader::is_text(&self.bytes) {
            let is_named_il = self.path.as_os_str().as_encoded_bytes().ends_with(b".il");
            if is_named_il { Kind::Il } else { Kind::Source }
        } else {
            let lines = self.bytes.split(|byte| matches!(byte, b'\n' | b'\r'));
            if lines.filter(|line| Shader::is_text(line)).count() > 1 { Kind::Program } else { Kind::Il }
        }
    }

    /// The stage of a source file.
    pub fn stage(&self, session: &Session) -> Result<Stage> {
        session.stage.or_else(|| stage_from_name(&self.path)).ok_or_else(|| {
            Failure::Other(format!(
                "cannot tell the stage of {} from its name; give --stage vertex or --stage fragment",
                self.name()
            ))
        })
    }

    /// The options for a source file.
    pub fn options<'a>(&self, session: &'a Session) -> &'a Options {
        session.options_for(Version::of_source(&[&self.bytes]))
    }

    /// Reports diagnostics about this file. Fails if any is an error, or a denied warning.
    pub fn report(&self, diagnostics: &[Diagnostic], session: &mut Session) -> Result<()> {
        if diagnostics.is_empty() {
            return Ok(());
        }
        session.report(&Reporter::new(&self.name(), &[&self.bytes]), diagnostics)
    }

    /// Reports an outcome's diagnostics, and gives its value.
    pub fn accept<T>(&self, outcome: Outcome<T>, session: &mut Session) -> Result<T> {
        self.report(&outcome.diagnostics, session)?;
        outcome.value.ok_or(Failure::Shaders)
    }

    /// Reports one error.
    pub fn reject(&self, error: Diagnostic, session: &mut Session) -> Failure {
        self.report(&[error], session).err().unwrap_or(Failure::Shaders)
    }

    /// Compiles source, as `stage` if that is given, or reads IL.
    pub fn shader(&self, stage: Option<Stage>, session: &mut Session) -> Result<Shader> {
        match self.kind() {
            Kind::Source => {
                let stage = stage.map_or_else(|| self.stage(session), Ok)?;
                let outcome = esslc::compile(stage, &[&self.bytes], self.options(session));
                self.accept(outcome, session)
            }
            Kind::Il => Shader::from_text(&self.bytes).map_err(|error| self.reject(error, session)),
            Kind::Program => Err(Failure::Other(format!(
                "{} is a linked program; give it alone to `esslc link`",
                self.name()
            ))),
        }
    }

    pub fn program(&self, session: &mut Session) -> Result<Program> {
        let loaded = if Program::is_binary(&self.bytes) {
            Program::from_bytes(&self.bytes)
        } else {
            // Only reading it tells its version, and so the limits that it must keep.
            let read_as = |version| Program::from_text(&self.bytes, session.options_for(version));
            read_as(Version::Es300).and_then(|program| match program.version() {
                Version::Es300 => Ok(program),
                older => read_as(older),
            })
        };
        loaded.map_err(|error| self.reject(error, session))
    }
}
