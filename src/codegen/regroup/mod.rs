//! Changes which lanes share a node, to save instructions.
//!
//! - It *splits* a node whose operands are scattered, if the pieces are no more than the `MOV`s that would gather them.
//!   `vec4(a.xy, b.xy) * c` is better as two products with write masks than as two `MOV`s and one product.
//! - It *packs* narrow nodes that read the same sources into one. `a.x * b.x` and `a.y * b.y` are one product.
//!
//! The same walk also has `repeat.rs` look at each move.

mod repeat;

use super::ssa::{Graph, Node, NodeId, Op, Operands, Scalar, Vector, all_lanes, lanes_where};
use crate::il::{Mask, Opcode, Property};

/// How many narrow nodes back to look for one to pack into.
const LOOK_BACK: usize = 12;

struct Regrouper<'g> {
    graph: &'g mut Graph,
    relocations: Relocations,
    /// By node: the phi that its result is moved to, or the root. Packing two nodes with different phis would keep
    /// one of them from computing straight into its phi's register.
    phis: Vec<NodeId>,
    /// The nodes of the current basic block that have room for more lanes.
    narrow: Vec<NodeId>,
}

/// How an operand would be read.
struct Forecast {
    /// For each lane, the lanes that would be in the same source.
    sharing: [Mask; 4],
    /// How many instructions it would take to gather them all.
    movs: usize,
}

/// Where the components of nodes that were split or packed are now.
#[derive(Default)]
struct Relocations {
    /// By node. It stops after the last node that has changed, so usually it is empty.
    results: Vec<Vector>,
}

impl Relocations {
    fn record(&mut self, node: NodeId, component: usize, now: Scalar) {
        self.results.extend((self.results.len() as u32..=node.0).map(|id| NodeId(id).vector()));
        self.results[node][component] = now;
    }

    fn update(&self, node: &mut Node) {
        if self.results.is_empty() {
            return;
        }
        let follow = |scalar: &mut Scalar| {
            if let Some(result) = scalar.node().and_then(|_| self.results.get(scalar.index() as usize)) {
                *scalar = result[scalar.component()].modified_like(*scalar);
            }
        };
        node.operands.as_flattened_mut().iter_mut().for_each(follow);
        follow(&mut node.address);
    }
}

pub(super) fn regroup(graph: &mut Graph) {
    let order = std::mem::take(&mut graph.order);
    graph.order.reserve(order.len() + 4);

    let mut phis = vec![NodeId::ROOT; graph.nodes.len()];
    for node in order.iter().map(|&id| &graph[id]) {
        if let Op::Move { phi, .. } = node.op {
            node.for_each_dependency(node.mask, |dependency, _| phis[dependency] = phi);
        }
    }
    let mut regrouper = Regrouper { graph, relocations: Relocations::default(), phis, narrow: Vec::new() };
    order.into_iter().for_each(|id| regrouper.visit(id));
}

