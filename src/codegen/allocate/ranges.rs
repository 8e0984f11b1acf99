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

/// A stretch of time during which one component of a result has to be kept.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub start: Time,
    pub end: Time,
    /// What the component holds: itself, or for a gather the scalar that it is a copy of.
    value: Scalar,
    pub component: u8,
    /// The index of the same node's next range, or [`NO_RANGE`].
    next: u32,
}

const NO_RANGE: u32 = u32::MAX;

impl Range {
    /// Whether the two cannot be in one component. A copy can be in the same one as its original.
    pub fn clashes_with(&self, other: &Range) -> bool {
        self.start < other.end && other.start < self.end && self.value != other.value
    }
}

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
                ranges: ArenaVec::with_capacity_in(graph.order.len() * 4, arena),
                firsts: arena.alloc_slice_fill_copy(nodes, NO_RANGE),
            },
            turns: turns(graph, arena),
            states: arena.alloc_slice_fill_default(nodes),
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

/// What the sweep knows of one scalar.
#[derive(Clone, Copy, Default)]
struct State {
    /// The end of the range that the sweep is in. The sweep meets that first, and finds the start later.
    /// [`Time::START`] if the sweep is in none.
    end: Time,
    /// How many branches it may have had a gap in.
    gaps: u8,
}

impl State {
    fn is_live(self) -> bool {
        self.end != Time::START
    }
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
    /// By node and component.
    states: &'a mut [[State; 4]],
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
            _ if node.needs_register() => {
                node.mask.iter().for_each(|lane| self.start_range(id.scalar(lane), turn))
            }
            _ => {}
        }
        node.for_each_dependency(node.mask, |dependency, components| self.read(dependency, components, turn));
    }

    fn state(&mut self, scalar: Scalar) -> &mut State {
        &mut self.states[node_of(scalar)][scalar.component()]
    }

    /// Completes the range that the sweep is in: the scalar is written in this turn.
    #[inline(always)]
    fn start_range(&mut self, scalar: Scalar, turn: Turn) {
        let (id, component) = (node_of(scalar), scalar.component());
        // Even a value that nothing reads needs a component to be written to.
        let end = std::mem::replace(&mut self.state(scalar).end, Time::START).max(turn.end());
        let node = &self.graph[id];
        let value = if matches!(node.op, Op::Gather) { node.operands[0][component] } else { scalar };
        let next = std::mem::replace(&mut self.found.firsts[id], self.found.ranges.len() as u32);
        self.found.ranges.push(Range { start: turn.middle(), end, value, component: component as u8, next });
    }

    /// Notes a read in this turn. If the sweep has met no later one, a range ends here.
    fn read(&mut self, id: NodeId, components: Mask, turn: Turn) {
        let (id, components) = match self.graph[id] {
            Node { op: Op::View(_), address, .. } => (node_of(address), Mask::only(address.component())),
            _ => (id, components),
        };
        // A value from outside a loop is read again on the next trip, so it lasts to the end of the outermost such loop.
        let loops_around_node = self.loops.partition_point(|open| open.start <= self.turns[id]);
        let end = self.loops.get(loops_around_node).map_or(turn.middle(), |open| open.end.end());
        let states = &mut self.states[id];
        for component in components {
            if !states[component].is_live() {
                states[component].end = end;
                if !self.branches.is_empty() {
                    self.last_read_in_branches.push(id.scalar(component));
                }
            }
        }
    }

    /// The sweep enters a loop. The `EndLoop`'s moves write the loop's phis, so a phi that is read after the loop
    /// starts a range here.
    fn at_end_loop(&mut self, marker: NodeId, end: Turn) {
        self.loops.push(OpenLoop { start: self.turns[marker], end });
        for scalar in self.graph.phis_of_loop(marker).flat_map(NodeId::vector) {
            if self.state(scalar).is_live() {
                self.start_range(scalar, end);
            }
        }
    }

    /// The sweep leaves a second arm. A scalar that the second arm is the last to read gets a range for that arm
    /// alone. That leaves a gap in the first arm, which the sweep is about to enter.
    fn at_else(&mut self, turn: Turn) {
        let &OpenBranch { end: join, first_read } = self.branches.last().expect("markers nest");
        for scalar in self.last_read_in_branches.split_off(first_read) {
            let state = *self.state(scalar);
            if state.is_live() && state.end <= join.middle() && state.gaps < MAX_GAPS {
                self.start_range(scalar, turn);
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
                let state = self.state(scalar);
                state.end = state.end.max(turn.middle());
                state.gaps = state.gaps.saturating_add(1);
                if is_nested && state.gaps < MAX_GAPS {
                    self.last_read_in_branches.push(scalar);
                }
            }
        }
    }
}
