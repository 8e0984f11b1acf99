//! A shader's text in the order that it is read, and the way from a [`Span`] back to a file and a line.
//!
//! A span counts bytes as if each prelude and included file were pasted in where it is read. So spans are in
//! the order of the tokens, and no stage after the preprocessor knows of files.

use super::text::Text;
use super::{Code, Diagnostic, Location, SourceFile, SourceLine, Span};
use std::cell::RefCell;

/// The shader's strings, and what the preprocessor has found out about the files and `#line`s among them.
pub(crate) struct SourceText<'s> {
    pub(super) own: Text<'s>,
    /// The preludes and included files, each once. A shader that has any is string 0, and they follow it.
    files: RefCell<Vec<SourceFile>>,
    /// In order. Before the first comes the default one.
    stretches: RefCell<Vec<Stretch>>,
}

/// Bytes that are read one after the other from one file, under one `#line`.
#[derive(Clone, Copy, Default)]
struct Stretch {
    start: u32,
    /// What an offset exceeds the same byte's offset in its file by.
    shift: u32,
    /// An index into `files`; `None` for the shader's own strings.
    file: Option<u32>,
    /// The `#include` that the file is read for.
    included_at: Option<Span>,
    renumbering: Option<Renumbering>,
}

/// What a `#line` said of the line after it.
#[derive(Clone, Copy)]
struct Renumbering {
    from: SourceLine,
    said: SourceLine,
}

