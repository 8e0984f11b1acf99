//! The stored text of a shader or of a file, and the way from its bytes to lines and columns.

use super::{Location, SourceLine, escape_controls};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Bytes of a line that a quotation shows.
const LONGEST_QUOTE: usize = 160;

/// Strings, joined. Lines are found only when something asks for one.
pub(super) struct Text<'s> {
    pub bytes: Cow<'s, [u8]>,
    /// Where each string after the first starts.
    string_starts: Vec<u32>,
    lines: OnceLock<Vec<Line>>,
    /// The line last asked for, since the next is usually the same.
    recent: AtomicUsize,
}

#[derive(Clone, Copy)]
struct Line {
    start: u32,
    stored: SourceLine,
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

impl<'s> Text<'s> {
    pub fn new(strings: &'s [impl AsRef<[u8]>]) -> Text<'s> {
        let mut string_starts = Vec::new();
        let bytes = if let [only] = strings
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
        Text { bytes, string_starts, lines: OnceLock::new(), recent: AtomicUsize::new(0) }
    }

    pub fn into_owned(self) -> Text<'static> {
        let Text { bytes, string_starts, lines, recent } = self;
        Text { bytes: bytes.into_owned().into(), string_starts, lines, recent }
    }

    /// A copy of the first bytes.
    pub fn kept_up_to(&self, end: u32) -> Text<'static> {
        let bytes = self.bytes[..self.bytes.len().min(end as usize)].to_vec().into();
        let string_starts = self.string_starts.iter().copied().take_while(|&start| start < end).collect();
        Text { bytes, string_starts, lines: OnceLock::new(), recent: AtomicUsize::new(0) }
    }

    fn lines(&self) -> &[Line] {
        self.lines.get_or_init(|| {
            let mut lines = Vec::with_capacity(self.bytes.len() / 16 + 1);
            let mut start = 0;
            let ends = self.string_starts.iter().copied().chain([self.bytes.len() as u32]);
            for (string, end) in (0..).zip(ends) {
                let mut stored = SourceLine { string, line: 1 };
                lines.push(Line { start, stored });
                let text = &self.bytes[start as usize..end as usize];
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
        let (lines, mut index) = (self.lines(), self.recent.load(Relaxed));
        if offset < lines[index].start || lines.get(index + 1).is_some_and(|next| next.start <= offset) {
            index = lines.partition_point(|line| line.start <= offset) - 1;
            self.recent.store(index, Relaxed);
        }
        lines[index]
    }

    /// The line that a byte is on.
    pub fn line(&self, offset: u32) -> SourceLine {
        self.line_at(offset).stored
    }

    /// Which character of its line a byte is, from 1.
    pub fn column(&self, offset: u32) -> u32 {
        let before = &self.bytes[self.line_at(offset).start as usize..offset as usize];
        let count = match str::from_utf8(before) {
            Ok(text) => text.trim_start_matches('\u{FEFF}').chars().count(),
            Err(_) => characters(before).count(),
        };
        count as u32 + 1
    }

    /// A stored line, fit to print: without its indentation, escaped, and cut short if it is long.
    pub fn quote(&self, line: SourceLine) -> Option<String> {
        let text = &self.bytes[self.line_range(&line.into())?];
        let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text).trim_ascii();
        let kept: String = characters(&text[..text.len().min(LONGEST_QUOTE)]).collect();
        let ellipsis = if text.len() > LONGEST_QUOTE { " ..." } else { "" };
        Some(escape_controls(&kept.replace('\t', " ")).into_owned() + ellipsis)
    }

    /// The bytes of the line that a location is on, without its end.
    pub fn line_range(&self, location: &Location) -> Option<Range<usize>> {
        let line = match &location.range {
            Some(range) if range.start > self.bytes.len() => return None,
            Some(range) => self.line_at(range.start as u32),
            None => {
                let key = |line: &Line| (line.stored.string, line.stored.line);
                // A file is one string, whatever its number in the shader.
                let string = if location.file.is_some() { 0 } else { location.string };
                self.lines()[self.lines().binary_search_by_key(&(string, location.line), key).ok()?]
            }
        };
        let rest = &self.bytes[line.start as usize..];
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        Some(line.start as usize..line.start as usize + length)
    }
}
