//! The hash table that stores each distinct word and number of a shader, so that it is classified only once.

use super::token::{Kind, Name, Token};
use super::{keywords, numbers};
use crate::bits::Bits;
use crate::language::Dialect;
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::ops::Range;

/// The most characters in a name, from GLSL ES 3.00 on.
pub(super) const LONGEST_NAME: usize = 1_024;

/// The first bytes of a text, then zeros. No word or number has a zero byte, so this is all of a shorter one.
type Head = [u64; 2];
const HEAD_BYTES: usize = size_of::<Head>();

pub(super) struct Entry<'a> {
    pub text: &'a str,
    /// What the parser takes it for. A malformed number stays a [`Kind::Number`].
    pub kind: Kind,
    /// Its value, if it is a literal.
    pub value: Bits,
    /// The preprocessor must look at it: it is or was a macro, or it is a mistake.
    is_special: bool,
    head: Head,
}

/// A text to look up.
#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    pub bytes: &'a [u8],
    head: Head,
}

impl<'a> Key<'a> {
    pub fn of(bytes: &'a [u8]) -> Key<'a> {
        Key { bytes, head: head_of(bytes) }
    }

    /// The key of a part of a text. This is quicker than [`Key::of`].
    #[inline(always)]
    pub fn within(text: &'a [u8], part: Range<usize>) -> Key<'a> {
        let bytes = &text[part.clone()];
        Key { bytes, head: short_head(text, part).unwrap_or_else(|| head_of(bytes)) }
    }

    fn is_short(self) -> bool {
        self.bytes.len() < HEAD_BYTES
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        hash(if self.is_short() { self.head } else { [hash_long(self.bytes), 0] })
    }
}

#[inline(always)]
fn hash([first, second]: Head) -> u64 {
    // Multiplying by a large odd number spreads every bit into the high ones.
    second.wrapping_mul(0x27D4_EB4F).wrapping_add(first).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// The head of a part of a text, if that is all of it and the text goes on far enough. This reads a whole head at once, and
/// masks off what is past the part's end.
#[inline(always)]
fn short_head(text: &[u8], part: Range<usize>) -> Option<Head> {
    // Offsets have 32 bits. Saying so spares a check for overflow.
    let (start, masks) = (part.start as u32 as usize, LOW_BYTES.get(part.end - part.start)?);
    let ([low, high], []) = text.get(start..start + HEAD_BYTES)?.as_chunks() else { return None };
    let [low_mask, high_mask] = halves(*masks);
    Some([u64::from_le_bytes(*low) & low_mask, u64::from_le_bytes(*high) & high_mask])
}

/// For each count of bytes, the mask that keeps so many.
const LOW_BYTES: [u128; HEAD_BYTES] = {
    let (mut masks, mut count) = ([0; HEAD_BYTES], 0);
    while count < HEAD_BYTES {
        masks[count] = (1 << (8 * count)) - 1;
        count += 1;
    }
    masks
};

fn halves(bits: u128) -> Head {
    [bits as u64, (bits >> 64) as u64]
}

#[inline(never)]
fn head_of(bytes: &[u8]) -> Head {
    let (mut head, length) = ([0; HEAD_BYTES], bytes.len().min(HEAD_BYTES));
    head[..length].copy_from_slice(&bytes[..length]);
    halves(u128::from_le_bytes(head))
}

#[inline(never)]
fn hash_long(bytes: &[u8]) -> u64 {
    FxBuildHasher.hash_one(bytes)
}

/// Whether a word starts as each predefined macro does, with `GL` or `__`.
pub(super) fn may_be_predefined(word: &[u8]) -> bool {
    matches!(word, [b'G', b'L', ..] | [b'_', b'_', ..])
}

/// The words and numbers of one shader. This is a hash table of its own, because finding a word in a
/// general one took a sixth of the front end's time.
pub(crate) struct Names<'a> {
    /// Indices into `entries`, by hash, with linear probing. Its length is a power of two, and it is at
    /// most half full.
    slots: &'a mut [u32],
    entries: ArenaVec<'a, Entry<'a>>,
    /// It decides which words are keywords, and how a number is held.
    pub(super) dialect: Dialect,
    /// No limit forbids a text of this length.
    safe_length: usize,
    /// The text that is being read if it is all UTF-8, which spares checking each word; else empty.
    pub(super) utf8: &'a str,
}

/// An empty slot. It is past the end of `entries`, so the bounds check there also detects it.
const FREE: u32 = u32::MAX;

impl<'a> Names<'a> {
    pub(super) fn new(dialect: Dialect, length_limit: u32, text: &'a [u8], arena: &'a Bump) -> Names<'a> {
        // Most shaders never grow the table.
        let capacity = (text.len() / 12).min(896);
        Names {
            slots: arena.alloc_slice_fill_copy((2 * capacity).next_power_of_two().max(64), FREE),
            entries: ArenaVec::with_capacity_in(capacity, arena),
            dialect,
            safe_length: LONGEST_NAME.min(length_limit as usize),
            utf8: str::from_utf8(text).unwrap_or_default(),
        }
    }

    /// The high bits of a hash choose it.
    #[inline(always)]
    fn first_slot(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    /// The name of a text and its entry, or else the slot to give it.
    #[inline(always)]
    pub(super) fn find(&self, key: Key) -> Result<(Name, &Entry<'a>), usize> {
        let mut slot = self.first_slot(key.hash());
        loop {
            let index = self.slots[slot];
            let entry = self.entries.get(index as usize).ok_or(slot)?;
            if entry.head[0] == key.head[0]
                && entry.head[1] == key.head[1]
                && (key.is_short() || entry.text.as_bytes() == key.bytes)
            {
                return Ok((Name(index), entry));
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    /// What [`Names::plain`] gives for a part of a text, if that takes only a glance: it is short, has been seen before,
    /// and is in the first slot tried. Most are, and with no call to make, the lexer's loop stays in registers.
    #[inline(always)]
    pub(super) fn familiar(&self, text: &[u8], part: Range<usize>) -> Option<(Kind, Name)> {
        let head = short_head(text, part)?;
        let index = self.slots[self.first_slot(hash(head))];
        let entry = self.entries.get(index as usize)?;
        (entry.head[0] == head[0] && entry.head[1] == head[1] && !entry.is_special)
            .then_some((entry.kind, Name(index)))
    }

    /// The final kind and the name of a word or a number, unless the preprocessor must look at it.
    #[inline(always)]
    pub(super) fn plain(&mut self, key: Key<'a>, kind: Kind) -> Option<(Kind, Name)> {
        let (name, entry) = match self.find(key) {
            Ok(found) => found,
            Err(_) if key.bytes.len() > self.safe_length || may_be_predefined(key.bytes) => return None,
            Err(slot) => {
                let name = self.add(key, slot, kind)?;
                (name, self.entry(name))
            }
        };
        (!entry.is_special).then_some((entry.kind, name))
    }

    /// Adds a text that was not found, and that the lexer gave this kind. `None` if it is not UTF-8.
    #[inline(always)]
    pub(super) fn add(&mut self, Key { bytes, head }: Key<'a>, slot: usize, kind: Kind) -> Option<Name> {
        // A token from the source needs no check if the whole source is UTF-8. One that a macro made does.
        let start = bytes.as_ptr().addr().wrapping_sub(self.utf8.as_ptr().addr());
        let text = self.utf8.get(start..start.wrapping_add(bytes.len()));
        let text = text.or_else(|| str::from_utf8(bytes).ok())?;
        let (kind, value) = match kind {
            Kind::Word => (keywords::classify(text, self.dialect.version), Bits::from(text == "true")),
            Kind::Number => numbers::literal(text, self.dialect).unwrap_or((Kind::Number, Bits::ZERO)),
            other => (other, Bits::ZERO),
        };
        let name = Name(self.entries.len() as u32);
        self.slots[slot] = name.0;
        let is_special = matches!(kind, Kind::SuffixedFloat | Kind::Reserved);
        self.entries.push(Entry { text, kind, value, is_special, head });
        if self.entries.len() * 2 > self.slots.len() {
            self.grow();
        }
        Some(name)
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        self.slots = self.entries.bump().alloc_slice_fill_copy(self.slots.len() * 4, FREE);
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

    /// Whether a name has `__` in it.
    #[inline]
    pub fn has_double_underscore(&self, name: Name) -> bool {
        let Entry { text, head: [low, high], .. } = *self.entry(name);
        if text.len() > HEAD_BYTES {
            return text.as_bytes().windows(2).any(|pair| pair == b"__");
        }
        // Each name that is declared comes here, so this tests eight pairs at once. A pair gives a zero byte.
        const ONES: u64 = u64::MAX / 0xFF;
        const UNDERSCORES: u64 = ONES * b'_' as u64;
        let has_pair = |bytes: u64, next: u64| {
            let pairs = (bytes ^ UNDERSCORES) | (next ^ UNDERSCORES);
            pairs.wrapping_sub(ONES) & !pairs & (ONES << 7) != 0
        };
        has_pair(low, low >> 8 | high << 56) | has_pair(high, high >> 8)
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

#[test]
fn a_double_underscore_is_found_wherever_it_is() {
    let arena = Bump::new();
    let mut names = Names::new(Dialect::default(), u32::MAX, b"", &arena);
    for length in 3..=2 * HEAD_BYTES {
        for at in 1..length {
            for (marks, expected) in [("_", false), ("__", at + 1 < length), ("_a_", false)] {
                let text = "a".repeat(at) + marks + &"b".repeat(length);
                let key = Key::of(arena.alloc_str(&text[..length]).as_bytes());
                let (_, name) = names.plain(key, Kind::Word).unwrap();
                assert_eq!(
                    (names.text(name), names.has_double_underscore(name)),
                    (&text[..length], expected)
                );
            }
        }
    }
}
