//! The lines of source that a diagnostic quotes, in the form that `codespan_reporting` reads.

use super::Location;
use super::escape::{is_unprintable, printable};
use super::source::SourceText;
use super::text::{Text, characters};
use codespan_reporting::files::{self, Files};
use std::ops::Range;

/// Bytes of a long line that are shown on each side of the start of a location.
const CONTEXT: usize = 120;

/// What one diagnostic quotes of each file.
#[derive(Default)]
pub(super) struct Excerpts<'t>(Vec<Excerpt<'t>>);

/// Some lines of a file, cut short and made printable, posing as all of it.
struct Excerpt<'t> {
    name: String,
    /// All of the file. A program's two shaders may have been given one name.
    whole: &'t [u8],
    /// The one to print after the file's name and the line.
    column: u32,
    text: String,
    lines: Vec<QuotedLine>,
}

#[derive(Clone, Default)]
struct QuotedLine {
    number: u32,
    /// Where the line is in the excerpt.
    text: Range<usize>,
    /// The bytes of the source that it shows.
    bytes: Range<usize>,
    /// Where the source's bytes start in the excerpt, after any ellipsis.
    first: usize,
}

/// Source text as it is quoted. What cannot be printed is replaced instead of spelt out, so that columns
/// stay put.
fn shown(bytes: &[u8]) -> String {
    let replace = |c| if c != '\t' && is_unprintable(c) { char::REPLACEMENT_CHARACTER } else { c };
    characters(bytes).map(replace).collect()
}

impl<'t> Excerpts<'t> {
    /// Quotes a location in the shader called `name`, or in a file of its. Gives the file's id and the location's
    /// range in the excerpt. The locations of one file must come in order.
    pub fn quote(
        &mut self,
        name: &str,
        source: &'t SourceText,
        location: &'t Location,
        is_primary: bool,
    ) -> Option<(usize, Range<usize>)> {
        let (name, text) =
            location.file.as_ref().map_or((name, &source.own), |file| (file.name(), file.text()));
        let (name, column) = (printable(name), location.column.unwrap_or(1));
        let whole = &*text.bytes;
        let id = self.0.iter().position(|it| it.name == name && it.whole == whole).unwrap_or_else(|| {
            self.0.push(Excerpt { name, whole, column, text: String::new(), lines: Vec::new() });
            self.0.len() - 1
        });
        if is_primary {
            self.0[id].column = column;
        }
        Some((id, self.0[id].quote(text, location)?))
    }
}

impl Excerpt<'_> {
    /// Adds a location's line, unless it was the last one added, and finds the location in the excerpt.
    fn quote(&mut self, source: &Text, location: &Location) -> Option<Range<usize>> {
        let (text, line) = (&source.bytes, source.line_range(location).filter(|_| !source.bytes.is_empty())?);
        let marked = match (&location.range, location.column) {
            (Some(range), _) => range.clone(),
            (None, Some(column)) => {
                let before = characters(&text[line.clone()]).take((column as usize).saturating_sub(1));
                let start = line.start + before.map(char::len_utf8).sum::<usize>();
                start..start + 1
            }
            (None, None) => line.end - text[line.clone()].trim_ascii_start().len()..line.end,
        };
        let start = marked.start.min(line.end);
        if !self.lines.last().is_some_and(|last| (last.bytes.start..=last.bytes.end).contains(&start)) {
            let bytes = line.start.max(start.saturating_sub(CONTEXT))..line.end.min(start + CONTEXT);
            let ellipses = [bytes.start > line.start, bytes.end < line.end];
            self.add_line(location.stored_line, bytes.clone(), &shown(&text[bytes]), ellipses);
        }
        let quoted = self.lines.last()?;
        let in_excerpt = |offset: usize| {
            let before = shown(&text[quoted.bytes.start..offset.clamp(start, quoted.bytes.end)]);
            let index = (quoted.first + before.len()).min(quoted.text.end - 1);
            (0..=index).rfind(|&index| self.text.is_char_boundary(index)).unwrap_or(0)
        };
        Some(in_excerpt(start)..in_excerpt(marked.end))
    }

    fn add_line(&mut self, number: u32, bytes: Range<usize>, text: &str, ellipses: [bool; 2]) {
        // Two lines without labels are shown as a gap.
        if self.lines.last().is_some_and(|last| last.number.checked_add(1) != Some(number)) {
            let gap = QuotedLine { text: self.text.len()..self.text.len(), ..QuotedLine::default() };
            self.lines.extend([gap.clone(), gap]);
        }
        let [before, after] = ellipses.map(|is_cut| if is_cut { "..." } else { "" });
        let start = self.text.len();
        self.text.extend([before, text, after, "\n"]);
        self.lines.push(QuotedLine {
            number,
            text: start..self.text.len(),
            bytes,
            first: start + before.len(),
        });
    }

    fn line(&self, index: usize) -> Result<&QuotedLine, files::Error> {
        self.lines.get(index).ok_or(files::Error::LineTooLarge { given: index, max: self.lines.len() })
    }
}

impl<'e> Files<'e> for Excerpts<'_> {
    type FileId = usize;
    type Name = &'e str;
    type Source = &'e str;

    fn name(&'e self, id: usize) -> Result<&'e str, files::Error> {
        Ok(&self.0[id].name)
    }

    fn source(&'e self, id: usize) -> Result<&'e str, files::Error> {
        Ok(&self.0[id].text)
    }

    fn line_index(&'e self, id: usize, byte: usize) -> Result<usize, files::Error> {
        Ok(self.0[id].lines.partition_point(|line| line.text.end <= byte))
    }

    fn line_number(&'e self, id: usize, index: usize) -> Result<usize, files::Error> {
        Ok(self.0[id].line(index)?.number as usize)
    }

    fn column_number(&'e self, id: usize, _: usize, _: usize) -> Result<usize, files::Error> {
        Ok(self.0[id].column as usize)
    }

    fn line_range(&'e self, id: usize, index: usize) -> Result<Range<usize>, files::Error> {
        Ok(self.0[id].line(index)?.text.clone())
    }
}
