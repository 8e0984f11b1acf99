//! Going into a prelude or an included file, and back out of it.
//!
//! Each file has its own lexer and its own `#if`s, so nothing that one leaves open runs on into the next.

use super::splice::splice_lines;
use super::state::{Group, Preprocessor};
use crate::diagnostic::{SourceFile, Span};
use crate::syntax::lexer::Lexer;
use crate::syntax::token::Kind;
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem;

#[derive(Default)]
pub(super) struct Files<'a> {
    /// The files that are being read, the innermost last. The shader itself is not among them.
    pub open: Vec<OpenFile<'a>>,
    by_name: FxHashMap<&'a str, File<'a>>,
    /// What the resolver gave, by the name of the includer, the name that it wrote, and whether that was angled.
    pub resolved: FxHashMap<(&'a str, &'a str, bool), File<'a>>,
    /// The names of those that have said `#pragma once`.
    pub read_once: FxHashSet<&'a str>,
    preludes_entered: usize,
    /// How many tokens came from the preludes that have ended. An `#extension` may follow those.
    pub prelude_tokens: usize,
    // What has been spent of the limits: the bytes in `by_name`, and the includes with their bytes.
    stored_bytes: usize,
    pub includes: usize,
    pub included_bytes: usize,
    /// The tokens of all directives so far. They count with the others at each `#include`, since a file that is read
    /// again and again could fill memory with macros.
    pub directive_tokens: usize,
}

/// A file, ready to be read.
#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    pub name: &'a str,
    /// Its index in the [`SourceText`](crate::diagnostic::SourceText).
    index: u32,
    /// With its lines spliced.
    pub text: &'a [u8],
    utf8: &'a str,
}

pub(super) struct OpenFile<'a> {
    pub name: &'a str,
    /// `None` for a prelude.
    pub included_at: Option<Span>,
    // Where the file that it interrupts had got to.
    lexer: Lexer<'a>,
    utf8: &'a str,
    groups: Vec<Group>,
}

/// No limit on bytes counts for more than this, so that offsets keep to 32 bits.
pub(super) const MOST_BYTES: u32 = 1 << 30;

impl Files<'_> {
    pub fn is_in_include(&self) -> bool {
        self.open.last().is_some_and(|file| file.included_at.is_some())
    }
}

impl<'a> Preprocessor<'a, '_> {
    /// The name of the file that is being read.
    pub(super) fn file_name(&self) -> &'a str {
        self.files.open.last().map_or(self.supply.name, |file| file.name)
    }

    pub(super) fn read_only_once(&mut self) {
        self.files.read_once.insert(self.file_name());
    }

    /// Makes a file ready, unless that takes the shader past its limit. `span` is what asked for it.
    pub(super) fn load(&mut self, file: &SourceFile, span: Span) -> Option<File<'a>> {
        if let Some(&known) = self.files.by_name.get(file.name()) {
            return Some(known);
        }
        let limit = self.options.limits.source_bytes.min(MOST_BYTES);
        self.files.stored_bytes += file.bytes().len();
        if self.source.text().len() + self.files.stored_bytes > limit as usize {
            let message = format!("the source is too large with `{}`", file.name());
            self.log.past_limit(span, &message, "source_bytes", limit);
            return None;
        }
        let text = splice_lines(self.arena.alloc_slice_copy(file.bytes()), self.arena);
        let (name, index) = (self.arena.alloc_str(file.name()), self.source.add_file(file.clone()));
        let file = File { name, index, text, utf8: str::from_utf8(text).unwrap_or_default() };
        self.files.by_name.insert(file.name, file);
        Some(file)
    }

    /// Obeys the shader's `#version`, if it starts with one, and goes into the first prelude.
    #[cold]
    pub(super) fn start_preludes(&mut self) {
        let mut ahead = self.lexer.clone();
        let [hash, name] = [ahead.token(), ahead.token()];
        if hash.kind == Kind::Hash && ahead.text(name.span) == b"version" {
            self.lexer.token();
            self.directives(hash);
        }
        self.enter_next_prelude();
    }

    fn enter_next_prelude(&mut self) {
        self.files.prelude_tokens = self.output.tokens.len();
        while let Some(prelude) = self.supply.preludes.get(self.files.preludes_entered) {
            self.files.preludes_entered += 1;
            let Some(file) = self.load(prelude, Span::default()) else { return };
            if !self.files.read_once.contains(file.name) {
                self.has_begun = false;
                return self.enter_file(file, None);
            }
        }
        self.has_begun = true;
    }

    // A byte is left out on each side of a file, so that the end of one text is not also the start of another.
    pub(super) fn enter_file(&mut self, file: File<'a>, included_at: Option<Span>) {
        let mut lexer = Lexer::new(file.text);
        lexer.shift = self.lexer.span().end + 1;
        self.source.enter(lexer.shift, file.index, included_at);
        // The levels that a pragma set for an `#include` hold for all that it brings in.
        if let Some(line) = included_at {
            self.log.end_level(line.start, u32::MAX);
        }
        self.files.open.push(OpenFile {
            name: file.name,
            included_at,
            lexer: mem::replace(&mut self.lexer, lexer),
            utf8: mem::replace(&mut self.output.names.utf8, file.utf8),
            groups: mem::take(&mut self.groups),
        });
    }

    /// Goes on after the end of the innermost open file.
    #[cold]
    pub(super) fn leave_file(&mut self) {
        self.report_open_groups();
        let file = self.files.open.pop().expect("the caller has seen that a file is open");
        let (start, left) = (self.lexer.whole().end + 1, file.lexer.span().end);
        self.source.resume(start, left);
        (self.lexer, self.output.names.utf8, self.groups) = (file.lexer, file.utf8, file.groups);
        self.lexer.shift += start - left;
        self.at_line_start = true;
        match file.included_at {
            Some(line) => self.log.end_level(line.start, start),
            None => self.enter_next_prelude(),
        }
    }
}
