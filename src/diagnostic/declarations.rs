//! Where a shader declares its interface, for the linker's messages.

use super::regions::Regions;
use super::{Diagnostic, Label, Location, Log, SourceText, Span};
use crate::Stage;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

/// It is no part of a shader's text or equality, so one that was read from IL has none.
///
/// Most shaders draw no such message. So a compile only copies the source as far as its last declaration, and lines
/// and columns are found when a message wants them.
#[derive(Clone, Default)]
pub(crate) struct Declarations {
    /// The names of the shader's variables, and then of its uniform blocks.
    pub spans: Vec<Span>,
    origin: Option<Arc<Origin>>,
}

struct Origin {
    /// A shader is shared between threads, which the source is not made for.
    source: Mutex<SourceText<'static>>,
    regions: Regions,
}

/// One of a shader's [`Declarations`].
#[derive(Clone, Copy)]
pub(crate) struct Declaration<'s> {
    pub stage: Stage,
    pub all: &'s Declarations,
    pub index: usize,
}

impl Declarations {
    /// Keeps what gives the spans their meaning.
    pub fn keep_source(&mut self, source: &SourceText, log: &Log) {
        self.origin = self.spans.iter().map(|span| span.end).max().filter(|&end| end > 0).map(|end| {
            Arc::new(Origin { source: Mutex::new(source.kept_up_to(end)), regions: log.regions.clone() })
        });
    }
}

impl Declaration<'_> {
    /// Where it is, and the `#include`s that lead there. A pragma there may give the diagnostic a level.
    fn locate(self, diagnostic: &mut Diagnostic) -> Option<(Location, Vec<Location>)> {
        let span = *self.all.spans.get(self.index).filter(|span| span.start < span.end)?;
        let (Origin { source, regions }, details) = (self.all.origin.as_deref()?, &mut diagnostic.0);
        let level = regions.around(span.start).find_map(|levels| levels.chosen(details.code));
        details.level = details.level.or(level);
        let (source, mut location) = (source.lock().unwrap_or_else(PoisonError::into_inner), span.into());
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

impl PartialEq for Declarations {
    fn eq(&self, _: &Declarations) -> bool {
        true
    }
}

impl Eq for Declarations {}

impl fmt::Debug for Declarations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spans.fmt(f)
    }
}
