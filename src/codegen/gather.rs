//! Makes every operand one IL source, by gathering scattered lanes in a node of their own.
//! The register allocator then removes most of the copies.

use super::ssa::{Graph, Lane, Node, NodeId, Op, Vector, share_port};
use crate::il::lanes;

/// How many gathers back to look for one that has the lanes already.
const LOOK_BACK: usize = 8;

pub(super) fn gather(graph: &mut Graph) {
    let order = std::mem::take(&mut graph.order);
    graph.order.reserve(order.len() + 8);
    // The gathers that have surely run, and how many there were when each open construct began.
    let (mut available, mut marks) = (Vec::new(), Vec::new());
    for id in order {
        match graph[id].op {
            Op::If(_) | Op::Loop => marks.push(available.len()),
            Op::Else => available.truncate(marks.last().copied().unwrap_or(0)),
            Op::EndIf | Op::EndLoop => available.truncate(marks.pop().unwrap_or(0)),
            Op::Move { .. } => {}
            _ if graph[id].is_gathered() => {}
            _ => {
                for (place, read) in graph[id].reads().into_iter().enumerate() {
                    if read != 0 && !share_port(&graph[id].operands[place], read) {
                        graph[id].operands[place] = gathered(graph, &mut available, id, place, read);
                    }
                }
            }
        }
        graph.order.push(id);
    }
}

/// An operand's lanes, read from a gather.
fn gathered(graph: &mut Graph, available: &mut Vec<NodeId>, user: NodeId, place: usize, read: u8) -> Vector {
    let operand = graph[user].operands[place];
    // Modifiers that all the lanes have stay on the operand, where they are free.
    let varying = || lanes(read).map(|lane| operand[lane]).filter(|lane| !lane.is_constant());
    let negate = varying().all(Lane::is_negated);
    let absolute = varying().all(|lane| lane.is_absolute())
        && lanes(read).all(|lane| operand[lane].is_negated() == negate || operand[lane].is_zero());
    let wanted =
        operand.map(|lane| if absolute || lane.is_zero() { lane.plain() } else { lane.negated_if(negate) });

    let find =
        |node: &Node, lane: Lane| lanes(node.mask).find(|&component| node.operands[0][component] == lane);
    let has_all = |id: &&NodeId| lanes(read).all(|lane| find(&graph[**id], wanted[lane]).is_some());
    let id = available.iter().rev().take(LOOK_BACK).find(has_all).copied().unwrap_or_else(|| {
        let mut node = Node {
            parent: graph[user].parent,
            offset: graph[user].offset,
            ..Node::unary(Op::Gather, 0, wanted)
        };
        lanes(read).for_each(|lane| node.mask |= u8::from(find(&node, wanted[lane]).is_none()) << lane);
        let id = graph.add(node);
        graph.order.push(id);
        available.push(id);
        id
    });
    wanted.map(|lane| {
        let lane = id.lane(find(&graph[id], lane).unwrap_or(0));
        if absolute { lane.absolute() } else { lane }.negated_if(negate)
    })
}
