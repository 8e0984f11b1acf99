//! The hash table that finds a lane of arithmetic by the work that it does.
//!
//! It holds only results, since a result's node says what its work was. That takes a third of the time of a general table.

use crate::codegen::ssa::{Graph, NodeId, Op, Scalar, across};
use crate::il::{Opcode, Property};

/// Enough for most shaders, which then never have to grow the table.
const FIRST_SLOTS: usize = 256;
/// An empty slot. No node's result is a constant.
const FREE: Scalar = Scalar::ZERO;

/// What one lane of a node computes.
#[derive(Clone, Copy)]
pub(super) struct LaneWork {
    pub opcode: Opcode,
    pub saturate: bool,
    pub operands: [Scalar; 3],
}

impl LaneWork {
    fn of(result: Scalar, graph: &Graph) -> LaneWork {
        let node = &graph[NodeId(result.index())];
        let Op::Alu(opcode) = node.op else { unreachable!("the table holds only arithmetic") };
        LaneWork { opcode, saturate: node.saturate, operands: across(&node.operands, result.component()) }
    }

    #[inline(always)]
    fn is_same_as(self, other: LaneWork) -> bool {
        let ([a, b, c], [x, y, z]) = (self.operands, other.operands);
        (self.opcode, self.saturate, c) == (other.opcode, other.saturate, z)
            && ((a, b) == (x, y) || (a, b) == (y, x) && self.opcode.has(Property::Commutes))
    }

    /// It does not depend on the order of the first two operands.
    #[inline(always)]
    fn hash(self) -> usize {
        // Multiplying by a large odd number spreads every bit into the high ones.
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let [a, b, c] = self.operands.map(|scalar| u64::from(scalar.word()));
        (((a * b) ^ (c << 8 | self.opcode as u64)).wrapping_mul(ODD) >> 44) as usize
    }
}

#[derive(Default)]
pub(super) struct LaneTable {
    /// By hash, with linear probing. Its length is zero or a power of two, and it is at most half full.
    slots: Vec<Scalar>,
    /// At least as many as are taken.
    taken: usize,
}

impl LaneTable {
    /// The slot that has the result of some work, or else the one that should.
    #[inline(always)]
    fn slot(&self, work: LaneWork, graph: &Graph) -> usize {
        let mut slot = work.hash();
        loop {
            slot &= self.slots.len().wrapping_sub(1);
            match self.slots.get(slot) {
                Some(&result) if result != FREE && !LaneWork::of(result, graph).is_same_as(work) => slot += 1,
                _ => return slot,
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, work: LaneWork, graph: &Graph) -> Option<Scalar> {
        self.slots.get(self.slot(work, graph)).copied().filter(|&result| result != FREE)
    }

    /// Where the result of some work is kept. If there is none yet, this is no node's. There must be room for it.
    #[inline(always)]
    pub fn entry(&mut self, work: LaneWork, graph: &Graph) -> &mut Scalar {
        let slot = self.slot(work, graph);
        &mut self.slots[slot]
    }

    /// Readies the table for `count` more results. If it has more than `most`, it forgets them.
    #[inline]
    pub fn make_room(&mut self, count: usize, most: usize, graph: &Graph) {
        if self.taken > most {
            self.slots.fill(FREE);
            self.taken = 0;
        }
        self.taken += count;
        if 2 * self.taken > self.slots.len() {
            self.grow(graph);
        }
    }

    #[cold]
    fn grow(&mut self, graph: &Graph) {
        let larger = vec![FREE; FIRST_SLOTS.max(8 * self.slots.len())];
        for result in std::mem::replace(&mut self.slots, larger).into_iter().filter(|&result| result != FREE)
        {
            *self.entry(LaneWork::of(result, graph), graph) = result;
        }
    }
}
