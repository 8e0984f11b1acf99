//! A shader's source strings as one text, and the way from its bytes to lines and columns.

use super::{Code, Diagnostic, Location, SourceLine, escape_controls};
use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;

/// Bytes of a line that a quotation shows.
const LONGEST_QUOTE: usize = 160;

/// The joined strings. Lines are found only when something asks for one.
pub(crate) struct SourceText<'s> {
    text: Cow<'s, [u8]>,
    /// Where each string after the first starts.
    string_starts: Vec<u32>,
    lines: OnceCell<Vec<Line>>,
    /// The line last asked for, since the next is usually the same.
    recent: Cell<usize>,
    renumberings: RefCell<Vec<Renumbering>>,
}

#[derive(Clone, Copy)]
struct Line {
    start: u32,
    stored: SourceLine,
}

/// What a `#line` said of the line after it.
struct Renumbering {
    from: Line,
    said: SourceLine,
}

/// Turns UTF-16 with a byte-order mark into UTF-8, and leaves anything else alone.
fn decode(string: &[u8]) -> Cow<'_, [u8]> {
    let Some(characters) = crate::utf16::characters(string) else { return Cow::Borrowed(string) };
    let text: String = characters.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    Cow::Owned(text.into_bytes())
}

fn length_without_nuls(string: &[u8]) -> usize {
    string.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)
}

/// The characters of bytes that are mostly UTF-8. Each other byte is one, as in Latin-1.
pub(super) fn characters(bytes: &[u8]) -> impl Iterator<Item = char> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().chars().filter(|&character| character != '\u{FEFF}');
        valid.chain(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER))
    })
}

impl<'s> SourceText<'s> {
    pub fn new(strings: &'s [impl AsRef<[u8]>]) -> SourceText<'s> {
        let mut string_starts = Vec::new();
        let text = if let [only] = strings
            && let Cow::Borrowed(only) = decode(only.as_ref())
        {
            Cow::Borrowed(&only[..length_without_nuls(only)])
        } else {
            let mut text = Vec::new();
            for (index, string) in strings.iter().enumerate() {
                if index > 0 {
                    string_starts.push(text.len() as u32);
                }
                let string = decode(string.as_ref());
                let end = text.len() + string.len();
                text.extend_from_slice(&string[..length_without_nuls(&string)]);
                text.resize(end, b' ');
            }
            Cow::Owned(text)
        };
        SourceText {
            text,
            string_starts,
            lines: OnceCell::new(),
            recent: Cell::new(0),
            renumberings: RefCell::default(),
        }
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

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    fn lines(&self) -> &[Line] {
        self.lines.get_or_init(|| {
            let mut lines = Vec::with_capacity(self.text.len() / 16 + 1);
            let mut start = 0;
            let ends = self.string_starts.iter().copied().chain([self.text.len() as u32]);
            for (string, end) in (0..).zip(ends) {
                let mut stored = SourceLine { string, line: 1 };
                lines.push(Line { start, stored });
                let text = &self.text[start as usize..end as usize];
                for at in memchr::memchr2_iter(b'\n', b'\r', text) {
                    if text[at] == b'\n' || text.get(at + 1) != Some(&b'\n') {
                        stored.line += 1;
                        lines.push(Line { start: start + at as u32 + 1, stored });
                    }
                }
                start = end;
            }
            lines
        })
    }

    fn line_at(&self, offset: u32) -> Line {
        let (lines, mut index) = (self.lines(), self.recent.get());
        if offset < lines[index].start || lines.get(index + 1).is_some_and(|next| next.start <= offset) {
            index = lines.partition_point(|line| line.start <= offset) - 1;
            self.recent.set(index);
        }
        lines[index]
    }

    /// The line that a byte is on, whatever `#line` says.
    pub fn stored_line(&self, offset: u32) -> SourceLine {
        self.line_at(offset).stored
    }

    /// The line that a byte is on, as `#line` numbers it.
    pub fn numbered_line(&self, offset: u32) -> SourceLine {
        let (stored, renumberings) = (self.stored_line(offset), self.renumberings.borrow());
        match renumberings[..renumberings.partition_point(|each| each.from.start <= offset)].last() {
            Some(Renumbering { from, said }) if from.stored.string == stored.string => {
                SourceLine { line: said.line.saturating_add(stored.line - from.stored.line), ..*said }
            }
            Some(Renumbering { from, said }) => SourceLine {
                string: said.string.saturating_add(stored.string - from.stored.string),
                ..stored
            },
            None => stored,
        }
    }

    /// Gives the line that starts at `offset` a number, and perhaps its string too.
    pub fn renumber(&self, offset: u32, line: u32, string: Option<u32>) {
        let string = string.unwrap_or_else(|| self.numbered_line(offset).string);
        let renumbering = Renumbering { from: self.line_at(offset), said: SourceLine { string, line } };
        self.renumberings.borrow_mut().push(renumbering);
    }

    /// Fills in the string, line and column of a location that has a range.
    pub(super) fn locate(&self, location: &mut Location) {
        if let Some(range) = &location.range {
            let offset = range.start.min(self.text.len());
            let before = &self.text[self.line_at(offset as u32).start as usize..offset];
            let count = match str::from_utf8(before) {
                Ok(text) => text.trim_start_matches('\u{FEFF}').chars().count(),
                Err(_) => characters(before).count(),
            };
            SourceLine { string: location.string, line: location.line } = self.numbered_line(offset as u32);
            location.stored_line = self.stored_line(offset as u32).line;
            location.column = Some(count as u32 + 1);
        }
    }

    /// A stored line, fit to print: without its indentation, escaped, and cut short if it is long.
    pub fn quote(&self, line: SourceLine) -> Option<String> {
        let text = &self.text[self.line_range(&line.into())?];
        let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text).trim_ascii();
        let kept: String = characters(&text[..text.len().min(LONGEST_QUOTE)]).collect();
        let ellipsis = if text.len() > LONGEST_QUOTE { " ..." } else { "" };
        Some(escape_controls(&kept.replace('\t', " ")).into_owned() + ellipsis)
    }

    /// The bytes of the line that a location is on, without its end.
    pub(super) fn line_range(&self, location: &Location) -> Option<Range<usize>> {
        let line = match &location.range {
            Some(range) if range.start > self.text.len() => return None,
            Some(range) => self.line_at(range.start as u32),
            None => {
                let key = |line: &Line| (line.stored.string, line.stored.line);
                self.lines()
                    [self.lines().binary_search_by_key(&(location.string, location.line), key).ok()?]
            }
        };
        let rest = &self.text[line.start as usize..];
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        Some(line.start as usize..line.start as usize + length)
    }
}
