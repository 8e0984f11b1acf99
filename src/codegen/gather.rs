//! Makes each operand one IL source. A scattered operand is first copied by a `Gather` node, and then read from that.
//!
//! Most of these copies cost nothing in the end: the allocator has the nodes that make the scalars write them
//! straight into the gather's register.

use super::ssa::{Graph, Node, NodeId, Op, Scalar, Vector, all_lanes, is_one_source, lanes_where};
use crate::il::Mask;
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

/// How many gathers back to look for one that already has the scalars.
const LOOK_BACK: usize = 8;

pub(super) fn gather(graph: &mut Graph, arena: &Bump) {
    // The gathers that have run on every path to here, and how many there were at the start of each open construct.
    let (mut available, mut counts_outside) = (ArenaVec::with_capacity_in(LOOK_BACK, arena), Vec::new());
    for &id in graph.take_order(arena) {
        match graph[id].op {
            Op::If(_) | Op::Loop => counts_outside.push(available.len()),
            Op::Else => available.truncate(*counts_outside.last().expect("markers nest")),
            Op::EndIf | Op::EndLoop => available.truncate(counts_outside.pop().expect("markers nest")),
            // A move is a copy already, and can take several instructions.
            Op::Move { .. } => {}
            _ if graph[id].is_gathered() => {}
            _ => {
                for (index, read) in graph[id].lanes_read().into_iter().enumerate() {
                    let operand = graph[id].operands[index];
                    if !is_one_source(&operand, read) {
                        graph[id].operands[index] = gathered(graph, &mut available, id, operand, read);
                    }
                }
            }
        }
        graph.order.push(id);
    }
}

/// The lanes that `user` reads of an operand, as components of one gather.
fn gathered(
    graph: &mut Graph,
    available: &mut ArenaVec<NodeId>,
    user: NodeId,
    operand: Vector,
    read: Mask,
) -> Vector {
    // Modifiers that all the lanes have stay on the operand, where they are free. On the gather they would force a
    // real copy. Constants go along with the other lanes, as a negated constant is only another constant.
    let variable = read - lanes_where(&operand, Scalar::is_constant);
    let is_negated = all_lanes(&operand, variable, Scalar::is_negated);
    let is_absolute = all_lanes(&operand, variable, Scalar::is_absolute)
        && all_lanes(&operand, read, |scalar| scalar.is_negated() == is_negated || scalar.is_either_zero());
    let wanted = operand.map(|scalar| match is_absolute || scalar.is_either_zero() {
        true => scalar.unmodified(),
        false => scalar.negated_if(is_negated),
    });

    let has_all = |&id: &NodeId| read.iter().all(|lane| component_with(&graph[id], wanted[lane]).is_some());
    let id = available.iter().copied().rev().take(LOOK_BACK).find(has_all).unwrap_or_else(|| {
        let Node { parent, offset, .. } = graph[user];
        let mut gather = Node { parent, offset, ..Node::unary(Op::Gather, Mask::NONE, wanted) };
        // A scalar that is wanted in two lanes is copied once.
        for lane in read {
            gather.mask |= Mask::only_if(component_with(&gather, wanted[lane]).is_none(), lane);
        }
        let id = graph.add(gather);
        graph.order.push(id);
        available.push(id);
        id
    });

    let mut result = operand;
    for lane in read {
        let copy = id.scalar(component_with(&graph[id], wanted[lane]).expect("the gather has each scalar"));
        result[lane] = if is_absolute { copy.absolute() } else { copy }.negated_if(is_negated);
    }
    result
}

/// The component of a gather that holds a scalar.
fn component_with(gather: &Node, scalar: Scalar) -> Option<usize> {
    gather.mask.iter().find(|&lane| gather.operands[0][lane] == scalar)
}
