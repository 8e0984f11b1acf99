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
        Scan { file, first, free_from: ArenaVec::with_capacity_in(8, arena), next_high: 0 }
    }

    /// How many of the file's registers are taken, including those before the first.
    pub fn taken(&self) -> u32 {
        self.first + self.free_from.len() as u32
    }

    /// Gives a web a register, and each of its seats a component. `extents` is by seat.
    pub fn fit(&mut self, web: &Web, extents: &[Extent; 4]) -> (Register, Arrangement) {
        let count = self.free_from.len();
        let latest_start = web.used.iter().map(|seat| extents[seat].start).fold(Time::START, Time::max);
        let try_register =
            |index: usize| Some((index, self.try_register(index, web, extents, latest_start)?));
        let found = (0..count.min(TRIES))
            .find_map(try_register)
            .or_else(|| self.later_candidates()?.find_map(try_register));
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

    /// The indices of the registers to try after the low ones, if there are any others.
    fn later_candidates(&self) -> Option<impl Iterator<Item = usize>> {
        let count = self.free_from.len();
        let high_count = count.checked_sub(TRIES).filter(|&high_count| high_count > 0)?;
        let high = (0..high_count.min(TRIES)).map(move |step| TRIES + (self.next_high + step) % high_count);
        Some([count - 1].into_iter().chain(high))
    }

    #[inline(always)]
    fn try_register(
        &self,
        index: usize,
        web: &Web,
        extents: &[Extent; 4],
        latest_start: Time,
    ) -> Option<Arrangement> {
        let free_from = self.free_from[index];
        let free_at = |time: Time| Mask::from_fn(|component| free_from[component] <= time);
        // This only saves time: most registers are too full even when the last seat is first needed.
        if free_at(latest_start).len() < web.used.len() {
            None
        } else if web.used.iter().all(|seat| free_from[seat] <= extents[seat].start) {
            Some(Arrangement::IDENTITY)
        } else if web.is_pinned {
            None
        } else {
            Arrangement::find(web.used, extents.map(|extent| free_at(extent.start)))
        }
    }
}
