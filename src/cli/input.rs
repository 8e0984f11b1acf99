//! Reads a file, and makes of it a shader or a program.

use crate::failure::{Failure, Result};
use crate::includes::Search;
use crate::main_image;
use crate::naming::{self, Place};
use crate::session::Session;
use esslc::{
    Diagnostic, Include, Options, Outcome, Program, Reporter, Shader, Source, SourceFile, Stage, Version,
};
use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// IL is far longer than its source, so it has a limit of its own.
const MAX_IL_BYTES: u64 = 64 << 20;
/// Enough to read most files in one call, and to tell what kind a file is.
const FIRST_READ: usize = 32 << 10;
/// The code of the warning that there is no `main`.
const MISSING_MAIN: &str = "L0009";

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
    /// Goes ahead of the preludes that `--include` gives.
    prelude: Option<SourceFile>,
    /// The stage if nothing else tells it.
    default_stage: Option<Stage>,
    /// Kept, because to find it may be to preprocess the file.
    pragma_stage: OnceCell<Option<Stage>>,
    /// Whether a report has looked for a lone `mainImage` yet.
    has_sought_hint: Cell<bool>,
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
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
        self.pragma_stage.take();
        self.has_sought_hint.set(false);
        let source_limit = session.source_limit();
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

    /// Makes it a fragment shader unless it shows another stage, and completes a lone `mainImage`.
    pub fn prepare_for_preview(&mut self, session: &Session) {
        (self.prelude, self.default_stage) = (main_image::prelude(self, session), Some(Stage::Fragment));
        self.pragma_stage.take();
    }

    pub fn has_preview_prelude(&self) -> bool {
        self.prelude.is_some()
    }

    fn pragma_stage(&self, session: &Session) -> Option<Stage> {
        *self.pragma_stage.get_or_init(|| {
            // Setting up the search takes 1% of a small shader's compile, so a file with no directive is spared it.
            let has_preludes = self.prelude.is_some() || session.includes.prelude_paths().next().is_some();
            if !has_preludes && memchr::memchr(b'#', &self.bytes).is_none() {
                return None;
            }
            self.gather(None, session, |source, options| source.stage(options)).0
        })
    }

    /// The stage that `#pragma shader_stage` gives, or else a mention in the name that is at least this telling.
    pub fn stated_stage(&self, least: Place, session: &Session) -> Option<Stage> {
        self.pragma_stage(session).or_else(|| naming::stage_at(least, &self.path))
    }

    /// The stage of a source file, if anything tells it.
    pub fn known_stage(&self, session: &Session) -> Option<Stage> {
        session.stage.or_else(|| self.stated_stage(Place::Within, session)).or(self.default_stage)
    }

    /// The stage of a source file, which something must tell.
    pub fn stage(&self, session: &Session) -> Result<Stage> {
        self.known_stage(session).ok_or_else(|| {
            let hint = main_image::hint(self, session).map(|hint| format!(". {hint}")).unwrap_or_default();
            Failure::Other(format!(
                "cannot tell the stage of {} from its name; give --stage vertex or --stage fragment{hint}",
                self.name()
            ))
        })
    }

    /// Gives `work` a source file with its preludes and its includes, and the options for its version.
    pub fn with_source<T>(
        &self,
        stage: Stage,
        session: &mut Session,
        work: impl FnOnce(Source, &Options) -> T,
    ) -> T {
        let (result, included) = self.gather(Some(stage), session, work);
        session.included.extend(included);
        result
    }

    /// The text of a fragment shader with another prelude, unless it has errors. Nothing is reported.
    pub fn preprocess_after(&self, prelude: SourceFile, session: &Session) -> Option<String> {
        let (path, bytes, stage) = (self.path.clone(), self.bytes.clone(), Stage::Fragment);
        let copy = Input { path, bytes, prelude: Some(prelude), ..Input::default() };
        copy.gather(Some(stage), session, |source, options| source.preprocess(stage, options)).0.value
    }

    /// Also gives the files that were added to the source.
    fn gather<T>(
        &self,
        stage: Option<Stage>,
        session: &Session,
        work: impl FnOnce(Source, &Options) -> T,
    ) -> (T, Vec<PathBuf>) {
        let name = self.name();
        let preludes: Vec<_> = self.prelude.iter().cloned().chain(session.includes.preludes(stage)).collect();
        let search = RefCell::new(Search::new(&session.includes, &self.path, stage));
        let find = |include: &Include| search.borrow_mut().find(include);
        let source = Source::new(&name, &self.bytes).with_preludes(&preludes).with_includes(&find);
        let result = work(source, session.options_for(source.version()));
        (result, search.into_inner().found)
    }

    pub fn reporter(&self) -> Reporter<'_> {
        Reporter::new(&self.name(), std::slice::from_ref(&self.bytes))
    }

    /// Reports diagnostics about this file. Fails if any is an error, or a denied warning.
    pub fn report(&self, diagnostics: &[Diagnostic], session: &mut Session) -> Result<()> {
        if diagnostics.is_empty() {
            return Ok(());
        }
        let result = session.report(&self.reporter(), diagnostics);
        if result.is_err() || diagnostics.iter().any(|diagnostic| diagnostic.code() == MISSING_MAIN) {
            self.hint_at_preview(session);
        }
        result
    }

    /// Notes, at most once, that this is a lone `mainImage`, if it is.
    pub fn hint_at_preview(&self, session: &mut Session) {
        if !self.has_sought_hint.replace(true)
            && let Some(hint) = main_image::hint(self, session)
        {
            session.note(&hint);
        }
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
                let outcome =
                    self.with_source(stage, session, |source, options| source.compile(stage, options));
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
