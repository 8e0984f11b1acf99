//! Moves work that is the same on every trip out of loops: to just before the outermost loop that allows it.

use super::ssa::{Graph, Op};

/// Where a node goes in the new order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    /// An index into the old order.
    index: usize,
    /// If false, the node was hoisted, and goes before the one that has that index.
    is_original: bool,
}

pub(super) fn hoist(graph: &mut Graph) {
    if !graph.order.iter().any(|&id| graph[id].op == Op::Loop) {
        return;
    }
    let mut positions = vec![Position::default(); graph.nodes.len()];
    // The position just before each loop that the walk is in, the outermost first.
    let mut before_loops: Vec<Position> = Vec::new();
    // The moves on a loop's way in must stay next to its marker, so hoisted nodes go before those too.
    let mut moves_before = 0;
    for (index, &id) in graph.order.iter().enumerate() {
        let node = &graph[id];
        positions[id] = Position { index, is_original: true };
        match node.op {
            Op::Loop => before_loops.push(Position { index: index - moves_before, is_original: false }),
            Op::EndLoop => _ = before_loops.pop(),
            _ if node.is_movable() => {
                let mut ready = Position::default();
                node.for_each_dependency(|dependency| ready = ready.max(positions[dependency]));
                let too_early = before_loops.partition_point(|&before| before < ready);
                if let Some(&before) = before_loops.get(too_early) {
                    positions[id] = before;
                }
            }
            _ => {}
        }
        moves_before = if node.is_move() { moves_before + 1 } else { 0 };
    }
    // The sort is stable, so nodes that go before the same loop keep their order.
    graph.order.sort_by_key(|&id| positions[id]);
}
