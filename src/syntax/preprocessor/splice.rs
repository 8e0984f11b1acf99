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
    loop {
        // While nothing is out of place, all up to the next backslash is copied at once.
        if read == written {
            let end = memchr::memchr(b'\\', &text[read..]).map_or(text.len(), |length| read + length);
            spliced[read..end].copy_from_slice(&text[read..end]);
            (read, written) = (end, end);
        }
        match text[read..] {
            [] => return spliced,
            [b'\\', b'\r', b'\n', ..] => read += 3,
            [b'\\', b'\r' | b'\n', ..] => read += 2,
            [byte, ..] => {
                if byte.is_ascii_whitespace() || written == 0 || spliced[written - 1].is_ascii_whitespace() {
                    written = read;
                }
                spliced[written] = byte;
                (read, written) = (read + 1, written + 1);
            }
        }
    }
}
