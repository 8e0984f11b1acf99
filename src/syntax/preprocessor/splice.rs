//! Lines that are continued with a backslash.

use bumpalo::Bump;

/// Joins each line that ends in a backslash to the next. The bytes taken out come back as spaces at
/// the next gap between tokens, so that everything after it keeps its offset.
pub(super) fn splice_lines<'a>(text: &'a [u8], arena: &'a Bump) -> &'a [u8] {
    if memchr::memchr(b'\\', text).is_none() {
        return text;
    }
    let spliced = arena.alloc_slice_fill_copy(text.len(), b' ');
    let (mut read, mut written) = (0, 0);
    while read < text.len() {
        match text[read..] {
            [b'\\', b'\r', b'\n', ..] => read += 3,
            [b'\\', b'\r' | b'\n', ..] => read += 2,
            _ => {
                let byte = text[read];
                if byte.is_ascii_whitespace() || written == 0 || spliced[written - 1].is_ascii_whitespace() {
                    written = read;
                }
                spliced[written] = byte;
                (read, written) = (read + 1, written + 1);
            }
        }
    }
    spliced
}
