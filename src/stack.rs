//! Room for tree walks that recurse, whatever stack the caller's thread has.

/// Trees this shallow, which is nearly all of them, are walked on the caller's stack.
pub(crate) const SHALLOW: u32 = if cfg!(debug_assertions) { 16 } else { 96 };
/// A generous bound on the frames that one level of any walk needs.
const BYTES_PER_LEVEL: usize = if cfg!(debug_assertions) { 16 << 10 } else { 3 << 10 };
const BASE_BYTES: usize = 256 << 10;

/// Runs `walk`, which recurses at most `depth` levels, on a stack of its own if that is deep. Such a stack
/// may be generous, because pages that are never touched cost nothing.
pub(crate) fn with_depth<T>(depth: u32, walk: impl FnOnce() -> T) -> T {
    if depth <= SHALLOW { walk() } else { stacker::grow(BASE_BYTES + depth as usize * BYTES_PER_LEVEL, walk) }
}

/// Tells a walk that cannot know its depth beforehand when it has used up its room.
#[derive(Clone, Copy)]
pub(crate) struct Gauge {
    /// The lowest [`height`] that the walk may reach.
    floor: usize,
}

/// About where the top of the stack is: the address of a local. It falls as the stack grows.
#[inline(always)]
fn height() -> usize {
    let local = std::mem::MaybeUninit::<u8>::uninit();
    local.as_ptr().addr()
}

impl Gauge {
    #[inline(always)]
    pub fn is_low(self) -> bool {
        height() < self.floor
    }
}

/// Runs `walk` with room for `depth` levels, and a gauge of that room.
pub(crate) fn gauged<T>(depth: u32, walk: impl FnOnce(Gauge) -> T) -> T {
    let room = depth.max(SHALLOW) as usize * BYTES_PER_LEVEL;
    with_depth(depth, || walk(Gauge { floor: height().saturating_sub(room) }))
}
