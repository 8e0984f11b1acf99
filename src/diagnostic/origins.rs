//! Where in its source a compiled shader's parts are, for the linker's messages and for traces.

use super::regions::Regions;
use super::{Diagnostic, Label, Location, Log, SourceFile, SourceLine, SourceText, Span};
use crate::Stage;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// They are no part of a shader's text or equality, so one that was read from IL has none.
///
/// Of most shaders nothing asks for any. So a compile only copies the source, and lines and columns are found later.
#[derive(Clone, Default)]
pub(crate) struct Origins {
    /// The names of the shader's variables, and then of its uniform blocks.
    pub declarations: Vec<Span>,
    /// By instruction: the byte that it came from.
    pub instructions: Vec<u32>,
    source: Option<Arc<KeptSource>>,
}

struct KeptSource {
    /// A shader is shared between threads, which this is not made for.
    text: Mutex<SourceText<'static>>,
    files: Vec<SourceFile>,
    regions: Regions,
}

impl KeptSource {
    fn text(&self) -> MutexGuard<'_, SourceText<'static>> {
        self.text.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One of a shader's [`Origins::declarations`].
#[derive(Clone, Copy)]
pub(crate) struct Declaration<'s> {
    pub stage: Stage,
    pub origins: &'s Origins,
    pub index: usize,
}

impl Origins {
    /// Keeps what gives the spans and the offsets their meaning.
    pub fn keep_source(&mut self, source: &SourceText, log: &Log) {
        let (text, files) = (Mutex::new(source.to_owned()), source.files());
        self.source = Some(Arc::new(KeptSource { text, files, regions: log.regions.clone() }));
    }

    pub fn line_of(&self, instruction: usize) -> Option<SourceLine> {
        Some(self.source.as_ref()?.text().stored_line(*self.instructions.get(instruction)?))
    }

    /// The prelude or included file that a line is in.
    pub fn file_of(&self, line: SourceLine) -> Option<&SourceFile> {
        self.source.as_ref()?.files.get(line.string.checked_sub(1)? as usize)
    }
}

impl Declaration<'_> {
    /// Where it is, and the `#include`s that lead there. A pragma there may give the diagnostic a level.
    fn locate(self, diagnostic: &mut Diagnostic) -> Option<(Location, Vec<Location>)> {
        let span = *self.origins.declarations.get(self.index).filter(|span| span.start < span.end)?;
        let (kept, details) = (self.origins.source.as_deref()?, &mut diagnostic.0);
        let level = kept.regions.around(span.start).find_map(|levels| levels.chosen(details.code));
        details.level = details.level.or(level);
        let (source, mut location) = (kept.text(), span.into());
        source.locate(&mut location);
        Some((location, source.included_from(span.start)))
    }
}

impl Diagnostic {
    /// Points at a declaration in one of a program's two shaders.
    pub(crate) fn at_declaration(mut self, declaration: Declaration) -> Diagnostic {
        if let Some((location, included_from)) = declaration.locate(&mut self) {
            (self.0.location, self.0.included_from) = (Some(location), included_from);
        }
        self.in_stage(declaration.stage)
    }

    /// Adds a related declaration, in either shader.
    pub(crate) fn with_declaration(mut self, declaration: Declaration, message: &str) -> Diagnostic {
        if let Some((location, _)) = declaration.locate(&mut self) {
            self.0.related.push(Label {
                message: message.to_owned(),
                location,
                stage: Some(declaration.stage),
            });
        }
        self
    }
}

impl PartialEq for Origins {
    fn eq(&self, _: &Origins) -> bool {
        true
    }
}

impl Eq for Origins {}

impl fmt::Debug for Origins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.declarations.fmt(f)
    }
}
