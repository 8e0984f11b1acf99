//! A graph as text, for people to read.
//!
//! Each line is a node, and they are in the order that they run.
//!
//! | notation | meaning |
//! | --- | --- |
//! | `%3.xy = MUL.M a, b` | node 3 works on lanes x and y, at medium precision |
//! | `-%3.yx`, `v0.xyz`, `0.5` | an operand that could be one IL source; only the lanes that are read are shown |
//! | `(%3.x, v0.y, 1.0)` | an operand lane by lane |
//! | `%7.x <- %5.x` | a move to the phi that is node 7, on the edge that follows |
//! | `p2[%4.x of 8 by 3]` | a window of 8 registers, 3 apart, and its address |

use super::graph::Graph;
use super::node::{Node, Op, Window};
use super::scalar::{NodeId, Scalar, Vector, is_one_source};
use crate::check::tree::FunctionId;
use crate::il::{File, Mask, precision_suffix, target_name, test_name};
use std::fmt;

/// The column at which comments start.
const COMMENT_COLUMN: usize = 52;
/// Deeper code is indented no further, so that the text stays linear in size.
const MAX_INDENT: usize = 16;

/// Displays a graph.
pub(crate) struct Listing<'a> {
    pub graph: &'a Graph,
    pub function_name: &'a dyn Fn(FunctionId) -> &'a str,
    /// What to say beside a node, if anything.
    pub comment: &'a dyn Fn(NodeId) -> Option<String>,
}

impl fmt::Display for Listing<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut depth = 1_usize;
        for id in self.graph.running_order() {
            let op = self.graph[id].op;
            depth = depth.saturating_sub(matches!(op, Op::Else | Op::EndIf | Op::EndLoop).into());
            let line = "  ".repeat(depth.min(MAX_INDENT)) + &self.node(id);
            match (self.comment)(id) {
                Some(comment) => writeln!(out, "{line:COMMENT_COLUMN$} # {comment}")?,
                None => writeln!(out, "{line}")?,
            }
            depth += usize::from(matches!(op, Op::If(_) | Op::Else | Op::Loop));
        }
        Ok(())
    }
}

impl Listing<'_> {
    fn node(&self, id: NodeId) -> String {
        let node = &self.graph[id];
        let (mask, operands) = (node.mask, self.operands(node));
        let computes = |name: &str, rest: &str| {
            let saturate = if node.saturate { "_SAT" } else { "" };
            let precision =
                node.accuracy.in_il().map_or(String::new(), |it| format!(".{}", precision_suffix(it)));
            format!("%{}.{mask} = {name}{saturate}{precision} {rest}", id.0).trim_end().to_owned()
        };
        match node.op {
            Op::Nothing => "nothing".into(),
            Op::Alu(opcode) => computes(opcode.mnemonic(), &operands),
            Op::Lookup(opcode, target, offset, sampler) => {
                let sampler = self.window(sampler, node);
                let offset = if offset == [0; 3] {
                    String::new()
                } else {
                    format!(", {:?}", &offset[..target.axes()])
                };
                computes(
                    opcode.mnemonic(),
                    &format!("{operands}, {sampler}, {}{offset}", target_name(target)),
                )
            }
            Op::Kill => format!("kill {operands}"),
            Op::View(window) => format!("%{}.{mask} = view {}", id.0, self.window(window, node)),
            Op::Load(window) => computes("load", &self.window(window, node)),
            Op::Store(window) => format!("store {}.{mask}, {operands}", self.window(window, node)),
            Op::Gather => computes("gather", &operands),
            Op::Phi => computes("phi", ""),
            Op::Output(index) => computes("output", &register(File::Output, index.into())),
            Op::Move { phi, .. } => format!("%{}.{mask} <- {operands}", phi.0),
            Op::If(test) => format!("if {} {operands}", test_name(test)),
            Op::Else => "else".into(),
            Op::EndIf => "endif".into(),
            Op::Loop => format!("loop {operands}"),
            Op::EndLoop => "endloop".into(),
            Op::Break => "break".into(),
            Op::Continue => "continue".into(),
            Op::Call(function) => format!("call {}", (self.function_name)(function)),
            Op::Return => "return".into(),
            Op::End => "end".into(),
        }
    }

    fn operands(&self, node: &Node) -> String {
        let read = node.operands.iter().zip(node.lanes_read()).filter(|(_, mask)| !mask.is_empty());
        read.map(|(operand, mask)| self.vector(operand, mask)).collect::<Vec<_>>().join(", ")
    }

    fn vector(&self, vector: &Vector, mask: Mask) -> String {
        let first = vector[mask.lowest()];
        if first.is_constant() && mask.iter().all(|lane| vector[lane] == first) {
            self.scalar(first)
        } else if !first.is_constant() && is_one_source(vector, mask) {
            let letters = mask.iter().map(|lane| Mask::only(vector[lane].component()).to_string());
            with_components(first, &letters.collect::<String>())
        } else {
            format!("({})", mask.iter().map(|lane| self.scalar(vector[lane])).collect::<Vec<_>>().join(", "))
        }
    }

    fn scalar(&self, scalar: Scalar) -> String {
        match self.graph.bits(scalar) {
            Some(bits) if bits.looks_like_integer() => format!("{}i", i32::from(bits)),
            Some(bits) => format!("{:?}", bits.float()),
            None => with_components(scalar, &Mask::only(scalar.component()).to_string()),
        }
    }

    fn window(&self, Window { file, first, length, stride }: Window, node: &Node) -> String {
        let first = register(file, first.into());
        match node.address.node() {
            Some(_) => format!("{first}[{} of {length} by {stride}]", self.scalar(node.address)),
            None => first,
        }
    }
}

fn register(file: File, index: u32) -> String {
    format!("{}{index}", char::from(file.letter()))
}

/// The node or register that a scalar is part of, with these components and the scalar's modifiers.
fn with_components(scalar: Scalar, components: &str) -> String {
    let name = scalar.file().map_or(format!("%{}", scalar.index()), |file| register(file, scalar.index()));
    let sign = if scalar.is_negated() { "-" } else { "" };
    let bar = if scalar.is_absolute() { "|" } else { "" };
    format!("{sign}{bar}{name}.{components}{bar}")
}
