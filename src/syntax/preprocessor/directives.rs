//! The lines that start with `#`, and the groups of lines that they skip.

use super::output::{Kept, KeptDirective};
use super::pasted;
use super::state::{Branch, Group, Preprocessor};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::token::{Kind, Token};

/// One directive.
pub(super) struct Line<'t> {
    /// The span of the `#` and the directive's name.
    pub head: Span,
    /// The tokens after the directive's name.
    pub tokens: &'t mut [Token],
    /// Where the line's end is.
    pub end: u32,
}

impl Line<'_> {
    fn last(&self) -> Span {
        self.tokens.last().map_or(self.head, |token| token.span)
    }

    pub fn span(&self) -> Span {
        self.head.to(self.last())
    }
}

fn continues_group(directive: &[u8]) -> bool {
    matches!(directive, b"elif" | b"else" | b"endif")
}

impl<'a> Preprocessor<'a, '_> {
    /// Obeys the directive that starts with `hash`, and skips any lines that it rules out.
    #[inline(never)]
    pub(super) fn directives(&mut self, hash: Token) {
        let (mut tokens, mut next) = (std::mem::take(&mut self.line), Some(hash));
        while let Some(hash) = next {
            let end = self.rest_of_directive(&mut tokens);
            self.files.directive_tokens += tokens.len();
            if let Some((name, tokens)) = tokens.split_first_mut()
                && !self.log.is_stopped()
            {
                let line = Line { head: hash.span.to(name.span), tokens, end: end.span.start };
                self.directive(self.lexer.text(name.span), line);
            }
            self.has_begun = true;
            next = if self.is_skipping() { self.skip_to_directive() } else { None };
        }
        self.line = tokens;
    }

    /// Fills `tokens` with those after a `#`, and gives the one that ends the line. Of a directive that is skipped,
    /// only the name is kept.
    fn rest_of_directive(&mut self, tokens: &mut Vec<Token>) -> Token {
        tokens.clear();
        loop {
            let token = self.token_in_line();
            if matches!(token.kind, Kind::Newline | Kind::End) {
                return token;
            }
            tokens.push(token);
            if tokens.len() == 1 && self.is_skipping() && !self.may_end_skipping(self.lexer.text(token.span))
            {
                return self.skip_line();
            }
        }
    }

    /// Whether a directive of this name is a later part of the outermost group that is being skipped.
    fn may_end_skipping(&self, name: &[u8]) -> bool {
        continues_group(name) && self.groups.last().is_some_and(|group| group.state != Branch::Buried)
    }

    /// The lexer's next token, once a comment that is never closed has been reported.
    fn token_in_line(&mut self) -> Token {
        let token = self.lexer.token();
        if token.kind != Kind::UnclosedComment {
            return token;
        }
        self.report_unclosed_comment(token);
        self.lexer.token()
    }

    /// Passes over lines of a skipped group, and gives the `#` of the next directive if there is one.
    fn skip_to_directive(&mut self) -> Option<Token> {
        loop {
            self.lexer.skip_plain_lines();
            let first = self.token_in_line();
            match first.kind {
                Kind::Hash => return Some(first),
                Kind::End => return None,
                Kind::Newline => {}
                _ => _ = self.skip_line(),
            }
        }
    }

    /// Passes over the rest of a line in a skipped group, and gives the token that ends it. Only a comment matters
    /// there, as it can hide the line's end.
    fn skip_line(&mut self) -> Token {
        loop {
            self.lexer.skip_plain_text();
            let token = self.token_in_line();
            if matches!(token.kind, Kind::Newline | Kind::End) {
                return token;
            }
        }
    }

    fn is_skipping(&self) -> bool {
        self.groups.last().is_some_and(|group| group.state != Branch::Taken)
    }

    fn directive(&mut self, name: &[u8], mut line: Line) {
        match name {
            b"if" | b"ifdef" | b"ifndef" => {
                let state = if self.is_skipping() { Branch::Buried } else { self.test(name, &mut line) };
                self.groups.push(Group { span: line.head, state, otherwise: None });
            }
            _ if continues_group(name) => self.continue_group(name, line),
            _ if self.is_skipping() => {}
            b"define" => {
                if let Some(name) = self.macro_name(&mut line) {
                    let rest = &line.tokens[1..];
                    let opens =
                        |next: &Token| next.kind == Kind::OpenParenthesis && next.span.start == name.span.end;
                    self.define(name, rest.first().is_some_and(opens), rest);
                }
            }
            b"undef" => {
                if let Some(name) = self.only_macro_name(&mut line) {
                    self.undefine(name);
                }
            }
            b"error" => {
                let text = String::from_utf8_lossy(self.lexer.text(line.span()));
                self.log.error(Code::ErrorDirective, line.span(), text);
            }
            b"include" => self.include(line),
            b"line" => self.line(line),
            b"pragma" => self.pragma(line),
            b"extension" => self.extension(line),
            b"version" => {
                self.keep(&line, Kept::Version);
                self.check_version(&self.words(&line), line.span());
            }
            _ => {
                let message = format!("there is no directive `#{}`", String::from_utf8_lossy(name));
                let error = self.malformed(line.head, &message);
                self.log.report(match name {
                    b"elseif" | b"elsif" => error.with_help("write `#elif`"),
                    _ => error,
                });
            }
        }
    }

    /// The error for a part of the directive in hand that is not understood.
    pub(super) fn malformed(&self, span: Span, message: &str) -> Diagnostic {
        let error = Diagnostic::error(Code::Preprocessor, message).at(span);
        error.with_optional_help(pasted::advice_in(self.lexer.text(span)))
    }

    fn name_tokens(&mut self, line: &mut Line) {
        for token in line.tokens.iter_mut() {
            *token = self.named(*token, self.lexer.key(token.span));
        }
    }

    fn macro_name(&mut self, line: &mut Line) -> Option<Token> {
        self.name_tokens(line);
        let name = line.tokens.first().copied();
        if name.is_none_or(|name| name.kind != Kind::Word) {
            let span = name.map_or(line.head, |name| name.span);
            self.log.report(self.malformed(span, "expected a macro's name"));
            return None;
        }
        name
    }

    fn only_macro_name(&mut self, line: &mut Line) -> Option<Token> {
        let name = self.macro_name(line)?;
        if let Some(extra) = line.tokens.get(1) {
            self.log
                .report(self.malformed(extra.span.to(line.last()), "nothing may follow the macro's name"));
        }
        Some(name)
    }

    /// Whether a branch is taken. After an error none of its group is, since each could be wrong.
    fn test(&mut self, directive: &[u8], line: &mut Line) -> Branch {
        let holds = if matches!(directive, b"if" | b"elif") {
            self.name_tokens(line);
            self.evaluate(line.tokens, line.last(), 1, Code::Preprocessor).map(|values| values[0] != 0)
        } else {
            self.only_macro_name(line).map(|name| self.macro_of(name).is_some() == (directive == b"ifdef"))
        };
        holds.map_or(Branch::Done, |holds| if holds { Branch::Taken } else { Branch::Waiting })
    }

    fn continue_group(&mut self, directive: &[u8], mut line: Line) {
        let error = |span, what: &str| {
            Diagnostic::error(Code::Preprocessor, format!("`#{}` {what}", String::from_utf8_lossy(directive)))
                .at(span)
        };
        let Some(mut group) = self.groups.pop() else {
            return self.log.report(error(line.head, "has no `#if`"));
        };
        if let Some(extra) =
            line.tokens.first().filter(|_| directive != b"elif" && group.state != Branch::Buried)
        {
            let error = error(extra.span.to(line.last()), "must be alone on its line")
                .with_help("make this a comment");
            self.log.forgive(self.options.leniency.tokens_after_directive, error);
        }
        if directive == b"endif" {
            return;
        }
        if let Some(otherwise) = group.otherwise {
            self.log.report(error(line.head, "comes after `#else`").with_label(otherwise, "the `#else`"));
        }
        if directive == b"else" {
            group.otherwise = Some(line.head);
        }
        group.state = match group.state {
            Branch::Waiting if directive == b"else" => Branch::Taken,
            Branch::Waiting => self.test(directive, &mut line),
            Branch::Taken | Branch::Done => Branch::Done,
            Branch::Buried => Branch::Buried,
        };
        self.groups.push(group);
    }

    pub(super) fn report_open_groups(&mut self) {
        if let Some(group) = self.groups.last() {
            self.log.error(Code::Preprocessor, group.span, "this has no `#endif`");
        }
    }

    fn line(&mut self, mut line: Line) {
        self.drop_file_name(&mut line);
        self.name_tokens(&mut line);
        let Some(values) = self.evaluate(line.tokens, line.last(), 2, Code::LineDirective) else { return };
        if values.iter().any(|&value| !(0..=i32::MAX.into()).contains(&value)) {
            return self.log.error(
                Code::LineDirective,
                line.span(),
                "`#line` takes numbers from 0 to 2147483647",
            );
        }
        let rest = self.lexer.text(Span { start: line.end, end: self.lexer.whole().end });
        let end_length = if rest.starts_with(b"\r\n") { 2 } else { 1 };
        if end_length <= rest.len() {
            self.source.renumber(
                line.end + end_length as u32,
                values[0] as u32,
                values.get(1).map(|&string| string as u32),
            );
        }
    }

    /// Keeps a directive for the preprocessed text.
    pub(super) fn keep(&mut self, line: &Line, kind: Kept) {
        let text = self.lexer.text(line.span());
        self.output.kept_directives.push(KeptDirective { kind, offset: line.head.start, text });
    }

    /// The text of each of a directive's tokens, unexpanded.
    pub(super) fn words(&self, line: &Line) -> Vec<&'a [u8]> {
        line.tokens.iter().map(|token| self.lexer.text(token.span)).collect()
    }
}
