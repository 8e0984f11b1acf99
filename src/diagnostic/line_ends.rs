//! Counts and finds the ends of a text's lines: `\n`, `\r\n` and a lone `\r`.
//!
//! Every compile wants the line of each instruction. To count a block of bytes at a time is quicker than to list
//! the lines.

/// Bytes from one stored count to the next.
const BLOCK: usize = 32;

/// How many lines end before each block of a text. Its methods take that text.
pub(super) struct LineEnds(Vec<u32>);

/// Whether a byte is the last of its line.
fn is_end(text: &[u8], at: usize) -> bool {
    text[at] == b'\n' || text[at] == b'\r' && text.get(at + 1) != Some(&b'\n')
}

/// How many lines end in the first `length` bytes of the block at `start`.
#[inline]
fn count(text: &[u8], start: usize, length: usize) -> u32 {
    let mut padded = [0; BLOCK + 1];
    let bytes = text[start..].first_chunk::<{ BLOCK + 1 }>().unwrap_or_else(|| {
        padded[..text.len() - start].copy_from_slice(&text[start..]);
        &padded
    });
    // With no branch and a fixed length, this becomes a few vector instructions.
    let counts = |at: usize| {
        let is_end = (bytes[at] == b'\n') | (bytes[at] == b'\r') & (bytes[at + 1] != b'\n');
        u8::from(is_end & ((at as u8) < length as u8))
    };
    (0..BLOCK).map(counts).fold(0, u8::wrapping_add).into()
}

impl LineEnds {
    pub fn of(text: &[u8]) -> LineEnds {
        let mut total = 0;
        let before = |block: usize| {
            let after = total + count(text, block * BLOCK, BLOCK);
            std::mem::replace(&mut total, after)
        };
        LineEnds((0..text.len() / BLOCK + 1).map(before).collect())
    }

    /// How many lines end before an offset, which may be the text's length.
    #[inline]
    pub fn before(&self, text: &[u8], offset: usize) -> u32 {
        self.0[offset / BLOCK] + count(text, offset - offset % BLOCK, offset % BLOCK)
    }

    /// The least offset that has so many ends before it, if there are so many.
    pub fn after(&self, text: &[u8], ends: u32) -> Option<usize> {
        let Some(block) = self.0.partition_point(|&before| before < ends).checked_sub(1) else {
            return Some(0);
        };
        let last = (block * BLOCK..text.len())
            .filter(|&at| is_end(text, at))
            .nth((ends - self.0[block] - 1) as usize);
        last.map(|at| at + 1)
    }
}

#[test]
fn counts_agree_with_a_plain_scan_wherever_a_block_ends() {
    for indent in 0..=2 * BLOCK {
        let text = " ".repeat(indent) + "a\r\nb\r\rc\n\n\rd\r";
        let (text, starts) = (text.as_bytes(), [3, 5, 6, 8, 9, 10, 12].map(|start| indent + start));
        let ends = LineEnds::of(text);
        for offset in 0..=text.len() {
            assert_eq!(ends.before(text, offset) as usize, starts.partition_point(|&start| start <= offset));
        }
        let found: Vec<_> = (0..).map_while(|count| ends.after(text, count)).collect();
        assert_eq!((found[0], &found[1..]), (0, &starts[..]));
    }
}
