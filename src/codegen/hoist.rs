//! Moves work that is the same on every trip to just before the outermost loop that allows it.

use super::ssa::{Graph, Op};

pub(super) fn hoist(graph: &mut Graph) {
    if !graph.order.iter().any(|&id| matches!(graph[id].op, Op::Loop)) {
        return;
    }
    // Each node's place in the new order; a hoisted one shares that of the start of its loop.
    let mut places = vec![0u32; graph.nodes.len()];
    let mut loops: Vec<u32> = Vec::new();
    let mut edge_start = None;
    for (place, &id) in (1u32..).zip(&graph.order) {
        let node = &graph[id];
        let start = edge_start.take().unwrap_or(place);
        places[id.index()] = 2 * place;
        match node.op {
            // The moves on an edge stay together, next to it.
            Op::Move { .. } => edge_start = Some(start),
            Op::Loop => loops.push(2 * start - 1),
            Op::EndLoop => _ = loops.pop(),
            _ if node.is_movable() => {
                let mut ready = 0;
                node.for_each_input(node.mask, |input, _| ready = ready.max(places[input.index()]));
                if let Some(&before) = loops.get(loops.partition_point(|&before| before < ready)) {
                    places[id.index()] = before;
                }
            }
            _ => {}
        }
    }
    graph.order.sort_by_key(|id| places[id.index()]);
}
