//! Repeats a lane that goes to several components of a phi.
//!
//! In `color.rgb = vec3(x * y)` one product goes to three components. If its node has three lanes, it can write all three
//! itself, and no `MOV` has to spread it.

use crate::codegen::ssa::{Graph, Node, NodeId, Op, lanes_where};
use crate::il::{Mask, Shape};

/// Where the move `id` has one scalar in several lanes, has that scalar's node compute it once for each.
pub(super) fn repeat_lanes(graph: &mut Graph, id: NodeId) {
    let Node { operands: [values, ..], mask, .. } = graph[id];
    for lane in mask & lanes_where(&values, |value| value.node().is_some() && !value.has_modifiers()) {
        let value = values[lane];
        if !(mask & Mask::first(lane)).iter().any(|earlier| values[earlier] == value) {
            continue;
        }
        let maker_id = NodeId(value.index());
        let maker = &mut graph[maker_id];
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
        graph[id].operands[0][lane] = maker_id.scalar(free);
    }
}
