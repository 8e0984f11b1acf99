//! Graphviz graphs of a shader's control flow and data flow.

mod control_flow;
mod data_flow;

use super::errors::too_large;
use crate::Diagnostic;
use crate::il::Shader;
use control_flow::ControlFlow;

/// What a graph shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Graph {
    /// A node for each basic block, with its instructions, and an edge for each way that control goes.
    #[default]
    ControlFlow,
    /// A node for each instruction and variable, and an edge from each write to the reads that may see it.
    DataFlow,
}

/// Draws a shader in Graphviz's DOT language. Fails only if its data flow is far too large to draw.
pub fn dot(shader: &Shader, graph: Graph) -> Result<String, Diagnostic> {
    let flow = ControlFlow::new(shader);
    let mut out = format!("digraph {} {{\n", shader.stage);
    out.push_str("  node [shape=box, fontname=\"monospace\", fontsize=10];\n");
    out.push_str("  edge [fontname=\"monospace\", fontsize=9];\n");
    match graph {
        Graph::ControlFlow => flow.draw(&mut out),
        Graph::DataFlow => {
            let edges = data_flow::edges(&flow);
            data_flow::draw(
                shader,
                &edges.ok_or_else(|| too_large("a graph").in_stage(shader.stage))?,
                &mut out,
            )
        }
    }
    .expect("a string takes any text");
    Ok(out + "}\n")
}
