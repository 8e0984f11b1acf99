//! Ways to reorder the four parts of a vector.

use crate::il::Mask;

/// Says where each of four things goes: the components of a result to a web's seats, or either to those of a register.
/// The things that are in use go to different positions, and where the others go means nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Arrangement([u8; 4]);

impl Arrangement {
    /// Each thing stays where it is.
    pub const IDENTITY: Arrangement = Arrangement([0, 1, 2, 3]);

    /// Finds a position of its own for each of the `used` things, among those that it `accepts`.
    ///
    /// Things stay where they are if they can, which keeps swizzles out of the IL. The search is greedy, so it can
    /// miss an answer; that costs a `MOV` or a register, and is never wrong.
    pub fn find(used: Mask, accepts: [Mask; 4]) -> Option<Arrangement> {
        if Mask::from_fn(|thing| accepts[thing].contains(thing)).covers(used) {
            return Some(Arrangement::IDENTITY);
        }
        let (mut found, mut taken, mut left) = (Arrangement::IDENTITY, Mask::NONE, used);
        while !left.is_empty() {
            // The thing with the fewest choices chooses first.
            let choices = |thing: usize| (accepts[thing] - taken).len();
            let thing = if left.has_several() {
                left.iter().min_by_key(|&thing| choices(thing))?
            } else {
                left.lowest()
            };
            let free = accepts[thing] - taken;
            let position = if free.contains(thing) { thing } else { free.iter().next()? };
            found.0[thing] = position as u8;
            taken |= Mask::only(position);
            left -= Mask::only(thing);
        }
        Some(found)
    }

    /// Where one thing goes.
    #[inline(always)]
    pub fn of(self, thing: usize) -> usize {
        // The remainder changes nothing, but spares each caller a bounds check.
        usize::from(self.0[thing] % 4)
    }

    /// Where some things go.
    #[inline]
    pub fn of_all(self, things: Mask) -> Mask {
        if self == Arrangement::IDENTITY {
            things
        } else {
            things.iter().map(|thing| self.of(thing)).collect()
        }
    }

    /// This arrangement, followed by another.
    #[inline]
    pub fn then(self, next: Arrangement) -> Arrangement {
        if next == Arrangement::IDENTITY {
            self
        } else {
            Arrangement([0, 1, 2, 3].map(|thing| next.0[self.of(thing)]))
        }
    }
}
