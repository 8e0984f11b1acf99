//! Gives each word and number its [`Name`], and does what is needed when one is first seen.

use super::state::Preprocessor;
use crate::Version;
use crate::diagnostic::Code;
use crate::syntax::names::{Key, LONGEST_NAME, may_be_predefined};
use crate::syntax::token::{Kind, Name, Token};

/// The text given to a token whose bytes are not UTF-8.
pub(super) const NOT_UTF8: &str = "\u{FFFD}";

impl<'a> Preprocessor<'a, '_> {
    /// Gives a token the name of its text, unless it is punctuation.
    pub(super) fn named(&mut self, mut token: Token, key: Key<'a>) -> Token {
        if matches!(token.kind, Kind::Word | Kind::Number | Kind::Unknown) {
            token.name = match self.output.names.find(key) {
                Ok((name, _)) => name,
                Err(slot) => self.add_name(token, key, slot),
            };
        }
        token
    }

    fn add_name(&mut self, token @ Token { kind, span, .. }: Token, key: Key<'a>, slot: usize) -> Name {
        let bytes = key.bytes;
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
        let Some(name) = self.output.names.add(key, slot, kind) else {
            return self.named(token, Key::of(NOT_UTF8.as_bytes())).name;
        };
        // Each predefined macro is defined when the shader first names it.
        if may_be_predefined(bytes) {
            self.predefine(name, bytes);
        }
        name
    }
}
