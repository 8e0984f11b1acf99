//! The lexer, which finds tokens in bytes.

use super::names::Key;
use super::token::{Kind, Token};
use crate::diagnostic::Span;
use logos::Logos;

#[derive(Clone)]
pub(super) struct Lexer<'a>(logos::Lexer<'a, Kind>);

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Lexer<'a> {
        Lexer(Kind::lexer(text))
    }

    /// The next token that is not a space, with no name yet; at the end, [`Kind::End`] for ever.
    pub fn token(&mut self) -> Token {
        loop {
            let kind = self.advance().map_or(Kind::End, |kind| kind.unwrap_or(Kind::Unknown));
            if kind != Kind::Space {
                return Token::new(kind, self.span());
            }
        }
    }

    /// Moves to the next token, which may be a space, and gives its kind. That is `Err` for a byte that
    /// starts no token, and `None` at the end.
    #[inline(always)]
    pub fn advance(&mut self) -> Option<Result<Kind, ()>> {
        // Single spaces are so common that it pays not to start the automaton for them.
        if self.0.source().get(self.0.span().end) == Some(&b' ') {
            self.0.bump(1);
        }
        self.0.next()
    }

    /// Where the last token is.
    #[inline(always)]
    pub fn span(&self) -> Span {
        let range = self.0.span();
        Span { start: range.start as u32, end: range.end as u32 }
    }

    pub fn text(&self, span: Span) -> &'a [u8] {
        &self.0.source()[span.range()]
    }

    /// The text of the last token, ready to be looked up.
    #[inline(always)]
    pub fn key(&self) -> Key<'a> {
        Key::new(self.0.slice(), self.0.source().get(self.0.span().start..).unwrap_or_default())
    }
}
