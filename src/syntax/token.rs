//! Tokens: their kinds, each with the pattern that logos finds it by.

use crate::diagnostic::Span;
use crate::ids::id_type;
use crate::{BasicType, Precision};
use logos::Logos;

id_type! {
    /// A distinct word or number of a shader: an index into its [`Names`](super::Names).
    #[derive(Default)]
    pub(crate) Name
}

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
    Smooth,
    Flat,
    Layout,
    Centroid,
    Const,
    Attribute,
    Uniform,
    Varying,
    In,
    Out,
    InOut,
    Precision(Precision),
}

// A wider one would lend `Kind` its tag, and make every test of a token's kind slower.
const _: () = assert!(size_of::<Qualifier>() == 1);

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
    /// An assignment with an operator, such as `+=`.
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
    Case,
    Default,
    Do,
    Else,
    For,
    If,
    Layout,
    Precision,
    Return,
    Struct,
    Switch,
    While,

    // The grammar has no terminal for the rest.
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    /// A number takes in any letters that follow it, so that `1x` is one bad number.
    #[regex(r"([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-][0-9])?[A-Za-z0-9_]*")]
    Number,
    /// The end of a line, with any blank lines and indentation after it.
    #[regex("[\r\n][\r\n \t]*")]
    Newline,
    /// White space, a byte-order mark or a comment. Logos could skip these itself, but it would recurse
    /// for each one that it skipped.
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
    /// A word that the language keeps for later use.
    Reserved,
    /// A float such as `1.0f`, which GLSL ES 1.00 does not allow, or `1f`, which no version does.
    SuffixedFloat,

    /// A use of a parameter in a macro's body. The token's `name` holds the parameter's index.
    Parameter,
    /// A marker after a macro's expansion. Once it is read, the macro may be expanded again.
    MacroEnd,
    /// The end of the source, of a directive or of a macro's argument.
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
    /// The text of punctuation; `None` for a token that has a name instead. It comes in two parts, because
    /// `+=` is stored as the operator `+`.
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
    /// It was read inside the expansion of the macro that it names, so it must never be expanded.
    pub(super) frozen: bool,
    /// Its text, unless it is punctuation.
    pub name: Name,
    /// Where it is. A token from a macro's body has the span of the macro's whole call.
    pub span: Span,
}

impl Token {
    #[inline]
    pub(super) const fn new(kind: Kind, span: Span) -> Token {
        Token { kind, expanded: false, frozen: false, name: Name(0), span }
    }
}
