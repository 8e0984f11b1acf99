//! Finds the lanes that a routine's effects need, shrinks each node to them, and puts the nodes
//! that are left in running order. A branch or loop is needed only if something in it is.

use super::ssa::{Graph, NodeId, Op};

pub(super) fn prune(graph: &mut Graph) {
    let mut needed = vec![0u8; graph.nodes.len()];
    // Nodes point back, so one sweep does it. What is found on a loop's way round, or through a
    // phi's later move, the sweep has passed, and waits here with its newly needed lanes.
    let mut passed: Vec<(NodeId, u8)> = Vec::new();
    for (place, node) in graph.nodes.iter().enumerate().skip(1).rev() {
        if matches!(node.op, Op::Store(_) | Op::Kill | Op::Output(_) | Op::Call(_) | Op::Return | Op::End) {
            needed[place] = node.mask;
        }
        let mut next = (needed[place] != 0).then_some((node, needed[place]));
        while let Some((node, mask)) = next {
            let mut need = |id: NodeId, mask: u8| {
                let fresh = mask & !needed[id.index()];
                needed[id.index()] |= fresh;
                if id.index() >= place && fresh != 0 {
                    passed.push((id, fresh));
                }
            };
            node.for_each_input(mask, &mut need);
            need(node.parent, 1);
            if matches!(node.op, Op::Phi | Op::Output(_) | Op::Loop) {
                let mut link = node.chain;
                while link != NodeId::ROOT {
                    need(link, mask);
                    link = graph[link].chain;
                }
            }
            next = passed.pop().map(|(id, mask)| (&graph[id], mask));
        }
    }

    graph.order.clear();
    graph.order.reserve(graph.nodes.len());
    let mut has_edges = false;
    for (place, node) in graph.nodes.iter_mut().enumerate() {
        let is_bracket = matches!(node.op, Op::Else | Op::EndIf);
        node.mask = needed[if is_bracket { node.parent.index() } else { place }];
        if node.mask != 0 && !matches!(node.op, Op::Nothing) {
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
