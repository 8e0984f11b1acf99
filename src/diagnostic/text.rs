//! The stored text of a shader or of a file, and the way from its bytes to lines and columns.

use super::{Location, SourceLine, escape_controls};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

/// Bytes of a line that a quotation shows.
const LONGEST_QUOTE: usize = 160;

/// Strings, joined. Lines are found only when something asks for one.
#[derive(Clone)]
pub(super) struct Text<'s> {
    pub bytes: Cow<'s, [u8]>,
    /// Where each string after the first starts.
    string_starts: Vec<u32>,
    line_ends: OnceLock<Vec<u32>>,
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
        Text { bytes, string_starts, line_ends: OnceLock::new() }
    }

    pub fn into_owned(self) -> Text<'static> {
        let Text { bytes, string_starts, line_ends } = self;
        Text { bytes: bytes.into_owned().into(), string_starts, line_ends }
    }

    /// The offset after each line's end: a `\n`, a `\r\n` or a lone `\r`.
    fn line_ends(&self) -> &[u32] {
        self.line_ends.get_or_init(|| {
            let is_last = |&at: &usize| !self.bytes[at..].starts_with(b"\r\n");
            memchr::memchr2_iter(b'\n', b'\r', &self.bytes).filter(is_last).map(|at| at as u32 + 1).collect()
        })
    }

    fn ends_before(&self, offset: u32) -> u32 {
        self.line_ends().partition_point(|&end| end <= offset) as u32
    }

    fn string_at(&self, offset: u32) -> u32 {
        self.string_starts.partition_point(|&start| start <= offset) as u32
    }

    /// `None` if there is no such string.
    fn string_start(&self, string: u32) -> Option<u32> {
        string.checked_sub(1).map_or(Some(0), |index| self.string_starts.get(index as usize).copied())
    }

    /// The line that a byte is on.
    pub fn line(&self, offset: u32) -> SourceLine {
        let string = self.string_at(offset);
        let earlier =
            self.string_start(string).filter(|&start| start > 0).map_or(0, |start| self.ends_before(start));
        SourceLine { string, line: 1 + self.ends_before(offset) - earlier }
    }

    /// `None` if there is no such line.
    fn line_start(&self, SourceLine { string, line }: SourceLine) -> Option<usize> {
        let first = self.string_start(string)?;
        let ends = self.ends_before(first).checked_add(line.checked_sub(1)?)?;
        let after_ends = ends.checked_sub(1).map_or(Some(&0), |last| self.line_ends().get(last as usize))?;
        let start = first.max(*after_ends) as usize;
        self.string_start(string + 1).is_none_or(|next| start <= next as usize).then_some(start)
    }

    /// Which character of its line a byte is, from 1.
    pub fn column(&self, offset: u32) -> u32 {
        let start = self.line_start(self.line(offset)).expect("each byte is on a line");
        let before = &self.bytes[start..offset as usize];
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
            Some(range) => self.line(range.start as u32),
            // A file is one string, whatever its number in the shader.
            None if location.file.is_some() => SourceLine { string: 0, line: location.line },
            None => SourceLine { string: location.string, line: location.line },
        };
        let start = self.line_start(line)?;
        let rest = &self.bytes[start..];
        Some(start..start + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()))
    }
}
