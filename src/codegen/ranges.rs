//! When each lane needs its component of a register, in one backward sweep.
//!
//! A node at place `p` reads at `2p` and writes at `2p + 1`. An edge's moves and phis have the
//! place of its marker. There are gaps only where they let a phi share a register with what flows
//! into it: a loop's phi is free from its last read to the end of the loop, and a value that
//! dies in the second arm of a branch is free after its last read in the first.

use super::ssa::{Graph, Lane, Node, NodeId, Op};
use crate::il::lanes;

/// Branches that one lane may have gaps in. The bound keeps deep nests linear.
const GAPS: u8 = 8;
pub(super) const NONE: u32 = u32::MAX;

/// From `start` up to `end`, a component holds a value.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub start: u32,
    pub end: u32,
    /// Ranges of the same value may overlap in one component.
    pub value: Lane,
    pub component: u8,
    /// The node's next range.
    pub next: u32,
}

pub(super) struct Ranges {
    pub ranges: Vec<Range>,
    /// Each node's first range.
    pub heads: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct State {
    /// Where the range that the sweep is in ends, or 0 outside one.
    end: u32,
    gaps: u8,
}

struct Sweep<'g> {
    graph: &'g Graph,
    found: Ranges,
    places: Vec<u32>,
    states: Vec<[State; 4]>,
    /// The places of the two ends of each loop that the sweep is in.
    loops: Vec<(u32, u32)>,
    /// Lanes whose last read is inside the open branches.
    dying: Vec<Lane>,
    /// For each open branch, the place of its end and where its part of `dying` starts.
    branches: Vec<(u32, usize)>,
}

pub(super) fn find(graph: &Graph) -> Ranges {
    let mut places = vec![0; graph.nodes.len()];
    let (mut next, mut last) = (0, 0);
    for &id in &graph.order {
        places[id.index()] = match graph[id].op {
            Op::Move { .. } => next,
            Op::Phi | Op::Output(_) => last,
            _ => {
                (last, next) = (next, next + 1);
                last
            }
        };
    }
    let found =
        Ranges { ranges: Vec::with_capacity(graph.order.len() * 4), heads: vec![NONE; graph.nodes.len()] };
    let states = vec![[State::default(); 4]; graph.nodes.len()];
    let mut sweep =
        Sweep { graph, found, places, states, loops: Vec::new(), dying: Vec::new(), branches: Vec::new() };
    graph.order.iter().rev().for_each(|&id| sweep.visit(id));
    sweep.found
}

impl Sweep<'_> {
    fn state(&mut self, lane: Lane) -> &mut State {
        &mut self.states[lane.index() as usize][lane.component()]
    }

    #[inline(always)]
    fn close(&mut self, lane: Lane, start: u32) {
        let (id, end) = (NodeId(lane.index()), std::mem::take(&mut self.state(lane).end));
        let value = if matches!(self.graph[id].op, Op::Gather) {
            self.graph[id].operands[0][lane.component()]
        } else {
            lane
        };
        let next = std::mem::replace(&mut self.found.heads[id.index()], self.found.ranges.len() as u32);
        self.found.ranges.push(Range {
            start,
            end: end.max(start + 1),
            value,
            component: lane.component() as u8,
            next,
        });
    }

    fn read(&mut self, id: NodeId, mask: u8, place: u32) {
        let (id, mask) = match self.graph[id] {
            Node { op: Op::View(_), address, .. } => (NodeId(address.index()), 1 << address.component()),
            _ => (id, mask),
        };
        // A value from outside a loop is read again on the next trip.
        let outside = self.loops.partition_point(|&(start, _)| start <= self.places[id.index()]);
        let end = self.loops.get(outside).map_or(2 * place + 1, |&(_, end)| 2 * end + 2);
        let states = &mut self.states[id.index()];
        for lane in lanes(mask) {
            if states[lane].end == 0 {
                states[lane].end = end;
                if !self.branches.is_empty() {
                    self.dying.push(id.lane(lane));
                }
            }
        }
    }

    fn visit(&mut self, id: NodeId) {
        let (node, place) = (&self.graph[id], self.places[id.index()]);
        match node.op {
            Op::View(_) => return,
            Op::EndIf => self.branches.push((place, self.dying.len())),
            Op::Else => self.open_gaps(place),
            Op::If(_) => self.close_gaps(place),
            Op::EndLoop => self.loops.push((self.places[node.parent.index()], place)),
            Op::Loop => _ = self.loops.pop(),
            _ if node.has_value() => {
                lanes(node.mask).for_each(|lane| self.close(id.lane(lane), 2 * place + 1))
            }
            _ => {}
        }
        if matches!(node.op, Op::EndLoop) {
            // The loop's phis, which were made straight after its marker, are written anew here.
            let phis = (node.parent.0 + 1..)
                .map(NodeId)
                .take_while(|&id| matches!(self.graph[id].op, Op::Phi | Op::Move { .. }));
            for lane in phis.flat_map(|phi| phi.lanes()) {
                if self.state(lane).end != 0 {
                    self.close(lane, 2 * place + 1);
                }
            }
        }
        node.for_each_input(node.mask, |input, mask| self.read(input, mask, place));
    }

    /// At an `Else`, frees the lanes that nothing reads after the second arm.
    fn open_gaps(&mut self, place: u32) {
        let Some(&(join, first)) = self.branches.last() else { return };
        for lane in self.dying.split_off(first) {
            let state = self.state(lane);
            if (1..=2 * join + 1).contains(&state.end) && state.gaps < GAPS {
                self.close(lane, 2 * place + 1);
                self.dying.push(lane);
            }
        }
    }

    /// At an `If`, takes up again the lanes from before it that either arm reads.
    fn close_gaps(&mut self, place: u32) {
        let Some((_, first)) = self.branches.pop() else { return };
        for lane in self.dying.split_off(first) {
            if self.places[lane.index() as usize] < place {
                let state = &mut self.states[lane.index() as usize][lane.component()];
                state.end = state.end.max(2 * place + 1);
                state.gaps = state.gaps.saturating_add(1);
                if state.gaps < GAPS && !self.branches.is_empty() {
                    self.dying.push(lane);
                }
            }
        }
    }
}
