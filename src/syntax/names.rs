//! Each distinct word and number of a shader, stored and classified once.

use super::lexer::{Jump, Kind, Qualifier, Token};
use crate::{BasicType, Precision};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// A place in [`Names`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Name(pub u32);

pub(super) struct Entry<'a> {
    pub text: &'a str,
    /// What the parser takes it for. A malformed number stays a [`Kind::Number`].
    pub kind: Kind,
    /// Of a literal.
    pub value: f32,
    /// The preprocessor must look at it: it is or was a macro, or it is a mistake.
    pub is_special: bool,
    head: u64,
}

/// A text to look up.
#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    pub bytes: &'a [u8],
    /// Its first eight bytes, then zeros. Most words are told apart by this alone.
    pub head: u64,
}

impl<'a> Key<'a> {
    #[inline(never)]
    pub fn of(bytes: &'a [u8]) -> Key<'a> {
        Key { bytes, head: bytes.iter().take(8).rfold(0, |head, &byte| head << 8 | u64::from(byte)) }
    }

    /// The same but faster, given a longer text that starts with those bytes.
    #[inline(always)]
    pub fn new(bytes: &'a [u8], longer: &[u8]) -> Key<'a> {
        const MASKS: [u64; 9] = [0, 0xFF, 0xFFFF, 0xFF_FFFF, 0xFFFF_FFFF, !0 >> 24, !0 >> 16, !0 >> 8, !0];
        match longer.first_chunk() {
            Some(&chunk) => Key { bytes, head: u64::from_le_bytes(chunk) & MASKS[bytes.len().min(8)] },
            None => Key::of(bytes),
        }
    }

    #[inline(always)]
    fn hash(self) -> usize {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let word = if self.bytes.len() <= 8 { self.head } else { hash_long(self.bytes) };
        let product = u128::from(word) * u128::from(ODD);
        (product as u64 ^ (product >> 64) as u64) as usize
    }
}

// The next two are out of line to keep the lexing loop in registers.
#[inline(never)]
fn is_same(text: &str, bytes: &[u8]) -> bool {
    text.as_bytes() == bytes
}

#[inline(never)]
fn hash_long(bytes: &[u8]) -> u64 {
    FxBuildHasher.hash_one(bytes)
}

/// A table of its own, because finding a word in a general one took a sixth of the front end's time.
pub(crate) struct Names<'a> {
    /// Places in `entries`, by hash, with linear probing. A power of two long, and at most half full.
    slots: Vec<u32>,
    entries: Vec<Entry<'a>>,
}

const FREE: u32 = u32::MAX;

impl<'a> Names<'a> {
    pub(super) fn with_capacity(capacity: usize) -> Names<'a> {
        Names {
            slots: vec![FREE; (2 * capacity).next_power_of_two().max(32)],
            entries: Vec::with_capacity(capacity),
        }
    }

    /// The name of a text, or else the slot to give it.
    #[inline(always)]
    pub(super) fn find(&self, key: Key) -> Result<Name, usize> {
        let mut slot = key.hash();
        loop {
            slot &= self.slots.len() - 1;
            let place = self.slots[slot];
            let entry = self.entries.get(place as usize).ok_or(slot)?;
            let length = key.bytes.len();
            if entry.head == key.head
                && entry.text.len() == length
                && (length <= 8 || is_same(entry.text, key.bytes))
            {
                return Ok(Name(place));
            }
            slot += 1;
        }
    }

    /// Adds a text that was not found, and that the lexer gave this kind.
    #[inline]
    pub(super) fn add(&mut self, head: u64, slot: usize, text: &'a str, kind: Kind) -> Name {
        let (kind, value) = match kind {
            Kind::Word => (keyword(text), f32::from(text == "true")),
            Kind::Number => number(text).unwrap_or((Kind::Number, 0.0)),
            other => (other, 0.0),
        };
        let name = Name(self.entries.len() as u32);
        self.slots[slot] = name.0;
        self.entries.push(Entry { text, kind, value, is_special: kind == Kind::SuffixedFloat, head });
        if self.entries.len() * 2 > self.slots.len() {
            self.grow();
        }
        name
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![FREE; self.slots.len() * 4];
        for (place, entry) in (0..).zip(&self.entries) {
            if let Err(slot) = self.find(Key { bytes: entry.text.as_bytes(), head: entry.head }) {
                self.slots[slot] = place;
            }
        }
    }

