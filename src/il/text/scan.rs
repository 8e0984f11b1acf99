//! The words, numbers and punctuation of IL text.

use super::QUIET_NAN;
use crate::Diagnostic;
use crate::diagnostic::Code;
use std::str::FromStr;

pub(super) type Result<T> = std::result::Result<T, Diagnostic>;

/// Characters of a token that an error message quotes.
const MAX_QUOTE: usize = 40;

/// Always rests at the start of a token, or at the end.
#[derive(Clone)]
pub(super) struct Scanner<'a> {
    text: &'a [u8],
    pub position: usize,
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8], position: usize) -> Scanner<'a> {
        let mut scanner = Scanner { text, position };
        let byte_order_mark = "\u{feff}";
        scanner.advance(if scanner.starts_with(byte_order_mark) { byte_order_mark.len() } else { 0 });
        scanner
    }

    fn run(&self, accepts: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.text[self.position..];
        &rest[..rest.iter().position(|&byte| !accepts(byte)).unwrap_or(rest.len())]
    }

    /// Takes a token of this length, and the space and comments after it.
    pub fn advance(&mut self, length: usize) {
        self.position += length;
        loop {
            self.position += self.run(|byte| byte.is_ascii_whitespace()).len();
            if !self.starts_with("#") {
                return;
            }
            self.position += self.run(|byte| !matches!(byte, b'\r' | b'\n')).len();
        }
    }

    pub fn at_end(&self) -> bool {
        self.position == self.text.len()
    }

    pub fn starts_with(&self, prefix: &str) -> bool {
        self.text[self.position..].starts_with(prefix.as_bytes())
    }

    pub fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.starts_with(punctuation);
        if found {
            self.advance(punctuation.len());
        }
        found
    }

    pub fn expect(&mut self, punctuation: &str) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected(&format!("`{punctuation}`"))) }
    }

    /// The run of letters, digits and underscores that comes next, which may be empty.
    pub fn peek(&self) -> &'a str {
        str::from_utf8(self.run(is_word_byte)).unwrap_or_default()
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.peek() == word && self.eat(word)
    }

    /// Takes the next word, if `meaning` finds one in it.
    pub fn try_word<T>(&mut self, meaning: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let word = Some(self.peek()).filter(|word| !word.is_empty())?;
        let value = meaning(word)?;
        self.advance(word.len());
        Some(value)
    }

    pub fn word<T>(&mut self, what: &str, meaning: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        self.try_word(meaning).ok_or_else(|| self.expected(what))
    }

    pub fn number<T: FromStr>(&mut self, what: &str) -> Result<T> {
        self.word(what, |word| word.parse().ok())
    }

    /// A run of word characters, dots and signs.
    pub fn peek_decimal(&self) -> &'a str {
        let run = self.run(|byte| is_word_byte(byte) || matches!(byte, b'.' | b'+' | b'-'));
        str::from_utf8(run).unwrap_or_default()
    }

    /// A whole number, which may have a sign, and must end in `suffix`.
    pub fn try_signed<T: FromStr>(&mut self, suffix: &str) -> Option<T> {
        let word = self.peek_decimal();
        let value = word.strip_suffix(suffix)?.parse().ok()?;
        self.advance(word.len());
        Some(value)
    }

    pub fn float_bits(&mut self) -> Result<u32> {
        let sign = u32::from(self.eat("-")) << 31;
        if self.eat_word("nan") {
            if !self.eat("(") {
                return Ok(sign | QUIET_NAN);
            }
            let in_range =
                |word: &str| word.parse().ok().filter(|payload| (1..1_u32 << 23).contains(payload));
            let payload = self.word("a payload from 1 to 8388607", in_range)?;
            self.expect(")")?;
            return Ok(sign | f32::INFINITY.to_bits() | payload);
        }
        let digits = self.peek_decimal();
        let value = digits.parse::<f32>().ok().filter(|value| value.is_sign_positive() && !value.is_nan());
        let value = value.ok_or_else(|| self.expected("a number"))?;
        self.advance(digits.len());
        Ok(sign | value.to_bits())
    }

    #[cold]
    pub fn error(&self, position: usize, message: impl Into<String>) -> Diagnostic {
        let (mut line, mut column) = (1_usize, 1);
        for (at, &byte) in self.text[..position].iter().enumerate() {
            let ends_line = byte == b'\n' || (byte == b'\r' && self.text.get(at + 1) != Some(&b'\n'));
            (line, column) =
                if ends_line { (line + 1, 1) } else { (line, column + usize::from(byte.is_ascii())) };
        }
        Diagnostic::error(Code::InvalidIl, message).at_position(line as u32, column as u32)
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let length = if self.at_end() { 0 } else { self.peek().len().clamp(1, MAX_QUOTE) };
        let rest = &self.text[self.position..];
        let token: String =
            String::from_utf8_lossy(&rest[..rest.len().min(MAX_QUOTE)]).chars().take(length).collect();
        let found = match token.chars().next() {
            None => "the end of the text".into(),
            // It may look like a space, or like nothing at all.
            Some(first) if !first.is_ascii() => format!("`{token}` (U+{:04X})", u32::from(first)),
            Some(_) => format!("`{token}`"),
        };
        self.error(self.position, format!("expected {what}, found {found}"))
    }
}
