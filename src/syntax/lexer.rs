//! The lexer, which finds tokens in bytes.

use super::names::{Key, Names};
use super::token::{Kind, Name, Token};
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
    fn advance(&mut self) -> Option<Result<Kind, ()>> {
        // Single spaces are so common that it pays not to start the automaton for them.
        if self.automaton.source().get(self.automaton.span().end) == Some(&b' ') {
            self.automaton.bump(1);
        }
        self.automaton.next()
    }

    /// Adds to `tokens` those that are *plain*, which leave the preprocessor nothing to do. Gives the first that is not, as
    /// [`Lexer::token`] would. At each new line, it sets `line_start` to the number of tokens.
    #[inline(never)]
    pub fn pass_plain_tokens(
        &mut self,
        names: &mut Names<'a>,
        tokens: &mut Vec<Token>,
        line_start: &mut usize,
    ) -> Token {
        let first = tokens.len();
        let stopper = loop {
            let next = self.advance();
            let mut push =
                |(kind, name)| tokens.push(Token { name, ..Token::new(kind, span_in(&self.automaton)) });
            match next {
                Some(Ok(kind @ (Kind::Word | Kind::Number))) => {
                    if let Some(found) = names.familiar(self.automaton.source(), self.automaton.span()) {
                        push(found);
                    } else if let Some(found) = self.plain_name(names, kind == Kind::Word) {
                        push(found);
                    } else {
                        break kind;
                    }
                }
                Some(Ok(Kind::Space)) => {}
                Some(Ok(Kind::Newline)) => *line_start = tokens.len(),
                Some(Ok(kind @ (Kind::UnclosedComment | Kind::Unknown | Kind::Hash | Kind::Paste))) => {
                    break kind;
                }
                Some(Ok(kind)) => push((kind, Name::default())),
                Some(Err(())) => break Kind::Unknown,
                None => break Kind::End,
            }
        };
        // This is not done in the loop, so that a shader of one file does not pay for it.
        if self.shift > 0 {
            tokens[first..].iter_mut().for_each(|token| token.span = shifted(token.span, self.shift));
        }
        Token::new(stopper, self.span())
    }

    /// The final kind and the name of the last token, which is a word or else a number, if it is plain.
    #[inline(never)]
    fn plain_name(&self, names: &mut Names<'a>, is_word: bool) -> Option<(Kind, Name)> {
        let key = Key::within(self.automaton.source(), self.automaton.span());
        names.plain(key, if is_word { Kind::Word } else { Kind::Number })
    }

    /// Passes over the lines that can hold neither a directive nor the start of a comment. It must be at a line's start.
    pub fn skip_plain_lines(&mut self) {
        let rest = self.automaton.remainder();
        let found = memchr::memchr2(b'#', b'/', rest).unwrap_or(rest.len());
        let line_end = rest[..found].iter().rposition(|byte| matches!(byte, b'\n' | b'\r'));
        self.automaton.bump(line_end.map_or(0, |end| end + 1));
    }

    /// Passes over tokens, up to the line's end or to what may start a comment.
    pub fn skip_plain_text(&mut self) {
        let rest = self.automaton.remainder();
        self.automaton.bump(memchr::memchr3(b'\n', b'\r', b'/', rest).unwrap_or(rest.len()));
    }

    /// Where the last token is.
    pub fn span(&self) -> Span {
        shifted(span_in(&self.automaton), self.shift)
    }

    pub fn text(&self, span: Span) -> &'a [u8] {
        &self.automaton.source()[self.range(span)]
    }

    /// The text of a token, ready to be looked up.
    pub fn key(&self, span: Span) -> Key<'a> {
        Key::within(self.automaton.source(), self.range(span))
    }

    fn range(&self, span: Span) -> std::ops::Range<usize> {
        (span.start - self.shift) as usize..(span.end - self.shift) as usize
    }

    /// The span of all the text.
    pub fn whole(&self) -> Span {
        shifted(Span { start: 0, end: self.automaton.source().len() as u32 }, self.shift)
    }
}

/// Where an automaton's last token is in its own text.
#[inline(always)]
fn span_in(automaton: &logos::Lexer<Kind>) -> Span {
    let range = automaton.span();
    Span { start: range.start as u32, end: range.end as u32 }
}

fn shifted(span: Span, shift: u32) -> Span {
    Span { start: span.start + shift, end: span.end + shift }
}
