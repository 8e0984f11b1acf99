//! Tokens that are no part of the language.

use super::naming::NOT_UTF8;
use super::pasted;
use super::state::Preprocessor;
use crate::Version;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::token::{Kind, Token};

impl Preprocessor<'_, '_> {
    #[cold]
    pub(super) fn report_misfit(&mut self, token: Token) {
        let text = self.output.names.spelling(token).concat();
        let error = |message: String| Diagnostic::error(Code::Syntax, message).at(token.span);
        match token.kind {
            Kind::SuffixedFloat => {
                let digits = &text[..text.len() - 1];
                let point = if digits.contains(['.', 'e', 'E']) { "" } else { ".0" };
                let error = error(match self.output.version {
                    Version::Es100 => format!("`{text}` has a suffix, which GLSL ES 1.00 does not allow"),
                    Version::Es300 => format!("`{text}` has a float's suffix, but no point or exponent"),
                });
                self.log.forgive(
                    self.options.leniency.float_suffix,
                    error.with_help(format!("write `{digits}{point}`")),
                );
            }
            Kind::Unknown if text.starts_with(|c: char| c.is_ascii_control()) => {
                let error =
                    error(format!("this is not text: it holds the byte 0x{:02X}", text.as_bytes()[0]));
                self.log.stop(error.with_optional_help(match text.as_str() {
                    "\0" => Some("if it is UTF-16, save it as UTF-8, or with a byte-order mark"),
                    "\x1B" => Some("it may have been copied from a terminal, with its colour codes"),
                    _ => None,
                }));
            }
            Kind::Unknown if text == NOT_UTF8 => {
                self.log.stop(error("these bytes are not text in UTF-8".to_owned()))
            }
            Kind::Unknown => {
                let first = text.chars().next().unwrap_or_default();
                let error =
                    error(format!("`{text}` (U+{:04X}) is allowed only in comments", u32::from(first)));
                self.log.report(error.with_optional_help(pasted::advice(first)));
            }
            _ => {
                self.log.report(error(format!("stray `{text}`")).with_help("a directive must start its line"))
            }
        }
    }
}
