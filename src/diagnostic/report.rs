//! Diagnostics as text, for people and for tools.

use super::escape::{is_unprintable, printable};
use super::excerpt::Excerpts;
use super::{Diagnostic, Label, Location, Severity, SourceFile, SourceLine, SourceText};
use codespan_reporting::diagnostic as codespan;
use codespan_reporting::term::{self, termcolor::Buffer};
use serde::Serialize;
use std::ops::Range;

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
    source: SourceText<'s>,
    other_stage: Option<Box<Reporter<'s>>>,
}

impl<'s> Reporter<'s> {
    /// For the file called `name`, whose source strings or IL text the diagnostics are about.
    pub fn new(name: &str, sources: &'s [impl AsRef<[u8]>]) -> Reporter<'s> {
        Reporter { name: name.to_owned(), source: SourceText::new(sources), other_stage: None }
    }

    /// Adds the reporter of a program's other shader, so that a link's message can show the declaration there too.
    pub fn with_other_stage(self, other: Reporter<'s>) -> Reporter<'s> {
        Reporter { other_stage: Some(Box::new(other)), ..self }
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

    /// The name of the file that a location is in.
    fn file<'l>(&'l self, location: Option<&'l Location>) -> &'l str {
        location.and_then(|location| location.file.as_ref()).map_or(&self.name, SourceFile::name)
    }

    /// A diagnostic's labels, each with the reporter of its shader. Those in one that it was not given are left out.
    fn labels<'d>(
        &'d self,
        diagnostic: &'d Diagnostic,
    ) -> impl Iterator<Item = (&'d Reporter<'s>, &'d Label)> {
        diagnostic.related().iter().filter_map(|label| match is_in_other_stage(label, diagnostic) {
            true => Some((self.other_stage.as_deref()?, label)),
            false => Some((self, label)),
        })
    }

    /// `name:line:column`, as far as those are known. It names a file, so `#line` does not count.
    fn position(&self, location: Option<&Location>) -> String {
        let name = printable(self.file(location));
        match location {
            Some(Location { stored_line: line, column: Some(column), .. }) => {
                format!("{name}:{line}:{column}")
            }
            Some(Location { stored_line: line, .. }) => format!("{name}:{line}"),
            None => name,
        }
    }

    /// One line: `name:line:column: error[code]: message`, then any place in the other shader, and `; help: ...`.
    pub fn short(&self, diagnostic: &Diagnostic) -> String {
        let (position, severity) = (self.position(diagnostic.location()), diagnostic.severity());
        let others: String =
            (self.labels(diagnostic).filter(|(_, label)| is_in_other_stage(label, diagnostic)))
                .map(|(reporter, label)| format!(" (see {})", reporter.position(Some(&label.location))))
                .collect();
        let help = diagnostic.help().map(|help| format!("; help: {help}")).unwrap_or_default();
        format!("{position}: {severity}[{}]: {}{others}{help}\n", diagnostic.code(), diagnostic.message())
    }

    /// One line of JSON, as `docs/diagnostics.md` describes it.
    pub fn json(&self, diagnostic: &Diagnostic) -> String {
        let file = self.file(diagnostic.location());
        let labels =
            self.labels(diagnostic).map(|(reporter, label)| (reporter, &*label.message, &label.location));
        let included_from = diagnostic.included_from().iter().map(|at| (self, "included from here", at));
        let related = labels.chain(included_from).map(|(reporter, message, location)| JsonRelated {
            note: JsonNote::new(message, Some(location)),
            file: Some(reporter.file(Some(location))).filter(|&other| other != file),
        });
        let json = Json {
            file,
            severity: diagnostic.severity().to_string(),
            code: diagnostic.code(),
            note: JsonNote::new(diagnostic.message(), diagnostic.location()),
            related: related.collect(),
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
        let primary = diagnostic.location().map(|location| (self, location, None));
        let related = self
            .labels(diagnostic)
            .map(|(reporter, label)| (reporter, &label.location, Some(&label.message)));
        let mut locations: Vec<_> = primary.into_iter().chain(related).collect();
        // Files are shown in the order of their first labels.
        locations.sort_by_key(|&(reporter, location, _)| {
            let is_elsewhere = reporter.file(Some(location)) != self.file(diagnostic.location());
            (is_elsewhere, location.range.as_ref().map(|range| range.start))
        });

        let mut excerpts = Excerpts::default();
        for (reporter, location, message) in locations {
            let quoted = excerpts.quote(&reporter.name, &reporter.source, location, message.is_none());
            report.labels.extend(quoted.map(|(file, range)| match message {
                Some(message) => codespan::Label::secondary(file, range).with_message(message),
                None => codespan::Label::primary(file, range),
            }));
        }
        if report.labels.iter().all(|label| label.style != codespan::LabelStyle::Primary) {
            report.notes.push(format!("in {}", self.position(diagnostic.location())));
        }
        if let Some(Location { string, line, stored_line, .. }) = diagnostic.location()
            && line != stored_line
        {
            report.notes.push(format!("`#line` calls this line {line} of string {string}"));
        }
        let includers = diagnostic.included_from().iter();
        report.notes.extend(includers.map(|at| format!("included from {}", self.position(Some(at)))));
        report.notes.extend(diagnostic.help().map(|help| format!("help: {help}")));
        let report = report.with_code(diagnostic.code()).with_message(diagnostic.message());

        let mut buffer = if color { Buffer::ansi() } else { Buffer::no_color() };
        match term::emit_to_write_style(&mut buffer, &term::Config::default(), &excerpts, &report) {
            Ok(()) => String::from_utf8_lossy(buffer.as_slice()).into_owned(),
            Err(_) => self.short(diagnostic),
        }
    }
}

fn is_in_other_stage(label: &Label, diagnostic: &Diagnostic) -> bool {
    label.stage.is_some_and(|stage| Some(stage) != diagnostic.stage())
}

#[derive(Serialize)]
struct Json<'d> {
    file: &'d str,
    severity: String,
    code: &'d str,
    #[serde(flatten)]
    note: JsonNote<'d>,
    related: Vec<JsonRelated<'d>>,
    help: Option<&'d str>,
}

#[derive(Serialize)]
struct JsonRelated<'d> {
    #[serde(flatten)]
    note: JsonNote<'d>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'d str>,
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
