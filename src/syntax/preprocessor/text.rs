//! Preprocessed tokens as source text again.

use super::output::Preprocessed;
use crate::diagnostic::{SourceLine, SourceText};
use crate::syntax::token::{Kind, Token};

struct Writer<'s> {
    source: &'s SourceText<'s>,
    text: String,
    line: SourceLine,
}

impl Writer<'_> {
    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    /// Starts lines until it is on the one that has this offset.
    fn move_to(&mut self, offset: u32) {
        let target = self.source.stored_line(offset);
        if target.string > self.line.string {
            self.text.extend((!self.is_at_line_start()).then_some('\n'));
            self.line = SourceLine { string: target.string, line: 1 };
        }
        while target.string == self.line.string && self.line.line < target.line {
            self.text.push('\n');
            self.line.line += 1;
        }
    }

    fn directive(&mut self, &(offset, text): &(u32, &[u8])) {
        self.move_to(offset);
        self.text.extend((!self.is_at_line_start()).then_some('\n'));
        // This is GLSL, in which an escape would mean nothing. The directive only has to stay on one line.
        self.text.extend(String::from_utf8_lossy(text).chars().map(|c| if c.is_control() { ' ' } else { c }));
        self.text.push('\n');
        self.line.line += 1;
    }
}

/// Whether no token can form across the gap after or before this one.
fn stands_apart(token: Token) -> bool {
    use Kind::*;
    matches!(token.kind, OpenParenthesis | CloseParenthesis | OpenBracket | CloseBracket | Comma | Semicolon)
}

impl Preprocessed<'_> {
    /// Text that compiles as the source does, with each token on the line that it came from.
    pub fn text(&self) -> String {
        let source = self.source;
        let mut writer = Writer { source, text: String::new(), line: SourceLine { string: 0, line: 1 } };
        let mut directives = self.kept_directives.iter().peekable();
        let mut previous: Option<Token> = None;
        for &token in &self.tokens {
            while let Some(directive) = directives.next_if(|(offset, _)| *offset < token.span.start) {
                writer.directive(directive);
            }
            writer.move_to(token.span.start);
            let touches = |previous: Token| match previous.expanded || token.expanded {
                true => previous.kind != Kind::Comma && (stands_apart(previous) || stands_apart(token)),
                false => previous.span.end == token.span.start,
            };
            if writer.is_at_line_start() {
                let before = source.text()[..token.span.start as usize].iter().rev();
                let indent = before.take_while(|byte| matches!(byte, b' ' | b'\t'));
                writer.text.extend(indent.map(|&byte| char::from(byte)));
            } else if !previous.is_some_and(touches) {
                writer.text.push(' ');
            }
            writer.text.extend(self.names.spelling(token));
            previous = Some(token);
        }
        directives.for_each(|directive| writer.directive(directive));
        writer.text.extend((!writer.is_at_line_start()).then_some('\n'));
        writer.text
    }
}
