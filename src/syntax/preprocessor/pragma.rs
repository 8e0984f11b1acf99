//! `#pragma`. One that is not known is ignored, and none is ever an error.

use super::directives::Line;
use super::output::Kept;
use super::state::Preprocessor;
use crate::Stage;
use crate::diagnostic::{Code, Diagnostic, Span};

impl Preprocessor<'_, '_> {
    pub(super) fn pragma(&mut self, line: Line) {
        match self.words(&line)[..] {
            [b"once"] if self.supply.resolver.is_some() => return self.read_only_once(),
            [b"STDGL", b"invariant", b"(", b"all", b")"] => self.output.invariant_outputs = Some(line.span()),
            // It means nothing there, and in preprocessed text it would.
            [b"shader_stage", ..] if self.files.is_in_include() => return,
            [b"shader_stage", ref words @ ..] => self.stage(words, line.span()),
            [b"esslc", ..] => return self.level_pragma(&line),
            _ => {}
        }
        self.keep(&line, Kept::Pragma);
    }

    fn stage(&mut self, words: &[&[u8]], span: Span) {
        let warning = |message: &str| Diagnostic::warning(Code::Preprocessor, message).at(span);
        let stage = match words {
            [b"(", b"vertex", b")"] => Stage::Vertex,
            [b"(", b"fragment", b")"] => Stage::Fragment,
            _ => {
                return self
                    .log
                    .report(warning("expected `shader_stage(vertex)` or `shader_stage(fragment)`"));
            }
        };
        let (first, first_span) = *self.output.stage.get_or_insert((stage, span));
        if first != stage {
            self.log
                .report(warning(&format!("the stage is already {first}")).with_label(first_span, "set here"));
        }
    }
}
