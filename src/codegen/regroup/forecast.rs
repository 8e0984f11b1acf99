//! Foresees what the passes `gather` and `allocate` would make of an operand.

use crate::codegen::ssa::{Graph, NodeId, Scalar, Vector, all_lanes, is_one_source, lanes_where};
use crate::il::Mask;

/// How an operand would be read.
pub(super) struct Forecast {
    /// For each lane, the lanes that would be in the same source.
    pub sharing: [Mask; 4],
    /// How many instructions it would take to gather them all.
    pub movs: usize,
}

/// Take `(%1.x, %2.x, v0.y, 1)`, where each of the two nodes has one lane. They fit in one register, so the allocator
/// would most likely have them write straight into the gather's. That makes lanes x and y one source, which needs no
/// `MOV`. Lane z needs one, and as a `SWZ` that can make the 1 too. So there are three sources and one `MOV`.
pub(super) fn forecast(graph: &Graph, operand: &Vector, mask: Mask) -> Forecast {
    if is_one_source(operand, mask) {
        return Forecast { sharing: [mask; 4], movs: 0 };
    }
    let mut sharing = operand.map(|own| mask & lanes_where(operand, |other| own.shares_source_with(other)));
    let first_of_each = |sharing: &[Mask; 4]| mask.filter(|lane| sharing[lane].lowest() == lane);

    let computed = mask.filter(|lane| graph.allocated_node(operand[lane]).is_some());
    let nodes = (computed & first_of_each(&sharing)).iter().map(|lane| NodeId(operand[lane].index()));
    let nodes_fit_one_register = !computed.is_empty() && fit_one_register(graph, nodes);
    if nodes_fit_one_register {
        let together = computed.filter(|lane| operand[lane].has_modifiers_of(operand[computed.lowest()]));
        together.iter().for_each(|lane| sharing[lane] = together);
    }

    let sources_to_copy = first_of_each(&sharing).len() - usize::from(nodes_fit_one_register);
    let constants = mask & lanes_where(operand, Scalar::is_constant);
    let swz_makes_constants =
        sources_to_copy > 1 && !constants.is_empty() && all_lanes(operand, constants, Scalar::is_zero_or_one);
    Forecast { sharing, movs: sources_to_copy - usize::from(swz_makes_constants) }
}

fn fit_one_register(graph: &Graph, nodes: impl Iterator<Item = NodeId>) -> bool {
    let (mut width, mut pinned) = (0, Mask::NONE);
    for node in nodes.map(|id| &graph[id]) {
        width += node.mask.len();
        if node.is_pinned() {
            if !(pinned & node.mask).is_empty() {
                return false;
            }
            pinned |= node.mask;
        }
    }
    width <= 4
}
