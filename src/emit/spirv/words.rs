//! SPIR-V's binary form (section 2.3 of its specification): instructions as words, in sections.

use spirv::{MAGIC_NUMBER, Op};

/// An instruction's length shares a word with its opcode, so this is the most that it can be.
pub(super) const MAX_WORDS: usize = 0xFFFF;

/// Bytes kept of a name, which is ASCII, so that its instruction is never too long.
const MAX_NAME: usize = 1024;

const VERSION_1_0: u32 = 0x0001_0000;

/// The header's word for the tool that wrote a module. This is the number of rspirv, the project that the
/// `spirv` crate is part of. It stays so that a shader's module keeps its bytes from release to release.
const GENERATOR: u32 = 15 << 16;

/// The operands that spell a string: its bytes and a NUL, padded to whole words.
pub(super) fn string(text: &str) -> Vec<u32> {
    let (whole, rest) = text.as_bytes()[..text.len().min(MAX_NAME)].as_chunks();
    let mut last = [0; 4];
    last[..rest.len()].copy_from_slice(rest);
    whole.iter().copied().chain([last]).map(u32::from_le_bytes).collect()
}

/// A run of instructions.
pub(super) struct Section(Vec<u32>);

impl Default for Section {
    /// It has room for that of a small shader.
    fn default() -> Section {
        Section(Vec::with_capacity(250))
    }
}

impl Section {
    /// Appends an instruction. Its result's type and id, if it has them, are the first of its operands.
    #[inline]
    pub fn push(&mut self, op: Op, operands: &[&[u32]]) {
        let length = 1 + operands.iter().map(|part| part.len()).sum::<usize>();
        assert!(length <= MAX_WORDS, "{op:?} has too many operands");
        self.0.push((length as u32) << 16 | op as u32);
        operands.iter().for_each(|part| self.0.extend_from_slice(part));
    }

    /// Moves the instructions of `other` to the end of this one.
    pub fn append(&mut self, other: &mut Section) {
        self.0.append(&mut other.0);
    }
}

/// A whole module, whose ids are all below `bound`.
pub(super) fn module(bound: u32, sections: &[Section]) -> Vec<u32> {
    let header = [MAGIC_NUMBER, VERSION_1_0, GENERATOR, bound, 0];
    let parts: Vec<&[u32]> = [&header[..]].into_iter().chain(sections.iter().map(|it| &it.0[..])).collect();
    parts.concat()
}
