//! Diagnostics as text, for people and for tools.

use super::source::characters;
use super::{Diagnostic, Location, Severity, Source, SourceLine, is_unprintable, printable};
use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{self, Files};
use codespan_reporting::term::{self, termcolor::Buffer};
use serde::Serialize;
use std::ops::Range;

/// Bytes of a long line that are shown on each side of the start of a place.
const CONTEXT: usize = 120;

/// Writes one file's diagnostics as text. Each text ends with a line feed.
///
/// ```
/// let source = ["void main() { gl_Position = 1; }"];
/// let outcome = esslc::check(esslc::Stage::Vertex, &source, &esslc::Options::default());
/// let reporter = esslc::Reporter::new("sky.vert", &source);
/// assert!(reporter.short(&outcome.diagnostics[0]).starts_with("sky.vert:1:"));
/// ```
pub struct Reporter<'s> {
    name: String,
    source: Source<'s>,
}

impl<'s> Reporter<'s> {
    /// For the file called `name`, whose source strings or IL text the diagnostics are about.
    pub fn new(name: &str, sources: &'s [impl AsRef<[u8]>]) -> Reporter<'s> {
        Reporter { name: name.to_owned(), source: Source::new(sources) }
    }

    /// For something with a name and no text to quote, such as a program.
    pub fn without_source(name: &str) -> Reporter<'static> {
        Reporter::new(name, &[] as &[&[u8]])
    }

    /// A line of the source on one line of a terminal, such as the one that
    /// [`Shader::source_line`](crate::Shader::source_line) names. It has no line feed.
    pub fn quote(&self, line: SourceLine) -> Option<String> {
        self.source.quote(line)
    }

    /// `name:line:column`, as far as those are known. It names a file, so `#line` does not count.
    fn place(&self, location: Option<&Location>) -> String {
        let name = printable(&self.name);
        match location {
            Some(Location { stored_line: line, column: Some(column), .. }) => {
                format!("{name}:{line}:{column}")
            }
            Some(Location { stored_line: line, .. }) => format!("{name}:{line}"),
            None => name,
        }
    }

    /// One line: `name:line:column: error[code]: message`.
    pub fn short(&self, diagnostic: &Diagnostic) -> String {
        let (place, severity) = (self.place(diagnostic.location()), diagnostic.severity());
        format!("{place}: {severity}[{}]: {}\n", diagnostic.code(), diagnostic.message())
    }

    /// One line of JSON, as `docs/diagnostics.md` describes it.
    pub fn json(&self, diagnostic: &Diagnostic) -> String {
        let related = diagnostic.related().iter();
        let json = Json {
            file: &self.name,
            severity: diagnostic.severity().to_string(),
            code: diagnostic.code(),
            note: JsonNote::new(diagnostic.message(), diagnostic.location()),
            related: related.map(|label| JsonNote::new(&label.message, Some(&label.location))).collect(),
            help: diagnostic.help(),
        };
        let text = serde_json::to_string(&json).expect("strings and numbers can be serialised");
        let escaped = |c| if is_unprintable(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() };
        text.chars().map(escaped).chain(["\n".to_owned()]).collect()
    }

    /// Several lines that quote the source, in ANSI colours if asked.
    pub fn human(&self, diagnostic: &Diagnostic, color: bool) -> String {
        let mut report = match diagnostic.severity() {
            Severity::Error => codespan::Diagnostic::error(),
            Severity::Warning => codespan::Diagnostic::warning(),
        };
        let primary = diagnostic.location().map(|location| (location, None));
        let related = diagnostic.related().iter().map(|label| (&label.location, Some(&label.message)));
        let mut places: Vec<_> = primary.into_iter().chain(related).collect();
        places.sort_by_key(|(location, _)| location.range.as_ref().map(|range| range.start));

        let column = diagnostic.location().and_then(|location| location.column).unwrap_or(1);
        let mut excerpt = Excerpt { name: printable(&self.name), column, ..Excerpt::default() };
        for (location, message) in places {
            report.labels.extend(excerpt.quote(&self.source, location).map(|range| match message {
                Some(message) => codespan::Label::secondary((), range).with_message(message),
                None => codespan::Label::primary((), range),
            }));
        }
        if report.labels.is_empty() {
            report.notes.push(format!("in {}", self.place(diagnostic.location())));
        }
        if let Some(Location { string, line, stored_line, .. }) = diagnostic.location()
            && line != stored_line
        {
            report.notes.push(format!("`#line` calls this line {line} of string {string}"));
        }
        report.notes.extend(diagnostic.help().map(|help| format!("help: {help}")));
        let report = report.with_code(diagnostic.code()).with_message(diagnostic.message());

        let mut buffer = if color { Buffer::ansi() } else { Buffer::no_color() };
        match term::emit_to_write_style(&mut buffer, &term::Config::default(), &excerpt, &report) {
            Ok(()) => String::from_utf8_lossy(buffer.as_slice()).into_owned(),
            Err(_) => self.short(diagnostic),
        }
    }
}

