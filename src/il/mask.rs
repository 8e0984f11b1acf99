//! Sets of a vector's four lanes, or of a register's four components.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Sub, SubAssign};

/// Some of x, y, z and w, which are numbered 0 to 3. Iterating gives their numbers in that order.
///
/// The public API spells the same thing as a `u8` with x in bit 0: see [`Mask::from_bits`] and [`Mask::bits`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Mask(u8);

impl Mask {
    pub const NONE: Mask = Mask(0);
    pub const X: Mask = Mask::only(0);
    pub const W: Mask = Mask::only(3);
    pub const ALL: Mask = Mask::first(4);

    /// Bits above the fourth are dropped.
    #[inline]
    pub const fn from_bits(bits: u8) -> Mask {
        Mask(bits & 0b1111)
    }

    #[inline]
    pub const fn bits(self) -> u8 {
        self.0
    }

    #[inline]
    pub const fn only(lane: usize) -> Mask {
        Mask(1 << lane)
    }

    /// That lane or none, without a branch.
    #[inline]
    pub const fn only_if(holds: bool, lane: usize) -> Mask {
        Mask((holds as u8) << lane)
    }

    /// The lanes of a vector of this width.
    #[inline]
    pub const fn first(width: usize) -> Mask {
        Mask((1 << width) - 1)
    }

    /// The lanes for which something holds. All four are asked, which needs no branch.
    #[inline(always)]
    pub fn from_fn(holds: impl Fn(usize) -> bool) -> Mask {
        let bit = |lane: usize| u8::from(holds(lane)) << lane;
        Mask(bit(0) | bit(1) | bit(2) | bit(3))
    }

    /// Those of its lanes for which something holds. No other lane is asked.
    #[inline(always)]
    pub fn filter(self, mut holds: impl FnMut(usize) -> bool) -> Mask {
        Mask(self.iter().fold(0, |bits, lane| bits | u8::from(holds(lane)) << lane))
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has more than one lane.
    #[inline]
    pub const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline]
    pub const fn len(self) -> usize {
        // A digit for each mask. Baseline x86-64 has no instruction that counts bits.
        (0x4332_3221_3221_2110_u64 >> (4 * (self.0 & 0b1111)) & 0xF) as usize
    }

    #[inline]
    pub const fn contains(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }

    /// Whether it has every lane that `other` has.
    #[inline]
    pub const fn covers(self, other: Mask) -> bool {
        self.0 & other.0 == other.0
    }

    /// Its first lane, or x if it has none.
    #[inline]
    pub const fn lowest(self) -> usize {
        self.0.trailing_zeros() as usize & 3
    }

    #[inline]
    pub fn iter(self) -> LaneIter {
        LaneIter(self)
    }
}

/// The lanes of a [`Mask`], from x up.
#[derive(Clone)]
pub(crate) struct LaneIter(Mask);

impl Iterator for LaneIter {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let LaneIter(rest) = self;
        let lane = (!rest.is_empty()).then(|| rest.lowest());
        rest.0 &= rest.0.wrapping_sub(1);
        lane
    }
}

impl IntoIterator for Mask {
    type Item = usize;
    type IntoIter = LaneIter;

    #[inline]
    fn into_iter(self) -> LaneIter {
        self.iter()
    }
}

impl FromIterator<usize> for Mask {
    #[inline]
    fn from_iter<I: IntoIterator<Item = usize>>(lanes: I) -> Mask {
        lanes.into_iter().fold(Mask::NONE, |mask, lane| mask | Mask::only(lane))
    }
}

/// Defines an operator and its assignment.
macro_rules! operator {
    ($trait:ident $method:ident, $assign_trait:ident $assign_method:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl $trait for Mask {
            type Output = Mask;

            #[inline]
            fn $method(self, other: Mask) -> Mask {
                let ($a, $b) = (self.0, other.0);
                Mask($bits)
            }
        }

        impl $assign_trait for Mask {
            #[inline]
            fn $assign_method(&mut self, other: Mask) {
                *self = self.$method(other);
            }
        }
    };
}

operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);

impl Not for Mask {
    type Output = Mask;

    #[inline]
    fn not(self) -> Mask {
        Mask::ALL - self
    }
}

/// Its letters, as in `xzw`.
impl fmt::Display for Mask {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.iter().try_for_each(|lane| out.write_str(&"xyzw"[lane..=lane]))
    }
}

impl fmt::Debug for Mask {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Mask({self})")
    }
}

/// The lanes of a mask that is spelt as a `u8`, as those in the public API are.
#[inline]
pub(crate) fn lanes(bits: u8) -> LaneIter {
    Mask::from_bits(bits).iter()
}
