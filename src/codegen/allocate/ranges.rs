//! Finds the times during which each component of each result has to be kept, in one sweep from the end backwards.
//!
//! A value is normally kept from its node to its last reader, or to the end of any loop that reads it from outside.
//! That is more than it needs: it could have a gap on each path that does not read it. Only the two kinds of gap that
//! let a phi share a register with what flows into it are found:
//!
//! - A loop's phi is free from its last read until the end of the trip. So in `sum = sum + x`, the `ADD` can write
//!   the register that it reads.
//! - A value whose last reader is in the second arm of a branch is free in the first arm, after any read there. So in
//!   `if (c) x = y;`, the new `x` can take the register of the old, which the second arm hands to the phi.
//!
//! A move on an `Else`, a `Break`, a `Continue` or a loop's way in writes its phi at a time when the phi may have no range.
//! That harms nothing. Control goes straight from there to the point where a range of the phi starts, so any value that
//! is still needed is live at that point too. It clashes with the phi there, and so is in another component.

use crate::codegen::ssa::{Graph, Node, NodeId, Op, Scalar};
use crate::il::Mask;
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

/// How many branches one scalar may have gaps in. The bound keeps deep nests linear.
const MAX_GAPS: u8 = 8;

/// A node's number in the running order. The moves and phis of an edge all share the turn of its marker.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Turn(u32);

/// An instant. A node reads in the first half of its turn and writes in the second, so that its result can take the
/// component of a value that it is the last to read.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Time(u32);

impl Time {
    /// No range ends at this time.
    pub const START: Time = Time(0);
    pub const NEVER: Time = Time(u32::MAX);
}

impl Turn {
    /// After its reads, and before its writes.
    fn middle(self) -> Time {
        Time(2 * self.0 + 1)
    }

    fn end(self) -> Time {
        Time(2 * self.0 + 2)
    }
}

/// The time during which some components of one result have to be kept. They all start together.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub start: Time,
    /// By component.
    pub ends: [Time; 4],
    pub components: Mask,
    /// The index of the same node's next range, or [`NO_RANGE`].
    next: u32,
}

const NO_RANGE: u32 = u32::MAX;

/// A linked list of ranges for each node.
pub(super) struct Ranges<'a> {
    ranges: ArenaVec<'a, Range>,
    /// By node: the index of its first range, or [`NO_RANGE`].
    firsts: &'a mut [u32],
}

impl<'a> Ranges<'a> {
    pub fn find(graph: &Graph, arena: &'a Bump) -> Ranges<'a> {
        let nodes = graph.nodes.len();
        let mut sweep = Sweep {
            graph,
            found: Ranges {
                ranges: ArenaVec::with_capacity_in(graph.order.len(), arena),
                firsts: arena.alloc_slice_fill_copy(nodes, NO_RANGE),
            },
            turns: turns(graph, arena),
            ends: arena.alloc_slice_fill_copy(nodes, [Time::START; 4]),
            gaps: arena.alloc_slice_fill_copy(nodes, [0; 4]),
            loops: Vec::new(),
            branches: Vec::new(),
            last_read_in_branches: Vec::new(),
        };
        graph.order.iter().rev().for_each(|&id| sweep.visit(id));
        sweep.found
    }

    #[inline]
    pub fn of(&self, id: NodeId) -> impl Iterator<Item = &Range> {
        let at = |index: u32| self.ranges.get(index as usize);
        std::iter::successors(at(self.firsts[id]), move |range| at(range.next))
    }

    /// A node's range, if it has exactly one.
    #[inline]
    pub fn only(&self, id: NodeId) -> Option<&Range> {
        self.ranges.get(self.firsts[id] as usize).filter(|range| range.next == NO_RANGE)
    }
}

/// By node.
fn turns<'a>(graph: &Graph, arena: &'a Bump) -> &'a [Turn] {
    let turns = arena.alloc_slice_fill_copy(graph.nodes.len(), Turn(0));
    let (mut previous, mut next) = (Turn(0), Turn(0));
    for &id in &graph.order {
        turns[id] = match graph[id].op {
            // Moves come just before their marker, and phis just after.
            Op::Move { .. } => next,
            Op::Phi | Op::Output(_) => previous,
            _ => {
                (previous, next) = (next, Turn(next.0 + 1));
                previous
            }
        };
    }
    turns
}

struct OpenLoop {
    start: Turn,
    end: Turn,
}

struct OpenBranch {
    end: Turn,
    /// Where its part of [`Sweep::last_read_in_branches`] starts.
    first_read: usize,
}

struct Sweep<'g, 'a> {
    graph: &'g Graph,
    found: Ranges<'a>,
    /// By node.
    turns: &'a [Turn],
    /// By node and component: the end of the range that the sweep is in, or [`Time::START`] if it is in none. The sweep
    /// meets a range's end first, and finds its start later.
    ends: &'a mut [[Time; 4]],
    /// By node and component: how many branches it may have had a gap in.
    gaps: &'a mut [[u8; 4]],
    /// The loops and the branches that the sweep is in, the outermost first.
    loops: Vec<OpenLoop>,
    branches: Vec<OpenBranch>,
    /// The scalars whose ranges end inside those branches, and which so may get gaps.
    last_read_in_branches: Vec<Scalar>,
}

