//! Finds the lanes that a routine's effects need, shrinks each node to them, and puts the nodes
//! that are left in running order. A branch or loop is needed only if something in it is.

use super::ssa::{Graph, Lane, NodeId, Op};
use crate::il::lanes;

struct Marks {
    needed: Vec<u8>,
    /// Nodes, with lanes that have just become needed.
    pending: Vec<(NodeId, u8)>,
}

impl Marks {
    fn need(&mut self, id: NodeId, mask: u8) {
        let fresh = mask & !self.needed[id.index()];
        self.needed[id.index()] |= fresh;
        match self.pending.last_mut() {
            _ if fresh == 0 => {}
            Some((last, lanes)) if *last == id => *lanes |= fresh,
            _ => self.pending.push((id, fresh)),
        }
    }

    fn need_lane(&mut self, lane: Lane) {
        if let Some(id) = lane.node() {
            self.need(id, 1 << lane.component());
        }
    }
}

pub(super) fn prune(graph: &mut Graph) {
    let mut marks = Marks { needed: vec![0; graph.nodes.len()], pending: Vec::with_capacity(32) };
    for (place, node) in graph.nodes.iter().enumerate() {
        if matches!(node.op, Op::Store(_) | Op::Kill | Op::Output(_) | Op::Call(_) | Op::Return | Op::End) {
            marks.need(NodeId(place as u32), node.mask);
        }
    }
    while let Some((id, fresh)) = marks.pending.pop() {
        let node = &graph[id];
        if node.op != Op::Nothing {
            for (operand, read) in node.operands.iter().zip(node.reads_for(fresh)) {
                lanes(read).for_each(|lane| marks.need_lane(operand[lane]));
            }
            marks.need_lane(node.address);
        }
        marks.need(node.parent, 1);
        if matches!(node.op, Op::Phi | Op::Output(_) | Op::Loop) {
            let mut link = node.chain;
            while link != NodeId::ROOT {
                marks.need(link, fresh);
                link = graph[link].chain;
            }
        }
    }

    graph.order.clear();
    graph.order.reserve(graph.nodes.len());
    let mut has_edges = false;
    for (place, node) in graph.nodes.iter_mut().enumerate() {
        let is_bracket = matches!(node.op, Op::Else | Op::EndIf);
        node.mask = marks.needed[if is_bracket { node.parent.index() } else { place }];
        if node.mask != 0 && node.op != Op::Nothing {
            has_edges |= matches!(node.op, Op::Move { .. });
            graph.order.push(NodeId(place as u32));
        }
    }
    if has_edges {
        // A move is made when its phi is, but runs just before its edge.
        graph.order.sort_by_key(|&id| match graph.nodes[id.index()].op {
            Op::Move { edge, .. } => edge.0 * 2 - 1,
            _ => id.0 * 2,
        });
    }
}
