//! Changes which lanes share a node, to save instructions.
//!
//! - It *splits* a node whose operands are scattered, if the pieces are no more than the `MOV`s that would gather them.
//!   `vec4(a.xy, b.xy) * c` is better as two products with write masks than as two `MOV`s and one product.
//! - It *packs* narrow nodes into one. `a.x * b.x` and `a.y * b.y` are one product.
//!
//! Last, it has `repeat.rs` look at each move.

mod forecast;
mod pack;
mod repeat;

use super::ssa::{Graph, Node, NodeId, Op, Scalar, Vector};
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use forecast::{Forecast, forecast};

struct Regrouper<'g> {
    graph: &'g mut Graph,
    arena: &'g Bump,
    relocations: Relocations<'g>,
    /// By node: the phi that its result is moved to, or the root.
    phis: ArenaVec<'g, NodeId>,
    /// The nodes of the current basic block that have room for more lanes.
    narrow: ArenaVec<'g, pack::Narrow>,
    /// Room for the nodes that stay where they are when a host is moved, and for those that move with it.
    sorted: (ArenaVec<'g, NodeId>, ArenaVec<'g, NodeId>),
    round: Round,
    /// The first round has passed over some pair that the second might pack.
    has_likely_gains: bool,
    open_loops: u32,
    /// How many pairs of nodes have been tried for packing.
    tries: u32,
}

/// What a walk packs. The sure gains come first, so that a likely one does not take the lanes that they need.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    /// Nodes that read the same sources.
    Sure,
    /// Also nodes whose operands the allocator can put in the same registers.
    Likely,
}

/// Where the components of nodes that were split or packed are now.
struct Relocations<'a> {
    /// By node: its result now, if that has changed. It stops after the last such node, so usually it is empty.
    results: ArenaVec<'a, Option<&'a mut Vector>>,
}

impl Relocations<'_> {
    fn record(&mut self, node: NodeId, component: usize, now: Scalar) {
        let arena = self.results.bump();
        self.results.extend((self.results.len() as u32..=node.0).map(|_| None));
        self.results[node].get_or_insert_with(|| arena.alloc(node.vector()))[component] = now;
    }

    fn update(&self, node: &mut Node) {
        if self.results.is_empty() {
            return;
        }
        let follow = |scalar: &mut Scalar| {
            if let Some(Some(result)) = scalar.entry_in(&self.results) {
                *scalar = result[scalar.component()].modified_like(*scalar);
            }
        };
        node.operands.as_flattened_mut().iter_mut().for_each(follow);
        follow(&mut node.address);
    }
}

pub(super) fn regroup(graph: &mut Graph, arena: &Bump) {
    let mut phis = bumpalo::vec![in arena; NodeId::ROOT; graph.nodes.len()];
    for node in graph.order.iter().map(|&id| &graph[id]) {
        if let Op::Move { phi, .. } = node.op {
            node.for_each_dependency(|dependency| phis[dependency] = phi);
        }
    }
    let room = || ArenaVec::with_capacity_in(pack::MAX_DISTANCE, arena);
    let mut regrouper = Regrouper {
        relocations: Relocations { results: ArenaVec::with_capacity_in(graph.nodes.len(), arena) },
        narrow: ArenaVec::with_capacity_in(graph.order.len(), arena),
        sorted: (room(), room()),
        graph,
        arena,
        phis,
        round: Round::Sure,
        has_likely_gains: false,
        open_loops: 0,
        tries: 0,
    };
    regrouper.walk();
    if regrouper.has_likely_gains {
        regrouper.round = Round::Likely;
        regrouper.walk();
    }
    let graph = regrouper.graph;
    for index in 0..graph.order.len() {
        if graph[graph.order[index]].is_move() {
            repeat::repeat_lanes(graph, graph.order[index]);
        }
    }
}

impl Regrouper<'_> {
    fn walk(&mut self) {
        for &id in self.graph.take_order(self.arena) {
            self.visit(id);
        }
        self.relocations.results.clear();
        self.narrow.clear();
    }

    /// Puts a node, or what it turns into, in the new order.
    fn visit(&mut self, id: NodeId) {
        let node = &mut self.graph[id];
        self.relocations.update(node);
        if node.lanewise_opcode().is_some() {
            let may_split = self.round == Round::Sure && !node.is_gathered();
            return if may_split { self.split(id) } else { self.pack(id, id) };
        } else if node.is_marker() {
            self.narrow.clear();
            match node.op {
                Op::Loop => self.open_loops += 1,
                Op::EndLoop => self.open_loops -= 1,
                _ => {}
            }
        }
        self.graph.order.push(id);
    }

    /// Splits a node into pieces that each read one source for each operand, unless gathering is cheaper.
    fn split(&mut self, id: NodeId) {
        let node = &self.graph[id];
        let mask = node.mask;
        // For each lane, the lanes of its piece.
        let (mut piece_of, mut movs_to_gather) = ([mask; 4], 0);
        for (operand, _) in node.operands.iter().zip(node.lanes_read()).filter(|(_, read)| !read.is_empty()) {
            let Forecast { sharing, movs } = forecast(self.graph, operand, mask);
            mask.iter().for_each(|lane| piece_of[lane] &= sharing[lane]);
            movs_to_gather += movs;
        }
        let first_lanes = mask.filter(|lane| piece_of[lane].lowest() == lane);
        if first_lanes.len() > movs_to_gather {
            return self.graph.order.push(id);
        }
        for lanes in first_lanes.iter().map(|lane| piece_of[lane]) {
            let piece = self.graph.add(Node { mask: lanes, ..self.graph[id] });
            self.phis.push(self.phis[id]);
            lanes.iter().for_each(|lane| self.relocations.record(id, lane, piece.scalar(lane)));
            if self.graph[piece].is_gathered() { self.pack(piece, id) } else { self.graph.order.push(piece) }
        }
    }
}