#[derive(Serialize)]
struct Json<'d> {
    file: &'d str,
    severity: String,
    code: &'d str,
    #[serde(flatten)]
    note: JsonNote<'d>,
    related: Vec<JsonNote<'d>>,
    help: Option<&'d str>,
}

#[derive(Serialize)]
struct JsonNote<'d> {
    message: &'d str,
    string: Option<u32>,
    line: Option<u32>,
    stored_line: Option<u32>,
    column: Option<u32>,
    range: Option<Range<usize>>,
}

impl<'d> JsonNote<'d> {
    fn new(message: &'d str, location: Option<&Location>) -> JsonNote<'d> {
        JsonNote {
            message,
            string: location.map(|location| location.string),
            line: location.map(|location| location.line),
            stored_line: location.map(|location| location.stored_line),
            column: location.and_then(|location| location.column),
            range: location.and_then(|location| location.range.clone()),
        }
    }
}

/// The lines that one diagnostic quotes, cut short and made printable, posing as a file.
#[derive(Default)]
struct Excerpt {
    name: String,
    column: u32,
    text: String,
    lines: Vec<QuotedLine>,
}

#[derive(Clone, Default)]
struct QuotedLine {
    number: u32,
    /// In the excerpt.
    text: Range<usize>,
    /// In the source.
    bytes: Range<usize>,
    /// Where the source's bytes start in the excerpt, after any ellipsis.
    first: usize,
}

fn shown(bytes: &[u8]) -> String {
    let replace = |c| if c != '\t' && is_unprintable(c) { char::REPLACEMENT_CHARACTER } else { c };
    characters(bytes).map(replace).collect()
}

impl Excerpt {
    /// Adds a location's line, unless it was the last one added, and finds the location in the excerpt.
    fn quote(&mut self, source: &Source, location: &Location) -> Option<Range<usize>> {
        let (text, line) =
            (source.text(), source.line_range(location).filter(|_| !source.text().is_empty())?);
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
        let place = |offset: usize| {
            let before = shown(&text[quoted.bytes.start..offset.clamp(start, quoted.bytes.end)]);
            let place = (quoted.first + before.len()).min(quoted.text.end - 1);
            (0..=place).rfind(|&place| self.text.is_char_boundary(place)).unwrap_or(0)
        };
        Some(place(start)..place(marked.end))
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

impl<'e> Files<'e> for Excerpt {
    type FileId = ();
    type Name = &'e str;
    type Source = &'e str;

    fn name(&'e self, (): ()) -> Result<&'e str, files::Error> {
        Ok(&self.name)
    }

    fn source(&'e self, (): ()) -> Result<&'e str, files::Error> {
        Ok(&self.text)
    }

    fn line_index(&'e self, (): (), byte: usize) -> Result<usize, files::Error> {
        Ok(self.lines.partition_point(|line| line.text.end <= byte))
    }

    fn line_number(&'e self, (): (), index: usize) -> Result<usize, files::Error> {
        Ok(self.line(index)?.number as usize)
    }

    fn column_number(&'e self, (): (), _: usize, _: usize) -> Result<usize, files::Error> {
        Ok(self.column as usize)
    }

    fn line_range(&'e self, (): (), index: usize) -> Result<Range<usize>, files::Error> {
        Ok(self.line(index)?.text.clone())
    }
}
