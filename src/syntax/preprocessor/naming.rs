//! Gives each word and number its [`Name`], and does what is needed when one is first seen.

use super::state::Preprocessor;
use crate::Version;
use crate::diagnostic::{Code, Span};
use crate::syntax::names::Key;
use crate::syntax::token::{Kind, Name, Token};

/// The text given to a token whose bytes are not UTF-8.
pub(super) const NOT_UTF8: &str = "\u{FFFD}";

/// The most characters in a name, from GLSL ES 3.00 on.
const LONGEST_NAME: usize = 1_024;

impl<'a> Preprocessor<'a, '_> {
    /// Gives a token the name of its text, unless it is punctuation.
    pub(super) fn named(&mut self, mut token: Token, key: Key<'a>) -> Token {
        if matches!(token.kind, Kind::Word | Kind::Number | Kind::Unknown) {
            token.name = self.name_of(token.kind, token.span, key);
        }
        token
    }

    #[inline(always)]
    pub(super) fn name_of(&mut self, kind: Kind, span: Span, key: Key<'a>) -> Name {
        self.output
            .names
            .find(key)
            .unwrap_or_else(|slot| self.add_name(kind, span, key.bytes, key.head, slot))
    }

    #[inline(never)]
    fn add_name(&mut self, kind: Kind, span: Span, bytes: &'a [u8], head: u64, slot: usize) -> Name {
        let limit = self.options.limits.token_length;
        if bytes.len() > limit as usize && kind != Kind::Unknown {
            self.log.past_limit(
                span,
                &format!("this token has {} characters", bytes.len()),
                "token_length",
                limit,
            );
        }
        if bytes.len() > LONGEST_NAME && kind == Kind::Word && self.output.version >= Version::Es300 {
            let message = format!("this name has {} characters, and may have {LONGEST_NAME}", bytes.len());
            self.log.error(Code::Syntax, span, message);
        }
        // A token from the source needs no check if the whole source is UTF-8. One that a macro made does.
        let start = bytes.as_ptr().addr().wrapping_sub(self.utf8.as_ptr().addr());
        let text = self.utf8.get(start..start.wrapping_add(bytes.len()));
        let Some(text) = text.or_else(|| str::from_utf8(bytes).ok()) else {
            return self.named(Token::new(kind, span), Key::of(NOT_UTF8.as_bytes())).name;
        };
        let name = self.output.names.add(head, slot, text, kind);
        // Every predefined macro starts with `GL` or `__`. Each is defined when the shader first names it.
        if matches!(bytes, [b'G' | b'_', b'L' | b'_', ..]) {
            self.predefine(name, bytes);
        }
        name
    }
}
