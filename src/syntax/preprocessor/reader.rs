//! Where the next token comes from: a macro's expansion if one is pending, and otherwise the lexer.

use super::state::{Macro, Preprocessor};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::stack;
use crate::syntax::token::{Kind, Token};

impl<'a> Preprocessor<'a, '_> {
    /// The next token, after expanding any macros that it starts.
    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let token = self.next();
            match self.macro_of(token) {
                Some(definition) if !token.frozen && self.expand(token, definition) => {}
                _ => return token,
            }
        }
    }

    pub(super) fn macro_of(&self, token: Token) -> Option<&'a Macro<'a>> {
        if token.kind == Kind::Word { self.macros.get(&token.name).copied() } else { None }
    }

    /// The next token as it stands, after obeying any directives before it.
    pub(super) fn next(&mut self) -> Token {
        let mut next = self.next_pending();
        loop {
            if let Some(token) = next {
                return token;
            }
            let token = self.lexer.token();
            next = self.admit(token);
        }
    }

    /// Gives a token from the lexer its name. A line's end, a directive or an unclosed comment is dealt with
    /// here instead, and gives `None`.
    pub(super) fn admit(&mut self, token: Token) -> Option<Token> {
        match token.kind {
            Kind::Newline => self.at_line_start = true,
            Kind::Hash if self.at_line_start => self.directives(token),
            Kind::UnclosedComment => self.report_unclosed_comment(token),
            _ => {
                (self.at_line_start, self.has_begun) = (false, true);
                return Some(self.named(token, self.lexer.key(token.span)));
            }
        }
        None
    }

    pub(super) fn next_pending(&mut self) -> Option<Token> {
        loop {
            let mut token = self.pending.pop()?;
            if token.kind != Kind::MacroEnd {
                token.frozen |= self.macro_of(token).is_some_and(|definition| definition.is_active.get());
                return Some(token);
            }
            self.active.pop().expect("each marker has its macro").is_active.set(false);
        }
    }

    pub(super) fn report_unclosed_comment(&mut self, comment: Token) {
        let opening = Span { start: comment.span.start, end: comment.span.start + 2 };
        self.log.stop(Diagnostic::error(Code::Syntax, "this comment is never closed").at(opening));
    }

    /// Reads `tokens` with `read`, which sees them end in a [`Kind::End`] at `end`.
    pub(super) fn reading<T>(&mut self, tokens: &[Token], end: Span, read: impl FnOnce(&mut Self) -> T) -> T {
        let floor = self.pending.len();
        self.pending.push(Token::new(Kind::End, end));
        self.pending.extend(tokens.iter().rev());
        let result = read(self);
        while self.pending.len() > floor {
            self.next_pending();
        }
        result
    }

    /// Runs something that recurses, unless it is already too deep.
    pub(super) fn nested<T>(&mut self, span: Span, walk: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        /// Levels that any thread's stack has room for.
        const SHALLOW: u32 = 12;
        let limit = self.options.limits.preprocessor_nesting.min(1 << 16);
        if self.nesting >= limit {
            self.log.past_limit(
                span,
                "this is nested too deeply for the preprocessor",
                "preprocessor_nesting",
                limit,
            );
            return None;
        }
        self.nesting += 1;
        let result =
            if self.nesting == SHALLOW { stack::with_depth(limit, || walk(self)) } else { walk(self) };
        self.nesting -= 1;
        result
    }
}
