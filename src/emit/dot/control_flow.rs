//! The ways that control goes between basic blocks, and the graph of that.

use crate::il::{Block, Control, Shader, Test};
use std::fmt::{self, Write};

/// Characters shown of a name.
pub(super) const MAX_NAME: usize = 80;

pub(super) struct ControlFlow<'s> {
    pub shader: &'s Shader,
    pub blocks: Vec<Block>,
    /// From, to, and a label. After the blocks come the routines' exits, in order.
    pub edges: Vec<(usize, usize, &'static str)>,
}

impl<'s> ControlFlow<'s> {
    pub fn new(shader: &'s Shader) -> ControlFlow<'s> {
        let (blocks, regions): (Vec<Block>, _) = (shader.blocks().collect(), shader.regions());
        let entry = |routine| blocks.partition_point(|block| block.routine < routine);
        let exit = |routine| blocks.len() + routine;
        let following = |block: usize| {
            let routine = blocks[block].routine;
            let is_last = blocks.get(block + 1).is_none_or(|next| next.routine != routine);
            if is_last { exit(routine) } else { block + 1 }
        };
        // The node that follows the block which an instruction ends.
        let after = |index| following(blocks.partition_point(|block| block.instructions.end <= index));
        let mut edges = Vec::new();
        for (here, block) in blocks.iter().enumerate() {
            let next = following(here);
            let Some(index) = block.instructions.clone().next_back() else {
                edges.push((here, next, ""));
                continue;
            };
            let last = &shader.instructions[index];
            let own = || regions[index].own.expect("the instruction is part of a region");
            let innermost_loop = || regions[index].innermost_loop.expect("the jump is in a loop");
            let mut add = |to, label| edges.push((here, to, label));
            let goes_on = match last.opcode.control() {
                Some(Control::If) => {
                    add(next, "yes");
                    add(after(own().otherwise.unwrap_or(own().closer)), "no");
                    false
                }
                Some(Control::Else) => {
                    add(after(own().closer), "");
                    false
                }
                Some(Control::Loop) => {
                    if shader.trip_count(last) == 0 {
                        add(after(own().closer), "never");
                    }
                    true
                }
                Some(Control::EndLoop) => {
                    add(after(own().opener), "again");
                    add(next, "done");
                    false
                }
                Some(Control::Break) => {
                    add(after(innermost_loop().closer), "break");
                    last.condition.test != Test::True
                }
                Some(Control::Continue) => {
                    add(after(innermost_loop().opener), "continue");
                    add(after(innermost_loop().closer), "done");
                    last.condition.test != Test::True
                }
                Some(Control::Return) => {
                    add(exit(block.routine), "return");
                    last.condition.test != Test::True
                }
                Some(Control::Call) => {
                    let callee = usize::from(last.callee);
                    edges.extend([(here, entry(callee), "call"), (exit(callee), next, "back")]);
                    last.condition.test != Test::True
                }
                Some(Control::EndIf) | None => true,
            };
            if goes_on {
                edges.push((here, next, ""));
            }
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
    pub fn draw(&self, out: &mut String) -> fmt::Result {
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
