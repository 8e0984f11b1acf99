//! Has all that an invariant output depends on computed in full, whatever precision the source text allows.
//!
//! A device may round the result of each `lowp` or `mediump` instruction. But which instructions there are depends on
//! the rest of the shader: a product is fused into a sum only if nothing else reads it, and a copy vanishes only if a
//! register is free. So the roundings, and the output, would differ between shaders that compute it alike.

use super::prune::needed_lanes;
use super::ssa::{Accuracy, Graph, Op};
use crate::il::{Layout, Runs, Shader};
use bumpalo::Bump;

/// The registers of a shader's invariant outputs. Most shaders have none.
pub(super) fn invariant_registers(shader: &Shader) -> Runs {
    let layout = Layout::new(&shader.structs);
    Runs::new(shader.used_invariant_outputs().map(|output| layout.registers(output)))
}

pub(super) fn raise_accuracy(graph: &mut Graph, invariant_registers: &Runs, arena: &Bump) {
    if invariant_registers.0.is_empty() {
        return;
    }
    let matters = |op: Op| match op {
        Op::Output(register) => invariant_registers.position(register).is_some(),
        // What happens to a fixed register is not followed, so any store may reach an output. A call or an early
        // return decides which stores run.
        Op::Store(_) | Op::Call(_) | Op::Return => true,
        _ => false,
    };
    let needed = needed_lanes(graph, matters, arena);
    for (node, _) in graph.nodes.iter_mut().zip(needed).filter(|(_, lanes)| !lanes.is_empty()) {
        node.accuracy = node.accuracy.max(Accuracy::High);
    }
}
