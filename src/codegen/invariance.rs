//! Has all that an invariant output depends on computed in full, whatever precision the source text allows.
//!
//! A device may round the result of each `lowp` or `mediump` instruction. But which instructions there are depends on
//! the rest of the shader: a product is fused into a sum only if nothing else reads it, and a copy vanishes only if a
//! register is free. So the roundings, and the output, would differ between shaders that compute it alike.

use super::prune::needed_lanes;
use super::ssa::{Accuracy, Graph, Op};
use crate::il::{Layout, Shader, Storage};
use std::ops::Range;

/// The registers of a shader's invariant outputs. Most shaders have none.
pub(super) struct InvariantOutputs(Vec<Range<usize>>);

impl InvariantOutputs {
    pub fn of(shader: &Shader) -> InvariantOutputs {
        let outputs = shader.variables.iter().filter(|it| it.storage == Storage::Output && it.used);
        let invariant = outputs.filter(|it| it.invariant || shader.invariant_outputs);
        // No output is a struct.
        InvariantOutputs(invariant.map(|output| Layout::new(&[]).registers(output)).collect())
    }

    pub fn raise_accuracy(&self, graph: &mut Graph) {
        if self.0.is_empty() {
            return;
        }
        let matters = |op: Op| match op {
            Op::Output(register) => self.includes(register.into()),
            // What happens to a fixed register is not followed, so any store may reach an output. A call or an early
            // return decides which stores run.
            Op::Store(_) | Op::Call(_) | Op::Return => true,
            _ => false,
        };
        let needed = needed_lanes(graph, matters);
        for (node, _) in graph.nodes.iter_mut().zip(needed).filter(|(_, lanes)| !lanes.is_empty()) {
            node.accuracy = node.accuracy.max(Accuracy::High);
        }
    }

    fn includes(&self, register: usize) -> bool {
        // Outputs get their registers in the order that they are declared.
        let index = self.0.partition_point(|registers| registers.end <= register);
        self.0.get(index).is_some_and(|registers| registers.contains(&register))
    }
}