/// The sweep deals only in scalars that are components of nodes.
fn node_of(scalar: Scalar) -> NodeId {
    NodeId(scalar.index())
}

impl Sweep<'_, '_> {
    fn visit(&mut self, id: NodeId) {
        let (node, turn) = (&self.graph[id], self.turns[id]);
        match node.op {
            // Its address is read by those that read it.
            Op::View(_) => return,
            Op::EndIf => {
                self.branches.push(OpenBranch { end: turn, first_read: self.last_read_in_branches.len() })
            }
            Op::Else => self.at_else(turn),
            Op::If(_) => self.at_if(turn),
            Op::EndLoop => self.at_end_loop(node.parent, turn),
            Op::Loop => _ = self.loops.pop(),
            _ if node.needs_register() => self.start_range(id, node.mask, turn),
            _ => {}
        }
        let is_plain = self.loops.is_empty() && self.branches.is_empty();
        node.for_each_read(node.mask, |read, component| {
            // Most values have a later reader, or are read outside any loop or branch.
            if self.ends[read][component] != Time::START {
            } else if is_plain && !matches!(self.graph[read].op, Op::View(_)) {
                self.ends[read][component] = turn.middle();
            } else {
                self.read(read.scalar(component), turn);
            }
        });
    }

    fn end(&mut self, scalar: Scalar) -> &mut Time {
        &mut self.ends[node_of(scalar)][scalar.component()]
    }

    fn gaps(&mut self, scalar: Scalar) -> &mut u8 {
        &mut self.gaps[node_of(scalar)][scalar.component()]
    }

    /// Completes the ranges that the sweep is in: these components are written in this turn.
    #[inline(always)]
    fn start_range(&mut self, id: NodeId, components: Mask, turn: Turn) {
        let open = self.ends[id];
        self.ends[id] = [0, 1, 2, 3].map(|it| if components.contains(it) { Time::START } else { open[it] });
        // Even a value that nothing reads needs a component to be written to.
        let ends = open.map(|end| end.max(turn.end()));
        let next = std::mem::replace(&mut self.found.firsts[id], self.found.ranges.len() as u32);
        self.found.ranges.push(Range { start: turn.middle(), ends, components, next });
    }

    /// Notes a read in this turn. If the sweep has met no later one, a range ends here.
    #[inline(never)]
    fn read(&mut self, scalar: Scalar, turn: Turn) {
        let scalar = match self.graph[node_of(scalar)] {
            Node { op: Op::View(_), address, .. } => address,
            _ => scalar,
        };
        if *self.end(scalar) != Time::START {
            return;
        }
        // A value from outside a loop is read again on the next trip, so it lasts to the end of the outermost such loop.
        let loops_around_node = self.loops.partition_point(|open| open.start <= self.turns[node_of(scalar)]);
        *self.end(scalar) = self.loops.get(loops_around_node).map_or(turn.middle(), |open| open.end.end());
        if !self.branches.is_empty() {
            self.last_read_in_branches.push(scalar);
        }
    }

    /// The sweep enters a loop. The `EndLoop`'s moves write the loop's phis, so a phi that is read after the loop
    /// starts a range here.
    fn at_end_loop(&mut self, marker: NodeId, end: Turn) {
        self.loops.push(OpenLoop { start: self.turns[marker], end });
        for phi in self.graph.phis_of_loop(marker) {
            let live = Mask::from_fn(|component| self.ends[phi][component] != Time::START);
            if !live.is_empty() {
                self.start_range(phi, live, end);
            }
        }
    }

    /// The sweep leaves a second arm. A scalar that the second arm is the last to read gets a range for that arm
    /// alone. That leaves a gap in the first arm, which the sweep is about to enter.
    fn at_else(&mut self, turn: Turn) {
        let &OpenBranch { end: join, first_read } = self.branches.last().expect("markers nest");
        for scalar in self.last_read_in_branches.split_off(first_read) {
            let end = *self.end(scalar);
            if end != Time::START && end <= join.middle() && *self.gaps(scalar) < MAX_GAPS {
                self.start_range(node_of(scalar), Mask::only(scalar.component()), turn);
                self.last_read_in_branches.push(scalar);
            }
        }
    }

    /// The sweep leaves a branch. A scalar from before the branch that either arm reads has to last at least until here.
    fn at_if(&mut self, turn: Turn) {
        let OpenBranch { first_read, .. } = self.branches.pop().expect("markers nest");
        let is_nested = !self.branches.is_empty();
        for scalar in self.last_read_in_branches.split_off(first_read) {
            if self.turns[node_of(scalar)] < turn {
                *self.end(scalar) = turn.middle().max(*self.end(scalar));
                *self.gaps(scalar) = self.gaps(scalar).saturating_add(1);
                if is_nested && *self.gaps(scalar) < MAX_GAPS {
                    self.last_read_in_branches.push(scalar);
                }
            }
        }
    }
}
