//! Tokens, and the lexer that finds them in bytes.

use super::names::{Key, Name};
use crate::diagnostic::Span;
use crate::{BasicType, Precision};
use bumpalo::Bump;
use logos::Logos;

macro_rules! operators {
    ($($variant:ident $spelling:literal $precedence:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Operator {
            $($variant,)*
        }

        impl Operator {
            pub fn spelling(self) -> &'static str {
                match self { $(Operator::$variant => $spelling,)* }
            }

            /// Between two operands, a higher one binds tighter.
            pub fn precedence(self) -> u8 {
                match self { $(Operator::$variant => $precedence,)* }
            }
        }
    };
}

operators! {
    Or "||" 1;
    Xor "^^" 2;
    And "&&" 3;
    BitOr "|" 4;
    BitXor "^" 5;
    BitAnd "&" 6;
    Equal "==" 7;
    NotEqual "!=" 7;
    Less "<" 8;
    LessEqual "<=" 8;
    Greater ">" 8;
    GreaterEqual ">=" 8;
    ShiftLeft "<<" 9;
    ShiftRight ">>" 9;
    Plus "+" 10;
    Minus "-" 10;
    Times "*" 11;
    Divide "/" 11;
    Remainder "%" 11;
    Not "!" 12;
    BitNot "~" 12;
    Increment "++" 12;
    Decrement "--" 12;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Qualifier {
    Invariant,
    Const,
    Attribute,
    Uniform,
    Varying,
    In,
    Out,
    InOut,
    Precision(Precision),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Jump {
    Break,
    Continue,
    Discard,
}

/// What a token is. The lexer finds only words, numbers and punctuation; words and numbers get
/// their final kinds from [`Names`](super::Names) once macros are expanded.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
pub(crate) enum Kind {
    #[token("+", |_| Operator::Plus)]
    #[token("-", |_| Operator::Minus)]
    Sign(Operator),
    #[token("!", |_| Operator::Not)]
    #[token("~", |_| Operator::BitNot)]
    Prefix(Operator),
    #[token("++", |_| Operator::Increment)]
    #[token("--", |_| Operator::Decrement)]
    Step(Operator),
    #[token("||", |_| Operator::Or)]
    #[token("^^", |_| Operator::Xor)]
    #[token("&&", |_| Operator::And)]
    #[token("|", |_| Operator::BitOr)]
    #[token("^", |_| Operator::BitXor)]
    #[token("&", |_| Operator::BitAnd)]
    #[token("==", |_| Operator::Equal)]
    #[token("!=", |_| Operator::NotEqual)]
    #[token("<", |_| Operator::Less)]
    #[token("<=", |_| Operator::LessEqual)]
    #[token(">", |_| Operator::Greater)]
    #[token(">=", |_| Operator::GreaterEqual)]
    #[token("<<", |_| Operator::ShiftLeft)]
    #[token(">>", |_| Operator::ShiftRight)]
    #[token("*", |_| Operator::Times)]
    #[token("/", |_| Operator::Divide)]
    #[token("%", |_| Operator::Remainder)]
    Infix(Operator),
    #[token("+=", |_| Operator::Plus)]
    #[token("-=", |_| Operator::Minus)]
    #[token("*=", |_| Operator::Times)]
    #[token("/=", |_| Operator::Divide)]
    #[token("%=", |_| Operator::Remainder)]
    #[token("|=", |_| Operator::BitOr)]
    #[token("^=", |_| Operator::BitXor)]
    #[token("&=", |_| Operator::BitAnd)]
    #[token("<<=", |_| Operator::ShiftLeft)]
    #[token(">>=", |_| Operator::ShiftRight)]
    Compound(Operator),
    #[token("=")]
    Equals,
    #[token("(")]
    OpenParenthesis,
    #[token(")")]
    CloseParenthesis,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token(".")]
    Dot,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token("?")]
    Question,
    #[token(":")]
    Colon,

    Identifier,
    Literal(BasicType),
    /// `None` is `void`.
    Type(Option<BasicType>),
    Qualifier(Qualifier),
    Jump(Jump),
    Do,
    Else,
    For,
    If,
    Precision,
    Return,
    Struct,
    While,

    // The grammar has no terminal for the rest.
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    /// With any letters that follow, so that `1x` is one bad number.
    #[regex(r"([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-][0-9])?[A-Za-z0-9_]*")]
    Number,
    /// With any blank lines and indentation after it.
    #[regex("[\r\n][\r\n \t]*")]
    Newline,
    /// Comments too. Logos could skip them, but it would recurse for each.
    #[regex("[ \t\x0B\x0C]+")]
    #[token(b"\xEF\xBB\xBF")]
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    Space,
    UnclosedComment,
    #[regex(b"[\x80-\xFF]+", priority = 0)]
    Unknown,
    #[token("#")]
    Hash,
    #[token("##")]
    Paste,
    Reserved,
    /// Such as `1.0f`.
    SuffixedFloat,

    /// In a macro's body; its name is the parameter's place.
    Parameter,
    /// Follows a macro's expansion.
    MacroEnd,
    /// Of the source, a directive or a macro's argument.
    End,
}

