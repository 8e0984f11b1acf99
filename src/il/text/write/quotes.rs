//! The comments that quote each source line above its instructions.

use super::Writer;
use crate::diagnostic::SourceText;
use crate::il::Shader;
use crate::{SourceLine, escape_controls};
use rustc_hash::FxHashMap;

pub(in crate::il::text) struct Quotes<'s> {
    source: SourceText<'s>,
    numbers_lines: bool,
    numbers_strings: bool,
    /// The lines quoted so far, by string and line.
    known: FxHashMap<(u32, u32), Option<String>>,
    previous: Option<SourceLine>,
}

impl<'s> Quotes<'s> {
    pub fn numbered(sources: &'s [impl AsRef<[u8]>]) -> Quotes<'s> {
        Quotes { numbers_lines: true, numbers_strings: sources.len() > 1, ..Quotes::unnumbered(sources) }
    }

    pub fn unnumbered(sources: &'s [impl AsRef<[u8]>]) -> Quotes<'s> {
        let (source, known) = (SourceText::new(sources), FxHashMap::default());
        Quotes { source, numbers_lines: false, numbers_strings: false, known, previous: None }
    }

    /// Quotes an instruction's line, unless the instruction before it has the same.
    pub(super) fn write(&mut self, shader: &Shader, instruction: usize, out: &mut Writer) {
        let Some(origin) = shader.source_line(instruction).filter(|&origin| Some(origin) != self.previous)
        else {
            return;
        };
        self.previous = Some(origin);
        let (SourceLine { string, line }, file) = (origin, shader.source_file(origin));
        let quote = || file.map_or_else(|| self.source.quote(origin), |file| file.quote(line));
        let Some(quote) = self.known.entry((string, line)).or_insert_with(quote) else { return };
        let place = [
            file.map(|file| escape_controls(file.name()).into_owned()),
            self.numbers_strings.then(|| string.to_string()),
            self.numbers_lines.then(|| line.to_string()),
        ];
        out.text("# ");
        for part in place.iter().flatten() {
            out.text(part).byte(b':');
        }
        out.text(if place.iter().any(Option::is_some) { " " } else { "" }).text(quote).byte(b'\n');
    }
}
