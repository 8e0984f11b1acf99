//! Graphviz graphs of a shader's control flow and data flow.

mod data_flow;

use super::too_large;
use crate::Diagnostic;
use crate::il::{Block, Opcode, Shader, Shape, Test};
use std::fmt::{self, Write};

/// Characters shown of a name.
const MAX_NAME: usize = 80;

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

struct ControlFlow<'s> {
    shader: &'s Shader,
    blocks: Vec<Block>,
    /// From, to, and a label. After the blocks come the routines' exits, in order.
    edges: Vec<(usize, usize, &'static str)>,
}

impl<'s> ControlFlow<'s> {
    fn new(shader: &'s Shader) -> ControlFlow<'s> {
        let blocks: Vec<Block> = shader.blocks().collect();
        let entry = |routine| blocks.partition_point(|block| block.routine < routine);
        let exit = |routine| blocks.len() + routine;
        let mut edges = Vec::new();
        // Each open `IF`'s edge to the end of its arm, and each open loop's first block and its jumps.
        let mut ifs: Vec<(usize, &str)> = Vec::new();
        let mut loops: Vec<(usize, Vec<(usize, Opcode)>)> = Vec::new();
        for (here, block) in blocks.iter().enumerate() {
            let is_last = blocks.get(here + 1).is_none_or(|next| next.routine != block.routine);
            let next = if is_last { exit(block.routine) } else { here + 1 };
            let Some(last) = shader.instructions[block.instructions.clone()].last() else {
                edges.push((here, next, ""));
                continue;
            };
            let mut onward = Some("");
            match last.opcode {
                Opcode::If => {
                    ifs.push((here, "no"));
                    onward = Some("yes");
                }
                Opcode::Else | Opcode::EndIf => {
                    edges.extend(ifs.pop().map(|(from, label)| (from, next, label)));
                    if last.opcode == Opcode::Else {
                        ifs.push((here, ""));
                        onward = None;
                    }
                }
                Opcode::Rep | Opcode::Loop => {
                    let never_runs = shader.trip_count(last) == 0;
                    loops.push((next, never_runs.then_some((here, Opcode::Rep)).into_iter().collect()));
                }
                Opcode::EndRep | Opcode::EndLoop => {
                    let (first, jumps) = loops.pop().expect("regions nest");
                    for (from, opcode) in jumps.into_iter().chain([(here, last.opcode)]) {
                        if matches!(opcode, Opcode::Brk | Opcode::Rep) {
                            edges.push((from, next, if opcode == Opcode::Brk { "break" } else { "never" }));
                        } else {
                            edges.push((
                                from,
                                first,
                                if opcode == Opcode::Cont { "continue" } else { "again" },
                            ));
                            edges.push((from, next, "done"));
                        }
                    }
                    onward = None;
                }
                Opcode::Brk | Opcode::Cont => {
                    loops.last_mut().expect("it is in a loop").1.push((here, last.opcode))
                }
                Opcode::Ret => edges.push((here, exit(block.routine), "return")),
                Opcode::Cal => {
                    let callee = usize::from(last.callee);
                    edges.extend([(here, entry(callee), "call"), (exit(callee), next, "back")]);
                }
                _ => {}
            }
            let always_jumps = last.opcode != Opcode::If
                && last.opcode.shape() == Shape::Conditional
                && last.condition.test == Test::True;
            edges.extend(onward.filter(|_| !always_jumps).map(|label| (here, next, label)));
        }
        edges.sort_unstable();
        ControlFlow { shader, blocks, edges }
    }

    fn name(&self, node: usize) -> String {
        match node.checked_sub(self.blocks.len()) {
            Some(routine) => format!("end{routine}"),
            None => format!("b{node}"),
        }
    }

    // Names are identifiers and instructions hold no quotes or backslashes, so labels need no escapes.
    fn draw(&self, out: &mut String) -> fmt::Result {
        for blocks in self.blocks.chunk_by(|a, b| a.routine == b.routine) {
            let routine = blocks[0].routine;
            writeln!(out, "  subgraph cluster_{routine} {{")?;
            writeln!(out, "    label=\"{:.MAX_NAME$}\";", self.shader.routines[routine].name)?;
            for block in blocks {
                write!(out, "    b{0} [label=\"b{0}:\\l", block.number)?;
                for index in block.instructions.clone() {
                    // Graphviz takes no single string past 16 kB.
                    write!(out, "\"\n      + \"{:.200}\\l", self.shader.instruction_text(index))?;
                }
                writeln!(out, "\"];")?;
            }
            writeln!(out, "    end{routine} [label=\"end\", shape=ellipse];\n  }}")?;
        }
        for &(from, to, label) in &self.edges {
            write!(out, "  {} -> {}", self.name(from), self.name(to))?;
            match label {
                "" => writeln!(out, ";")?,
                "call" | "back" => writeln!(out, " [label=\"{label}\", style=dashed];")?,
                _ => writeln!(out, " [label=\"{label}\"];")?,
            }
        }
        Ok(())
    }
}
