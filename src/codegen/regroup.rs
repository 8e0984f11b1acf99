//! Changes which lanes share a node. A node whose operands are scattered is split by write mask
//! where that beats gathering them, narrow nodes that read the same registers are packed into one,
//! and a value that goes to several components of a phi is computed in each.

use super::builder::commutes;
use super::ssa::{Graph, Lane, Node, NodeId, Op, Vector, finer, lanes_where};
use crate::il::{Opcode, Shape, lanes};

/// How many narrow nodes back to look for one to pack with.
const LOOK_BACK: usize = 12;

struct Regrouper<'g> {
    graph: &'g mut Graph,
    /// Where each of a node's lanes is now, as far as the last node that has moved.
    moved: Vec<Vector>,
    /// For each node, a node that wants its lanes in a register with others.
    sinks: Vec<NodeId>,
    /// The nodes of this block that have room for more lanes.
    narrow: Vec<NodeId>,
}

pub(super) fn regroup(graph: &mut Graph) {
    let order = std::mem::take(&mut graph.order);
    graph.order.reserve(order.len() + 4);

    let mut sinks = vec![NodeId::ROOT; graph.nodes.len()];
    for node in order.iter().map(|&id| &graph[id]) {
        if let Op::Move { phi, .. } = node.op {
            node.for_each_input(node.mask, |input, _| sinks[input.index()] = phi);
        }
    }
    let mut regrouper = Regrouper { graph, moved: Vec::new(), sinks, narrow: Vec::new() };
    order.into_iter().for_each(|id| regrouper.visit(id));
}

/// A sum or product as the operands of a `MAD` that gives the same bits.
fn as_multiply_add(opcode: Opcode, [a, b, c]: [Vector; 3]) -> Option<[Vector; 3]> {
    match opcode {
        Opcode::Add => Some([a, [Lane::ONE; 4], b]),
        Opcode::Mul => Some([a, b, [Lane::ZERO; 4]]),
        Opcode::Mad => Some([a, b, c]),
        _ => None,
    }
}

/// The opcode and the two nodes' operands with which one instruction could do the work of both.
fn common_form(host: &Node, guest: &Node) -> Option<(Opcode, [Vector; 3], [Vector; 3])> {
    let (first, second) = (host.lanewise()?, guest.lanewise()?);
    let [at_host, at_guest] = [host.mask, guest.mask].map(|mask| mask.trailing_zeros() as usize & 3);
    let fits = |a: &[Vector; 3], b: &[Vector; 3], place: usize| {
        a[place][at_host].port() == b[place][at_guest].port()
    };
    let [a, b, c] = guest.operands;
    let operands = match fits(&host.operands, &guest.operands, 0) {
        true => [a, b, c],
        false
            if (commutes(second) || second == Opcode::Mad)
                && host.operands[0][at_host].port() == b[at_guest].port() =>
        {
            [b, a, c]
        }
        false => return None,
    };
    let (opcode, host, guest) = match first == second {
        true => (first, host.operands, operands),
        false => (Opcode::Mad, as_multiply_add(first, host.operands)?, as_multiply_add(second, operands)?),
    };
    (1..opcode.source_count()).all(|place| fits(&host, &guest, place)).then_some((opcode, host, guest))
}

fn relocate(moved: &mut Vec<Vector>, from: Lane, to: Lane) {
    moved.extend((moved.len() as u32..=from.index()).map(|id| NodeId(id).lanes()));
    moved[from.index() as usize][from.component()] = to;
}

