//! The lexer, which finds tokens in bytes.

use super::names::Key;
use super::token::{Kind, Token};
use crate::diagnostic::Span;
use logos::Logos;

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    automaton: logos::Lexer<'a, Kind>,
    /// What a span exceeds its place in the text by: the bytes of other files that were read before it.
    pub shift: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Lexer<'a> {
        Lexer { automaton: Kind::lexer(text), shift: 0 }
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
        if self.automaton.source().get(self.automaton.span().end) == Some(&b' ') {
            self.automaton.bump(1);
        }
        self.automaton.next()
    }

    /// Passes over tokens, up to the line's end or to what may start a comment.
    pub fn skip_plain_text(&mut self) {
        let rest = self.automaton.remainder();
        self.automaton.bump(memchr::memchr3(b'\n', b'\r', b'/', rest).unwrap_or(rest.len()));
    }

    /// Where the last token is.
    #[inline(always)]
    pub fn span(&self) -> Span {
        shifted(self.unshifted_span(), self.shift)
    }

    #[inline(always)]
    pub fn unshifted_span(&self) -> Span {
        let range = self.automaton.span();
        Span { start: range.start as u32, end: range.end as u32 }
    }

    pub fn text(&self, span: Span) -> &'a [u8] {
        &self.automaton.source()[(span.start - self.shift) as usize..(span.end - self.shift) as usize]
    }

    /// The span of all the text.
    pub fn whole(&self) -> Span {
        shifted(Span { start: 0, end: self.automaton.source().len() as u32 }, self.shift)
    }

    /// The text of the last token, ready to be looked up.
    #[inline(always)]
    pub fn key(&self) -> Key<'a> {
        Key::new(
            self.automaton.slice(),
            self.automaton.source().get(self.automaton.span().start..).unwrap_or_default(),
        )
    }
}

#[inline(always)]
pub(super) fn shifted(span: Span, shift: u32) -> Span {
    Span { start: span.start + shift, end: span.end + shift }
}
