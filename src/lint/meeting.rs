//! Where paths come together: after a branch, a loop's body, a loop or a call.

use super::Walker;
use super::cell::{Cell, Extent, Fork, Gap};
use super::memory::{Address, Mark, Memory};
use super::number::Interval;
use rustc_hash::FxHashMap;

/// What a meeting comes after.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum After {
    /// Or a call, or a loop that makes one trip.
    Branch,
    /// A loop that can make several trips.
    Loop,
}

/// The paths that have arrived so far, each as what it has stored since the mark.
pub(super) struct Meeting {
    after: After,
    mark: Mark,
    pub fork: Fork,
    paths: u32,
    /// The pixels of a primitive need not all arrive by one path.
    is_divergent: bool,
    /// Each cell that has been stored, with how many of the paths did.
    stored: FxHashMap<Address, (Joined, u32)>,
}

/// One cell of several paths.
#[derive(Clone, Copy)]
struct Joined {
    cell: Cell,
    /// The paths bring different values.
    differs: bool,
}

impl Joined {
    fn add(&mut self, other: Cell, fork: Fork) {
        let Joined { cell, differs } = self;
        *differs |= cell.number != other.number;
        cell.number.range = cell.number.range.union(other.number.range);
        cell.varies |= other.varies;
        cell.gap = Gap::join(cell.gap, other.gap, fork);
    }
}

impl Meeting {
    pub fn open(memory: &mut Memory, after: After, fork: Fork) -> Meeting {
        Meeting {
            after,
            mark: memory.open(),
            fork,
            paths: 0,
            is_divergent: false,
            stored: FxHashMap::default(),
        }
    }

    pub fn is_reached(&self) -> bool {
        self.paths > 0
    }
}

impl Walker<'_, '_> {
    /// Brings the path that is being walked, if there is one, to a meeting.
    pub(super) fn arrive(&mut self, meeting: &mut Meeting) {
        // Otherwise each meeting around this one would still handle every cell, with no budget to stop it.
        self.is_reached &= !self.memory.is_spent();
        if !self.is_reached {
            return;
        }
        meeting.paths += 1;
        meeting.is_divergent |= self.flow.cause().is_some();
        for (address, cell) in self.memory.changes(meeting.mark) {
            let cell = cell.guarded(self.guard);
            let (joined, paths) =
                meeting.stored.entry(address).or_insert((Joined { cell, differs: false }, 0));
            if *paths > 0 {
                joined.add(cell, meeting.fork);
            }
            *paths += 1;
        }
    }

    /// Goes on from a meeting, with what holds whichever path arrived.
    pub(super) fn meet(&mut self, meeting: Meeting) {
        self.memory.close(meeting.mark);
        self.is_reached = meeting.is_reached();
        let (now, is_loop) = (self.tick(), meeting.after == After::Loop);
        for (address, (mut joined, paths)) in meeting.stored {
            if paths < meeting.paths {
                // What two separate branches each set on one side, they may well set between them.
                joined.add(self.memory.get(address).guarded(now), meeting.fork);
            }
            let Joined { mut cell, differs } = joined;
            if differs {
                cell.number = self.memory.fresh(if is_loop { Interval::ANY } else { cell.number.range });
            }
            cell.varies |= meeting.is_divergent && (differs || is_loop);
            if let Some(Gap { extent: Extent::Sometimes(since, _), .. }) = &mut cell.gap {
                *since = now;
                // A search is taken to find something, and a loop to make a trip.
                cell.gap = cell.gap.filter(|_| !is_loop);
            }
            self.memory.set(address, cell);
        }
    }
}