impl<'s> SourceText<'s> {
    pub fn new(strings: &'s [impl AsRef<[u8]>]) -> SourceText<'s> {
        SourceText { own: Text::new(strings), files: RefCell::default(), stretches: RefCell::default() }
    }

    /// The same, unless the strings hold more bytes than the limit.
    pub fn within(strings: &'s [impl AsRef<[u8]>], limit: u32) -> Result<SourceText<'s>, Diagnostic> {
        // Offsets have 32 bits, and decoding UTF-16 can lengthen the text.
        let limit = limit.min(u32::MAX / 2);
        let size = strings.iter().fold(0_usize, |size, string| size.saturating_add(string.as_ref().len()));
        if size > limit as usize {
            let error = Diagnostic::error(Code::LimitExceeded, "the source is too large");
            return Err(error.with_help(format!("`limits.source_bytes` is {limit}")));
        }
        Ok(SourceText::new(strings))
    }

    /// The shader's own strings. Once there are files, a span is no index into them.
    pub fn text(&self) -> &[u8] {
        &self.own.bytes
    }

    pub fn to_owned(&self) -> SourceText<'static> {
        SourceText {
            own: self.own.clone().into_owned(),
            files: self.files.clone(),
            stretches: self.stretches.clone(),
        }
    }

    pub fn files(&self) -> Vec<SourceFile> {
        self.files.borrow().clone()
    }

    /// Adds a file, and gives the index that [`SourceText::enter`] takes.
    pub fn add_file(&self, file: SourceFile) -> u32 {
        let mut files = self.files.borrow_mut();
        files.push(file);
        files.len() as u32 - 1
    }

    /// Records that a file is read from its beginning, at the offset `start`.
    pub fn enter(&self, start: u32, file: u32, included_at: Option<Span>) {
        let stretch = Stretch { start, shift: start, file: Some(file), included_at, renumbering: None };
        self.stretches.borrow_mut().push(stretch);
    }

    /// Records that the reading that was broken off at the offset `left` goes on at `start`.
    pub fn resume(&self, start: u32, left: u32) {
        let before = self.stretch_at(left);
        self.stretches.borrow_mut().push(Stretch { start, shift: before.shift + (start - left), ..before });
    }

    /// Gives the line that starts at `offset` a number, and perhaps its string too.
    pub fn renumber(&self, offset: u32, line: u32, string: Option<u32>) {
        let said = SourceLine { string: string.unwrap_or_else(|| self.numbered_line(offset).string), line };
        let renumbering = Some(Renumbering { from: self.stored_line(offset), said });
        let stretch = Stretch { start: offset, renumbering, ..self.stretch_at(offset) };
        self.stretches.borrow_mut().push(stretch);
    }

    fn stretch_at(&self, offset: u32) -> Stretch {
        let stretches = self.stretches.borrow();
        let before = &stretches[..stretches.partition_point(|stretch| stretch.start <= offset)];
        before.last().copied().unwrap_or_default()
    }

    /// Calls `read` with the text that holds a byte, and the byte's offset there.
    fn in_text<T>(&self, offset: u32, read: impl FnOnce(&Text, u32) -> T) -> T {
        let (stretch, files) = (self.stretch_at(offset), self.files.borrow());
        let text = stretch.file.map_or(&self.own, |file| files[file as usize].text());
        read(text, (offset - stretch.shift).min(text.bytes.len() as u32))
    }

    /// Whether no other file is read between two bytes.
    pub fn is_unbroken(&self, first: u32, second: u32) -> bool {
        let [first, second] = [first, second].map(|offset| self.stretch_at(offset));
        (first.shift, first.file) == (second.shift, second.file)
    }

    /// The blanks before a byte on its line.
    pub fn indentation(&self, offset: u32) -> String {
        self.in_text(offset, |text, offset| {
            let before = text.bytes[..offset as usize].iter().rev();
            before.take_while(|byte| matches!(byte, b' ' | b'\t')).map(|&byte| char::from(byte)).collect()
        })
    }

    /// The line that a byte is on, whatever `#line` says.
    #[inline]
    pub fn stored_line(&self, offset: u32) -> SourceLine {
        if self.stretches.borrow().is_empty() { self.own.line(offset) } else { self.line_in_files(offset) }
    }

    #[inline(never)]
    fn line_in_files(&self, offset: u32) -> SourceLine {
        let line = self.in_text(offset, |text, offset| text.line(offset));
        SourceLine { string: self.stretch_at(offset).file.map_or(line.string, |file| file + 1), ..line }
    }

    /// The line that a byte is on, as `#line` numbers it.
    pub fn numbered_line(&self, offset: u32) -> SourceLine {
        let stored = self.stored_line(offset);
        match self.stretch_at(offset).renumbering {
            Some(Renumbering { from, said }) if from.string == stored.string => {
                SourceLine { line: said.line.saturating_add(stored.line - from.line), ..said }
            }
            Some(Renumbering { from, said }) => {
                SourceLine { string: said.string.saturating_add(stored.string - from.string), ..stored }
            }
            None => stored,
        }
    }

    /// Fills in the file, string, line and column of a location that was made from a span, and makes its range
    /// one of that file.
    pub(crate) fn locate(&self, location: &mut Location) {
        let Some(range) = location.range.clone() else { return };
        let (start, end) = (range.start as u32, range.end as u32);
        let (stretch, last) = (self.stretch_at(start), self.stretch_at(end));
        SourceLine { string: location.string, line: location.line } = self.numbered_line(start);
        location.stored_line = self.stored_line(start).line;
        location.file = stretch.file.map(|file| self.files.borrow()[file as usize].clone());
        self.in_text(start, |text, start| {
            let ends_here = (last.file, last.included_at) == (stretch.file, stretch.included_at);
            let end = if ends_here { (end - last.shift).max(start) as usize } else { text.bytes.len() };
            (location.column, location.range) = (Some(text.column(start)), Some(start as usize..end));
        });
    }

    /// The `#include`s by which a byte came to be read, the nearest first.
    pub(super) fn included_from(&self, offset: u32) -> Vec<Location> {
        let outer = |offset| self.stretch_at(offset).included_at;
        let located = |span: Span| {
            let mut location = span.into();
            self.locate(&mut location);
            location
        };
        std::iter::successors(outer(offset), |span| outer(span.start)).map(located).collect()
    }

    /// A stored line of the shader's own strings, fit to print.
    pub fn quote(&self, line: SourceLine) -> Option<String> {
        self.own.quote(line)
    }
}
