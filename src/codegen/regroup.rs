//! Changes which lanes share a node, to save instructions. It does three things.
//!
//! - It *splits* a node whose operands are scattered, if the pieces are fewer than the moves that would gather them.
//!   `vec4(a.xy, b.xy) * c` is better as two products with write masks than as two moves and one product.
//! - It *packs* narrow nodes that read the same sources into one. `a.x * b.x` and `a.y * b.y` are one product.
//! - It *repeats* a lane that goes to several components of a phi. `o.rgb = vec3(x * y)` then needs no move, as the
//!   product can write all three components itself.

use super::ssa::{Graph, Node, NodeId, Op, Operands, Scalar, Vector, all_lanes, finer, lanes_where};
use crate::il::{Mask, Opcode, Property, Shape};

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
            self.repeat_lanes(id);
        }
        self.graph.order.push(id);
    }

    /// Foresees how an operand would be read. Gives the lanes that each lane would share a source with, and how many
    /// moves it would take to gather them all.
    fn sources(&self, operand: &Vector, mask: Mask) -> ([Mask; 4], usize) {
        let mut sharing =
            operand.map(|own| mask & lanes_where(operand, |other| own.shares_source_with(other)));
        let first_of_each = |sharing: &[Mask; 4]| mask.filter(|lane| sharing[lane].lowest() == lane);

        // If the nodes that it reads fit in one register together, the allocator will most likely put them there.
        // That makes one source of them, which also needs no move, as it can be the gather's own register.
        let computed = mask.filter(|lane| self.graph.allocated_node(operand[lane]).is_some());
        let width_of = |lane: usize| self.graph[NodeId(operand[lane].index())].mask.len();
        let width: usize = (computed & first_of_each(&sharing)).iter().map(width_of).sum();
        let computes_in_place = !computed.is_empty() && width <= 4;
        if computes_in_place {
            let together = computed.filter(|lane| operand[lane].has_modifiers_of(operand[computed.lowest()]));
            together.iter().for_each(|lane| sharing[lane] = together);
        }

        let sources = first_of_each(&sharing).len();
        let to_move = sources - usize::from(computes_in_place);
        // Zeros and ones need no move of their own if there is another, because that can be a `SWZ`.
        let constants = mask & lanes_where(operand, Scalar::is_constant);
        let constants_are_free =
            to_move > 1 && !constants.is_empty() && all_lanes(operand, constants, Scalar::is_zero_or_one);
        (sharing, if sources == 1 { 0 } else { to_move - usize::from(constants_are_free) })
    }

    /// Splits a node into pieces that each read one source for each operand, unless gathering is cheaper.
    fn split(&mut self, id: NodeId) {
        let node = &self.graph[id];
        let mask = node.mask;
        // For each lane, the lanes of its piece.
        let (mut piece_of, mut moves) = ([mask; 4], 0);
        for (operand, _) in node.operands.iter().zip(node.lanes_read()).filter(|(_, read)| !read.is_empty()) {
            let (sharing, moves_to_gather) = self.sources(operand, mask);
            mask.iter().for_each(|lane| piece_of[lane] &= sharing[lane]);
            moves += moves_to_gather;
        }
        let first_lanes = mask.filter(|lane| piece_of[lane].lowest() == lane);
        if first_lanes.len() > moves {
            return self.graph.order.push(id);
        }
        for lanes in first_lanes.iter().map(|lane| piece_of[lane]) {
            let piece = self.graph.add(Node { mask: lanes, ..self.graph[id] });
            self.phis.push(self.phis[id]);
            lanes.iter().for_each(|lane| self.relocations.record(id, lane, piece.scalar(lane)));
            if self.graph[piece].is_gathered() { self.pack(piece, id) } else { self.graph.order.push(piece) }
        }
    }

    /// Moves the lanes of a *guest* into the free lanes of an earlier *host*, or else keeps the guest.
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
                let (mut mask, precision) = (host.mask, finer(host.precision, guest.precision));
                for (lane, free) in guest.mask.iter().zip(!host.mask) {
                    (0..3).for_each(|operand| operands[operand][free] = guest_operands[operand][lane]);
                    self.relocations.record(original, lane, host_id.scalar(free));
                    mask |= Mask::only(free);
                }
                self.graph[host_id] = Node { op: Op::Alu(opcode), operands, mask, precision, ..*host };
                return;
            }
        }
        self.narrow.push(guest_id);
        self.graph.order.push(guest_id);
    }

    /// Where a move has one scalar in several lanes, has that scalar's node compute it once for each.
    fn repeat_lanes(&mut self, id: NodeId) {
        let Node { operands: [values, ..], mask, .. } = self.graph[id];
        for lane in mask & lanes_where(&values, |value| value.node().is_some() && !value.has_modifiers()) {
            let value = values[lane];
            if !(mask & Mask::first(lane)).iter().any(|earlier| values[earlier] == value) {
                continue;
            }
            let maker_id = NodeId(value.index());
            let maker = &mut self.graph[maker_id];
            let (Op::Alu(opcode), Some(free)) = (maker.op, (!maker.mask).iter().next()) else { continue };
            match opcode.shape() {
                Shape::Lanewise(_) => {
                    maker.operands.iter_mut().for_each(|operand| operand[free] = operand[value.component()])
                }
                // Each lane gets the same number anyway.
                Shape::Replicated(_) => {}
                _ => continue,
            }
            maker.mask |= Mask::only(free);
            self.graph[id].operands[0][lane] = maker_id.scalar(free);
        }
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
