//! Preprocessed tokens as source text again.

use super::output::{Kept, KeptDirective, Preprocessed};
use crate::Limits;
use crate::diagnostic::{Log, SourceFile, SourceLine, SourceText, printable};
use crate::syntax::token::{Kind, Token};

struct Writer<'s> {
    source: &'s SourceText<'s>,
    /// The name of each string, if the shader has files; else empty.
    names: Vec<&'s str>,
    /// The offset that the last `#line` was written for.
    marked: Option<u32>,
    /// The greatest offset so far. A macro's tokens go back and forth, and following them would repeat lines.
    furthest: u32,
    text: String,
    line: SourceLine,
}

impl Writer<'_> {
    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    fn end_line(&mut self) {
        self.text.extend((!self.is_at_line_start()).then_some('\n'));
    }

    /// Starts lines until it is on the one that has this offset.
    fn move_to(&mut self, offset: u32) {
        let offset = offset.max(self.furthest);
        self.furthest = offset;
        let target = self.source.stored_line(offset);
        if let Some(name) = self.names.get(target.string as usize) {
            if !self.marked.is_some_and(|marked| self.source.is_unbroken(marked, offset)) {
                // The name is in a comment, since GLSL ES has no other place for it.
                let marker = format!("#line {} {} // \"{}\"\n", target.line, target.string, printable(name));
                self.end_line();
                self.text.push_str(&marker);
                (self.marked, self.line) = (Some(offset), target);
            }
        } else if target.string > self.line.string {
            self.end_line();
            self.line = SourceLine { string: target.string, line: 1 };
        }
        while target.string == self.line.string && self.line.line < target.line {
            self.text.push('\n');
            self.line.line += 1;
        }
    }

    fn directive(&mut self, directive: &KeptDirective) {
        self.move_to(directive.offset);
        self.directive_here(directive);
    }

    fn directive_here(&mut self, directive: &KeptDirective) {
        self.end_line();
        // This is GLSL, in which an escape would mean nothing. The directive only has to stay on one line.
        let text = String::from_utf8_lossy(directive.text);
        self.text.extend(text.chars().map(|c| if c.is_control() { ' ' } else { c }));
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
    ///
    /// If the shader, called `name`, has files, then `#line` marks each change of file. One `#version` and every
    /// `#extension` then go first, since a prelude or an include may have put code before them.
    pub fn text(&self, name: &str, limits: &Limits, log: &mut Log) -> Option<String> {
        let (source, files) = (self.source, self.source.files());
        let has_files = !files.is_empty();
        let names = has_files.then_some(name).into_iter().chain(files.iter().map(SourceFile::name)).collect();
        let line = SourceLine { string: 0, line: 1 };
        let mut writer = Writer { source, names, marked: None, furthest: 0, text: String::new(), line };
        if has_files {
            let all = |kind| self.kept_directives.iter().filter(move |directive| directive.kind == kind);
            all(Kept::Version).take(1).chain(all(Kept::Extension)).for_each(|it| writer.directive_here(it));
        }
        let stays = |directive: &&KeptDirective| !has_files || directive.kind == Kept::Pragma;
        let mut directives = self.kept_directives.iter().filter(stays).peekable();
        let mut previous: Option<Token> = None;
        for &token in &self.tokens {
            while let Some(directive) = directives.next_if(|directive| directive.offset < token.span.start) {
                writer.directive(directive);
            }
            writer.move_to(token.span.start);
            let touches = |previous: Token| match previous.expanded || token.expanded {
                true => previous.kind != Kind::Comma && (stands_apart(previous) || stands_apart(token)),
                false => previous.span.end == token.span.start,
            };
            if writer.is_at_line_start() {
                writer.text.push_str(&source.indentation(token.span.start));
            } else if !previous.is_some_and(touches) {
                writer.text.push(' ');
            }
            writer.text.extend(self.names.spelling(token));
            if writer.text.len() > limits.preprocessed_bytes as usize {
                let what = "the preprocessed text is too large";
                log.past_limit(token.span, what, "preprocessed_bytes", limits.preprocessed_bytes);
                return None;
            }
            previous = Some(token);
        }
        directives.for_each(|directive| writer.directive(directive));
        writer.end_line();
        Some(writer.text)
    }
}