impl Regrouper<'_> {
    fn visit(&mut self, id: NodeId) {
        let node = &mut self.graph.nodes[id.index()];
        let follow = |lane: &mut Lane| {
            if let Some(lanes) = lane.node().and_then(|source| self.moved.get(source.index())) {
                *lane = lanes[lane.component()].modified_like(*lane);
            }
        };
        if !self.moved.is_empty() {
            node.operands.as_flattened_mut().iter_mut().for_each(follow);
            follow(&mut node.address);
        }
        if node.is_marker() {
            self.narrow.clear();
        } else if matches!(node.op, Op::Move { .. }) {
            self.repeat_lanes(id);
        } else if node.lanewise().is_some() {
            return if node.is_gathered() { self.pack(id, id) } else { self.split(id) };
        }
        self.graph.order.push(id);
    }

    /// Names the register that each lane of an operand would be read from, taking it that nodes
    /// which fit in one register will be put in one. Also counts the moves to gather them.
    fn registers(&self, operand: &Vector, mask: u8) -> ([u32; 4], usize) {
        let mut ports = operand.map(Lane::port);
        let is_first = |ports: &[u32; 4], lane: usize| {
            lanes(mask).find(|&other| ports[other] == ports[lane]) == Some(lane)
        };
        let held = || lanes(mask).filter_map(|lane| Some((lane, self.graph.holder(operand[lane])?)));
        let width: u32 = held()
            .filter(|&(lane, _)| is_first(&ports, lane))
            .map(|(_, id)| self.graph[id].mask.count_ones())
            .sum();
        let mut in_place = 0;
        if let Some((first, _)) = held().next().filter(|_| width <= 4) {
            let alike = held().filter(|&(lane, _)| operand[lane].modifiers() == operand[first].modifiers());
            alike.for_each(|(lane, _)| ports[lane] = operand[first].port());
            in_place = 1;
        }
        let count = lanes(mask).filter(|&lane| is_first(&ports, lane)).count();
        // One SWZ brings a register's lanes together with zeros and ones.
        let mut constants =
            lanes(mask).map(|lane| operand[lane]).filter(|lane| lane.is_constant()).peekable();
        let swizzles =
            constants.peek().is_some() && constants.all(|lane| lane.index() <= 1) && count - in_place > 1;
        (ports, if count == 1 { 0 } else { count - in_place - usize::from(swizzles) })
    }

    fn split(&mut self, id: NodeId) {
        let Node { operands, mask, .. } = self.graph[id];
        let operands = &operands[..self.graph[id].reads().iter().filter(|&&read| read != 0).count()];

        let (mut keys, mut moves) = ([[0; 3]; 4], 0);
        for (place, operand) in operands.iter().enumerate() {
            let (registers, cost) = self.registers(operand, mask);
            lanes(mask).for_each(|lane| keys[lane][place] = registers[lane]);
            moves += cost;
        }
        let part_of = |lane: usize| {
            lanes(mask).filter(|&other| keys[other] == keys[lane]).fold(0u8, |part, other| part | 1 << other)
        };
        let parts = lanes(mask)
            .map(|lane| (lane, part_of(lane)))
            .filter(|&(lane, part)| part.trailing_zeros() as usize == lane);
        if parts.clone().count() > moves {
            return self.graph.order.push(id);
        }
        for (_, part) in parts {
            let piece = self.graph.add(Node { mask: part, ..self.graph[id] });
            self.sinks.push(self.sinks[id.index()]);
            lanes(part).for_each(|lane| relocate(&mut self.moved, id.lane(lane), piece.lane(lane)));
            if self.graph[piece].is_gathered() { self.pack(piece, id) } else { self.graph.order.push(piece) }
        }
    }

    /// Moves a node's lanes, which were those of `original`, into an earlier node, or else keeps it.
    ///
    /// As the two read the same nodes, the earlier one already has all that the later one needs.
    fn pack(&mut self, id: NodeId, original: NodeId) {
        let guest = &self.graph[id];
        if guest.mask == 15 {
            return self.graph.order.push(id);
        }
        for &host_id in self.narrow.iter().rev().take(LOOK_BACK) {
            let host = &self.graph[host_id];
            let can_share = host.mask.count_ones() + guest.mask.count_ones() <= 4
                && host.saturate == guest.saturate
                && self.sinks[host_id.index()] == self.sinks[id.index()];
            if can_share && let Some((opcode, mut operands, joining)) = common_form(host, guest) {
                let (mut mask, precision) = (host.mask, finer(host.precision, guest.precision));
                for (lane, free) in lanes(guest.mask).zip(lanes(!host.mask & 15)) {
                    (0..3).for_each(|place| operands[place][free] = joining[place][lane]);
                    relocate(&mut self.moved, original.lane(lane), host_id.lane(free));
                    mask |= 1 << free;
                }
                self.graph[host_id] = Node { op: Op::Alu(opcode), operands, mask, precision, ..*host };
                return;
            }
        }
        self.narrow.push(id);
        self.graph.order.push(id);
    }

    /// Where a move copies one lane to several components, has its node make that many.
    fn repeat_lanes(&mut self, id: NodeId) {
        let Node { operands: [values, ..], mask, .. } = self.graph[id];
        if lanes_where(&values, |lane| lane.node().is_some()) & mask == 0 {
            return;
        }
        for lane in
            lanes(mask).filter(|&lane| lanes(mask).any(|other| other < lane && values[other] == values[lane]))
        {
            let Some(source) = values[lane].node().filter(|_| values[lane].modifiers() == 0) else {
                continue;
            };
            let node = &mut self.graph[source];
            let (Op::Alu(opcode), Some(free)) = (node.op, lanes(!node.mask & 15).next()) else { continue };
            match opcode.shape() {
                Shape::Lanewise(_) => {
                    node.operands.iter_mut().for_each(|o| o[free] = o[values[lane].component()])
                }
                Shape::Replicated(_) => {}
                _ => continue,
            }
            node.mask |= 1 << free;
            self.graph[id].operands[0][lane] = source.lane(free);
        }
    }
}
