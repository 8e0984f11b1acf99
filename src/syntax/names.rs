//! The hash table that stores each distinct word and number of a shader, so that it is classified only once.

use super::token::{Kind, Name, Token};
use super::{keywords, numbers};
use crate::bits::Bits;
use crate::language::Dialect;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

pub(super) struct Entry<'a> {
    pub text: &'a str,
    /// What the parser takes it for. A malformed number stays a [`Kind::Number`].
    pub kind: Kind,
    /// Its value, if it is a literal.
    pub value: Bits,
    /// The preprocessor must look at it: it is or was a macro, or it is a mistake.
    pub is_special: bool,
    /// See [`Key::head`].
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

    /// Does what [`Key::of`] does, but faster, given a longer text that starts with the same bytes. It reads
    /// eight bytes of that at once, and masks off those past the end of the word.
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
        // Multiplying by a large odd number and folding the product spreads every bit into the low ones.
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

/// The words and numbers of one shader. This is a hash table of its own, because finding a word in a
/// general one took a sixth of the front end's time.
pub(crate) struct Names<'a> {
    /// Indices into `entries`, by hash, with linear probing. Its length is a power of two, and it is at
    /// most half full.
    slots: Vec<u32>,
    entries: Vec<Entry<'a>>,
    /// It decides which words are keywords, and how a number is held.
    pub(super) dialect: Dialect,
}

/// An empty slot. It is past the end of `entries`, so the bounds check there also detects it.
const FREE: u32 = u32::MAX;

impl<'a> Names<'a> {
    pub(super) fn new(dialect: Dialect, capacity: usize) -> Names<'a> {
        Names {
            slots: vec![FREE; (2 * capacity).next_power_of_two().max(32)],
            entries: Vec::with_capacity(capacity),
            dialect,
        }
    }

    /// The name of a text, or else the slot to give it.
    #[inline(always)]
    pub(super) fn find(&self, key: Key) -> Result<Name, usize> {
        let mut slot = key.hash();
        loop {
            slot &= self.slots.len() - 1;
            let index = self.slots[slot];
            let entry = self.entries.get(index as usize).ok_or(slot)?;
            let length = key.bytes.len();
            if entry.head == key.head
                && entry.text.len() == length
                && (length <= 8 || is_same(entry.text, key.bytes))
            {
                return Ok(Name(index));
            }
            slot += 1;
        }
    }

    /// Adds a text that was not found, and that the lexer gave this kind.
    #[inline]
    pub(super) fn add(&mut self, head: u64, slot: usize, text: &'a str, kind: Kind) -> Name {
        let (kind, value) = match kind {
            Kind::Word => (keywords::classify(text, self.dialect.version), Bits::from(text == "true")),
            Kind::Number => numbers::literal(text, self.dialect).unwrap_or((Kind::Number, Bits::ZERO)),
            other => (other, Bits::ZERO),
        };
        let name = Name(self.entries.len() as u32);
        self.slots[slot] = name.0;
        self.entries.push(Entry {
            text,
            kind,
            value,
            is_special: matches!(kind, Kind::SuffixedFloat | Kind::Reserved),
            head,
        });
        if self.entries.len() * 2 > self.slots.len() {
            self.grow();
        }
        name
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![FREE; self.slots.len() * 4];
        for (index, entry) in (0..).zip(&self.entries) {
            if let Err(slot) = self.find(Key { bytes: entry.text.as_bytes(), head: entry.head }) {
                self.slots[slot] = index;
            }
        }
    }

    pub(super) fn entry(&self, name: Name) -> &Entry<'a> {
        &self.entries[name]
    }

    pub(super) fn mark_special(&mut self, name: Name) {
        self.entries[name].is_special = true;
    }

    /// Makes a reserved word an ordinary name from here on.
    pub(super) fn free(&mut self, name: Name) {
        self.entries[name].kind = Kind::Identifier;
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn text(&self, name: Name) -> &'a str {
        self.entry(name).text
    }

    /// A token's text, in the two parts that [`Kind::punctuation`] gives.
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
