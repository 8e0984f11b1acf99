//! Removes dead code, lane by lane, and lists the nodes that are left in the order that they run.
//!
//! A lane is needed if the routine's effects depend on it. A branch or a loop is needed if anything in it is.

use super::ssa::{Graph, NodeId, Op};
use crate::il::Mask;
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

/// Room for the nodes that later passes add to most routines.
const SPARE_ORDER: usize = 8;

pub(super) fn prune(graph: &mut Graph, arena: &Bump) {
    let needed = needed_lanes(graph, has_effect, arena);
    for (node, &lanes) in graph.nodes.iter_mut().zip(needed) {
        // A branch keeps all of its markers or none.
        node.mask = if matches!(node.op, Op::Else | Op::EndIf) { needed[node.parent] } else { lanes };
    }
    let mut order = Vec::with_capacity(graph.nodes.len() + SPARE_ORDER);
    graph.list_in_running_order(&mut order, arena);
    graph.order = order;
}

fn has_effect(op: Op) -> bool {
    matches!(op, Op::Store(_) | Op::Kill | Op::Output(_) | Op::Call(_) | Op::Return | Op::End)
}

/// By node, the lanes that it has to work on for the sake of the nodes that are wanted for themselves.
///
/// Nodes mostly depend on older ones, so one sweep from the newest to the oldest finds nearly everything. But a phi
/// depends on its moves, and a loop on its jumps, and those are newer. A node that the sweep has already passed is
/// visited again at once, for just the lanes that have become needed.
pub(super) fn needed_lanes<'a>(graph: &Graph, is_wanted: impl Fn(Op) -> bool, arena: &'a Bump) -> &'a [Mask] {
    let needed = arena.alloc_slice_fill_copy(graph.nodes.len(), Mask::NONE);
    let mut to_revisit: ArenaVec<(NodeId, Mask)> = ArenaVec::with_capacity_in(8, arena);
    for swept in graph.ids().rev() {
        if is_wanted(graph[swept].op) {
            needed[swept] = graph[swept].mask;
        }
        let mut next = Some((swept, needed[swept])).filter(|(_, lanes)| !lanes.is_empty());
        while let Some((id, lanes)) = next {
            let mut need = |dependency: NodeId, lanes: Mask| {
                if dependency >= swept {
                    revisit(&mut to_revisit, dependency, lanes - needed[dependency]);
                }
                needed[dependency] |= lanes;
            };
            let node = &graph[id];
            node.for_each_read(lanes, |dependency, component| need(dependency, Mask::only(component)));
            need(node.parent, Mask::X);
            if matches!(node.op, Op::Phi | Op::Output(_) | Op::Loop) {
                graph.list(id).for_each(|member| need(member, lanes));
            }
            next = to_revisit.pop();
        }
    }
    needed
}

#[cold]
#[inline(never)]
fn revisit(list: &mut ArenaVec<(NodeId, Mask)>, id: NodeId, newly_needed: Mask) {
    if !newly_needed.is_empty() {
        list.push((id, newly_needed));
    }
}