    pub(super) fn entry(&self, name: Name) -> &Entry<'a> {
        &self.entries[name.0 as usize]
    }

    pub(super) fn mark_special(&mut self, name: Name) {
        self.entries[name.0 as usize].is_special = true;
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn text(&self, name: Name) -> &'a str {
        self.entry(name).text
    }

    /// Whether a name could be a reserved one: a quick test that nearly all names pass.
    pub fn is_suspect(&self, name: Name) -> bool {
        let text = self.text(name).as_bytes();
        matches!(text, [b'g', b'l', b'_', ..] | [b'w', b'e', b'b', ..] | [b'_', b'w', ..] | [b's', .., b'S'])
            || text.windows(2).any(|pair| pair == b"__")
    }

    /// A token's text, in two parts.
    pub(super) fn spelling(&self, token: Token) -> [&'a str; 2] {
        token.kind.punctuation().unwrap_or_else(|| [self.text(token.name), ""])
    }

    /// A token as a message names it.
    pub(super) fn describe(&self, token: Token) -> String {
        match (token.kind, self.spelling(token)) {
            (Kind::End, _) => "the end of the line".to_owned(),
            (_, [first, second]) => format!("`{first}{second}`"),
        }
    }
}

/// What a word is in version 1.00. A later version's keywords belong here too.
fn keyword(word: &str) -> Kind {
    match word {
        "attribute" => Kind::Qualifier(Qualifier::Attribute),
        "const" => Kind::Qualifier(Qualifier::Const),
        "uniform" => Kind::Qualifier(Qualifier::Uniform),
        "varying" => Kind::Qualifier(Qualifier::Varying),
        "invariant" => Kind::Qualifier(Qualifier::Invariant),
        "in" => Kind::Qualifier(Qualifier::In),
        "out" => Kind::Qualifier(Qualifier::Out),
        "inout" => Kind::Qualifier(Qualifier::InOut),
        "lowp" => Kind::Qualifier(Qualifier::Precision(Precision::Low)),
        "mediump" => Kind::Qualifier(Qualifier::Precision(Precision::Medium)),
        "highp" => Kind::Qualifier(Qualifier::Precision(Precision::High)),
        "break" => Kind::Jump(Jump::Break),
        "continue" => Kind::Jump(Jump::Continue),
        "discard" => Kind::Jump(Jump::Discard),
        "do" => Kind::Do,
        "else" => Kind::Else,
        "for" => Kind::For,
        "if" => Kind::If,
        "precision" => Kind::Precision,
        "return" => Kind::Return,
        "struct" => Kind::Struct,
        "while" => Kind::While,
        "true" | "false" => Kind::Literal(BasicType::Bool),
        "void" => Kind::Type(None),
        "asm"
        | "class"
        | "union"
        | "enum"
        | "typedef"
        | "template"
        | "this"
        | "packed"
        | "goto"
        | "switch"
        | "default"
        | "inline"
        | "noinline"
        | "volatile"
        | "public"
        | "static"
        | "extern"
        | "external"
        | "interface"
        | "flat"
        | "long"
        | "short"
        | "double"
        | "half"
        | "fixed"
        | "unsigned"
        | "superp"
        | "input"
        | "output"
        | "hvec2"
        | "hvec3"
        | "hvec4"
        | "dvec2"
        | "dvec3"
        | "dvec4"
        | "fvec2"
        | "fvec3"
        | "fvec4"
        | "sampler1D"
        | "sampler1DShadow"
        | "sampler2DShadow"
        | "sampler2DRect"
        | "sampler3DRect"
        | "sampler2DRectShadow"
        | "sizeof"
        | "cast"
        | "namespace"
        | "using" => Kind::Reserved,
        _ => match BasicType::from_name(word) {
            // Without its extension that is a free name, so the checker decides.
            Some(BasicType::SamplerExternal) | None => Kind::Identifier,
            basic => Kind::Type(basic),
        },
    }
}

/// The value of a decimal, octal or hexadecimal integer; one too large is `i64::MAX`.
pub(super) fn integer(text: &str) -> Option<i64> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] if !digits.is_empty() => (16, digits),
        digits @ [b'0', ..] => (8, digits),
        digits => (10, digits),
    };
    digits.iter().try_fold(0_i64, |value, &digit| {
        Some(value.saturating_mul(radix.into()).saturating_add(char::from(digit).to_digit(radix)?.into()))
    })
}

fn number(text: &str) -> Option<(Kind, f32)> {
    if let Some(value) = integer(text) {
        return Some((Kind::Literal(BasicType::Int), value as f32));
    }
    match text.strip_suffix(['f', 'F']) {
        Some(digits) => Some((Kind::SuffixedFloat, digits.parse().ok()?)),
        None if text.bytes().all(|byte| byte.is_ascii_digit()) => None,
        None => Some((Kind::Literal(BasicType::Float), text.parse().ok()?)),
    }
}