fn line_comment(lexer: &mut logos::Lexer<Kind>) {
    let rest = lexer.remainder();
    lexer.bump(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
}

fn block_comment(lexer: &mut logos::Lexer<Kind>) -> Kind {
    let rest = lexer.remainder();
    let end = memchr::memchr_iter(b'/', rest).find(|&at| at > 0 && rest[at - 1] == b'*');
    lexer.bump(end.map_or(rest.len(), |at| at + 1));
    if end.is_some() { Kind::Space } else { Kind::UnclosedComment }
}

impl Kind {
    /// The text of punctuation, in two parts; `None` for a token that has a name instead.
    pub(super) fn punctuation(self) -> Option<[&'static str; 2]> {
        use Kind::*;
        let text = match self {
            Compound(operator) => return Some([operator.spelling(), "="]),
            Sign(operator) | Prefix(operator) | Step(operator) | Infix(operator) => operator.spelling(),
            Equals => "=",
            OpenParenthesis => "(",
            CloseParenthesis => ")",
            OpenBracket => "[",
            CloseBracket => "]",
            OpenBrace => "{",
            CloseBrace => "}",
            Dot => ".",
            Comma => ",",
            Semicolon => ";",
            Question => "?",
            Colon => ":",
            Hash => "#",
            Paste => "##",
            UnclosedComment => "/*",
            Newline | MacroEnd | End => "",
            _ => return None,
        };
        Some([text, ""])
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// It came out of a macro.
    pub(super) expanded: bool,
    /// It named a macro that was being expanded, so it never will be.
    pub(super) frozen: bool,
    /// Its text, unless it is punctuation.
    pub name: Name,
    /// For a token from a macro's body, that of the whole call.
    pub span: Span,
}

impl Token {
    pub(super) const fn new(kind: Kind, span: Span) -> Token {
        Token { kind, expanded: false, frozen: false, name: Name(0), span }
    }
}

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

    /// Moves to the next token, and gives its kind as logos does.
    #[inline(always)]
    pub fn advance(&mut self) -> Option<Result<Kind, ()>> {
        // Single spaces are so common that it pays not to start the automaton for them.
        if self.0.source().get(self.0.span().end) == Some(&b' ') {
            self.0.bump(1);
        }
        self.0.next()
    }

    /// That of the last token.
    #[inline(always)]
    pub fn span(&self) -> Span {
        let range = self.0.span();
        Span { start: range.start as u32, end: range.end as u32 }
    }

    pub fn text(&self, span: Span) -> &'a [u8] {
        &self.0.source()[span.range()]
    }

    /// The text of the last token.
    #[inline(always)]
    pub fn key(&self) -> Key<'a> {
        Key::new(self.0.slice(), self.0.source().get(self.0.span().start..).unwrap_or_default())
    }
}

/// Joins each line that ends in a backslash to the next. The bytes taken out come back as spaces at
/// the next gap between tokens, so that everything after it keeps its offset.
pub(super) fn splice_lines<'a>(text: &'a [u8], arena: &'a Bump) -> &'a [u8] {
    if memchr::memchr(b'\\', text).is_none() {
        return text;
    }
    let spliced = arena.alloc_slice_fill_copy(text.len(), b' ');
    let (mut read, mut written) = (0, 0);
    while read < text.len() {
        match text[read..] {
            [b'\\', b'\r', b'\n', ..] => read += 3,
            [b'\\', b'\r' | b'\n', ..] => read += 2,
            _ => {
                let byte = text[read];
                if byte.is_ascii_whitespace() || written == 0 || spliced[written - 1].is_ascii_whitespace() {
                    written = read;
                }
                spliced[written] = byte;
                (read, written) = (read + 1, written + 1);
            }
        }
    }
    spliced
}
