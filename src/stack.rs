//! Room for tree walks that recurse, whatever stack the caller's thread has.

/// Trees this shallow, which is nearly all of them, are walked on the caller's stack.
const SHALLOW: u32 = if cfg!(debug_assertions) { 16 } else { 96 };
/// A generous bound on the frames that one level of any walk needs.
const BYTES_PER_LEVEL: usize = if cfg!(debug_assertions) { 16 << 10 } else { 3 << 10 };
const BASE_BYTES: usize = 256 << 10;

/// Runs `walk`, which recurses at most `depth` levels. Pages that it never touches cost nothing.
pub(crate) fn with_depth<T>(depth: u32, walk: impl FnOnce() -> T) -> T {
    if depth <= SHALLOW { walk() } else { stacker::grow(BASE_BYTES + depth as usize * BYTES_PER_LEVEL, walk) }
}