impl Regrouper<'_> {
    /// Puts a node, or what it turns into, in the new order.
    fn visit(&mut self, id: NodeId) {
        let node = &mut self.graph[id];
        self.relocations.update(node);
        if node.lanewise_opcode().is_some() {
            return if node.is_gathered() { self.pack(id, id) } else { self.split(id) };
        } else if node.is_marker() {
            self.narrow.clear();
        } else if node.is_move() {
            repeat::repeat_lanes(self.graph, id);
        }
        self.graph.order.push(id);
    }

    /// Foresees what the passes `gather` and `allocate` would make of an operand.
    ///
    /// Take `(%1.x, %2.x, v0.y, 1)`, where each of the two nodes has one lane. They fit in one register, so the allocator
    /// would most likely have them write straight into the gather's. That makes lanes x and y one source, which needs no
    /// `MOV`. Lane z needs one, and as a `SWZ` that can make the 1 too. So there are three sources and one `MOV`.
    fn forecast(&self, operand: &Vector, mask: Mask) -> Forecast {
        let mut sharing =
            operand.map(|own| mask & lanes_where(operand, |other| own.shares_source_with(other)));
        let first_of_each = |sharing: &[Mask; 4]| mask.filter(|lane| sharing[lane].lowest() == lane);

        let computed = mask.filter(|lane| self.graph.allocated_node(operand[lane]).is_some());
        let width_of = |lane: usize| self.graph[NodeId(operand[lane].index())].mask.len();
        let width: usize = (computed & first_of_each(&sharing)).iter().map(width_of).sum();
        let nodes_fit_one_register = !computed.is_empty() && width <= 4;
        if nodes_fit_one_register {
            let together = computed.filter(|lane| operand[lane].has_modifiers_of(operand[computed.lowest()]));
            together.iter().for_each(|lane| sharing[lane] = together);
        }

        let sources = first_of_each(&sharing).len();
        let sources_to_copy = sources - usize::from(nodes_fit_one_register);
        let constants = mask & lanes_where(operand, Scalar::is_constant);
        let swz_makes_constants = sources_to_copy > 1
            && !constants.is_empty()
            && all_lanes(operand, constants, Scalar::is_zero_or_one);
        let movs = if sources == 1 { 0 } else { sources_to_copy - usize::from(swz_makes_constants) };
        Forecast { sharing, movs }
    }

    /// Splits a node into pieces that each read one source for each operand, unless gathering is cheaper.
    fn split(&mut self, id: NodeId) {
        let node = &self.graph[id];
        let mask = node.mask;
        // For each lane, the lanes of its piece.
        let (mut piece_of, mut movs_to_gather) = ([mask; 4], 0);
        for (operand, _) in node.operands.iter().zip(node.lanes_read()).filter(|(_, read)| !read.is_empty()) {
            let Forecast { sharing, movs } = self.forecast(operand, mask);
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

    /// Puts the lanes of a *guest* into the free lanes of an earlier *host*, or else keeps the guest.
    /// Later nodes know the guest's lanes as those of `original`, which it may be a piece of.
    ///
    /// The two read the same nodes, so all that the guest needs has been computed by the time that the host runs.
    fn pack(&mut self, guest_id: NodeId, original: NodeId) {
        let guest = &self.graph[guest_id];
        if guest.mask == Mask::ALL {
            return self.graph.order.push(guest_id);
        }
        for &host_id in self.narrow.iter().rev().take(LOOK_BACK) {
            let host = &self.graph[host_id];
            let could_share = host.mask.len() + guest.mask.len() <= 4
                && host.saturate == guest.saturate
                && self.phis[host_id] == self.phis[guest_id];
            if could_share && let Some((opcode, mut operands, guest_operands)) = common_form(host, guest) {
                let (mut mask, accuracy) = (host.mask, host.accuracy.max(guest.accuracy));
                for (lane, free) in guest.mask.iter().zip(!host.mask) {
                    (0..3).for_each(|operand| operands[operand][free] = guest_operands[operand][lane]);
                    self.relocations.record(original, lane, host_id.scalar(free));
                    mask |= Mask::only(free);
                }
                self.graph[host_id] = Node { op: Op::Alu(opcode), operands, mask, accuracy, ..*host };
                return;
            }
        }
        self.narrow.push(guest_id);
        self.graph.order.push(guest_id);
    }
}

/// An opcode that could do the work of two gathered nodes at once, and the operands of each for it.
fn common_form(host: &Node, guest: &Node) -> Option<(Opcode, Operands, Operands)> {
    let (host_opcode, guest_opcode) = (host.lanewise_opcode()?, guest.lanewise_opcode()?);
    let share_source = |of_host: &Vector, of_guest: &Vector| {
        of_host[host.mask.lowest()].shares_source_with(of_guest[guest.mask.lowest()])
    };
    let [a, b, c] = &guest.operands;
    let may_swap = guest_opcode.has(Property::Commutes) || guest_opcode == Opcode::Mad;
    let guest_operands = if share_source(&host.operands[0], a) {
        [*a, *b, *c]
    } else if may_swap && share_source(&host.operands[0], b) {
        [*b, *a, *c]
    } else {
        return None;
    };
    let (opcode, host_operands, guest_operands) = if host_opcode == guest_opcode {
        (host_opcode, host.operands, guest_operands)
    } else {
        (
            Opcode::Mad,
            as_multiply_add(host_opcode, host.operands)?,
            as_multiply_add(guest_opcode, guest_operands)?,
        )
    };
    let others_match =
        (1..opcode.source_count()).all(|it| share_source(&host_operands[it], &guest_operands[it]));
    others_match.then_some((opcode, host_operands, guest_operands))
}

/// A sum or a product as the operands of a `MAD` that gives the same result.
fn as_multiply_add(opcode: Opcode, [a, b, c]: Operands) -> Option<Operands> {
    match opcode {
        Opcode::Add => Some([a, [Scalar::ONE; 4], b]),
        Opcode::Mul => Some([a, b, [Scalar::ZERO; 4]]),
        Opcode::Mad => Some([a, b, c]),
        _ => None,
    }
}
