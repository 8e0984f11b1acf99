//! A linear scan: takes webs in the order that they start, and fits each into the first register that has room.

use super::arrangement::Arrangement;
use super::ranges::Time;
use super::webs::{Extent, Web};
use crate::il::{File, Mask, Register};
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

/// To try every register would take quadratic time in a shader with thousands of live values. So a web is tried in
/// this many *low* registers, which are all that nearly any shader has; then in the newest; and then in this many of
/// the *high* ones. Successive webs try different high registers, so that each is soon found when it becomes free.
const TRIES: usize = 24;

/// The registers that one routine uses of one file.
pub(super) struct Scan<'a> {
    file: File,
    /// The number of the first.
    first: u32,
    /// For each component of each, the time from which it is free.
    free_from: ArenaVec<'a, [Time; 4]>,
    /// Which high register to try first, counting from the lowest of them and wrapping round.
    next_high: usize,
}

impl<'a> Scan<'a> {
    pub fn new(file: File, first: u32, arena: &'a Bump) -> Scan<'a> {
        Scan { file, first, free_from: ArenaVec::new_in(arena), next_high: 0 }
    }

    /// How many of the file's registers are taken, including those before the first.
    pub fn taken(&self) -> u32 {
        self.first + self.free_from.len() as u32
    }

    /// Gives a web a register, and each of its seats a component. `extents` is by seat.
    pub fn fit(&mut self, web: &Web, extents: &[Extent; 4]) -> (Register, Arrangement) {
        let count = self.free_from.len();
        let found =
            self.candidates().find_map(|index| Some((index, self.try_register(index, web, extents)?)));
        let (index, components) = match found {
            Some((index, components)) => {
                // Its neighbours are likely to be free too. The newest is tried each time anyway.
                if index >= TRIES && index + 1 < count {
                    self.next_high = index - TRIES;
                }
                (index, components)
            }
            None => {
                self.free_from.push([Time::START; 4]);
                self.next_high += TRIES;
                (count, Arrangement::IDENTITY)
            }
        };
        web.used.iter().for_each(|seat| self.free_from[index][components.of(seat)] = extents[seat].end);
        // A shader whose count does not fit 16 bits is refused before its code is used.
        (Register::new(self.file, (self.first + index as u32) as u16), components)
    }

    /// The indices of the registers to try.
    fn candidates(&self) -> impl Iterator<Item = usize> {
        let count = self.free_from.len();
        let (low, newest, high_count) =
            (0..count.min(TRIES), count.checked_sub(1), count.saturating_sub(TRIES));
        let high = (0..high_count.min(TRIES)).map(move |step| TRIES + (self.next_high + step) % high_count);
        low.chain(newest).chain(high)
    }

    #[inline]
    fn try_register(&self, index: usize, web: &Web, extents: &[Extent; 4]) -> Option<Arrangement> {
        let (free_from, mut accepts) = (self.free_from[index], [Mask::NONE; 4]);
        for seat in web.used {
            let free = Mask::from_fn(|component| free_from[component] <= extents[seat].start);
            accepts[seat] = free & web.positions_for(seat);
            if accepts[seat].is_empty() {
                return None;
            }
        }
        Arrangement::find(web.used, accepts)
    }
}
