//! Checks the rules that the passes rely on. Debug builds run it after each pass.
//!
//! 1. Each node runs once, and works on at least one lane.
//! 2. Markers nest. Each `If` has one `Else` and then an `EndIf`, each `Loop` has an `EndLoop`, and those name it as
//!    their parent. `Break` and `Continue` are inside a loop.
//! 3. A node reads only components that an earlier node has made. It reads a fixed temporary or an output only by
//!    being a `Load`.
//! 4. An address is the unmodified result of an `ARL`, and no operand reads such a result.
//! 5. A move writes lanes that its phi has. Only other moves on the same edge run between it and that edge.
//! 6. A loop's phis are the nodes that were made straight after its marker, each followed by its first move.
//! 7. An operand that is read as an integer has no modifiers, unless it is a constant.
//! 8. Once operands have been gathered, each can be one IL source, except those of moves and gathers.

use super::graph::Graph;
use super::node::{Node, Op};
use super::scalar::{NodeId, Scalar};
use crate::il::{DataType, Opcode};

/// How far through the passes a graph is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    /// Operands may be scattered.
    Scattered,
    /// Rule 8 applies.
    Gathered,
}

/// Fails with a sentence that names the first node to break a rule.
pub(crate) fn verify(graph: &Graph, progress: Progress) -> Result<(), String> {
    let order = graph.running_order();
    let mut walk = Walk { graph, progress, has_run: vec![false; graph.nodes.len()], open: Vec::new() };
    for (index, &id) in order.iter().enumerate() {
        walk.visit(id, order.get(index + 1).copied()).map_err(|fault| format!("node %{} {fault}", id.0))?;
    }
    match walk.open.last() {
        Some(marker) => Err(format!("node %{} is never closed", marker.0)),
        None => Ok(()),
    }
}

/// A fault is the rest of a sentence about a node.
type Checked = Result<(), &'static str>;

fn require(holds: bool, fault: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(fault) }
}

struct Walk<'g> {
    graph: &'g Graph,
    progress: Progress,
    /// By node.
    has_run: Vec<bool>,
    /// The `If`, `Else` and `Loop` markers that the walk is inside, the innermost last.
    open: Vec<NodeId>,
}

impl Walk<'_> {
    /// `next` is the node that runs after it.
    fn visit(&mut self, id: NodeId, next: Option<NodeId>) -> Checked {
        let node = &self.graph[id];
        require(!self.has_run[id], "runs twice")?;
        require(!node.mask.is_empty(), "has no lanes")?;
        self.nesting(id)?;
        self.reads(node)?;
        if let Op::Move { phi, edge } = node.op {
            self.phi_move(node, phi, edge, next)?;
        }
        let may_be_scattered =
            self.progress == Progress::Scattered || node.is_move() || node.op == Op::Gather;
        require(may_be_scattered || node.is_gathered(), "has a scattered operand")?;
        self.has_run[id] = true;
        Ok(())
    }

    fn nesting(&mut self, id: NodeId) -> Checked {
        let graph = self.graph;
        let node = &graph[id];
        match node.op {
            Op::If(_) | Op::Loop => self.open.push(id),
            Op::Else => {
                let opened = self.open.pop().filter(|&marker| matches!(graph[marker].op, Op::If(_)));
                require(opened == Some(node.parent), "is an `Else` that does not follow its `If`")?;
                self.open.push(id);
            }
            Op::EndIf => {
                let second_arm = self.open.pop().map(|marker| &graph[marker]);
                let is_own = second_arm.is_some_and(|arm| arm.op == Op::Else && arm.parent == node.parent);
                require(is_own, "is an `EndIf` that does not follow its `Else`")?;
            }
            Op::EndLoop => {
                let opened = self.open.pop().filter(|&marker| graph[marker].op == Op::Loop);
                require(opened == Some(node.parent), "is an `EndLoop` that does not follow its `Loop`")?;
            }
            Op::Break | Op::Continue => {
                let is_in_loop = self.open.iter().rev().any(|&marker| graph[marker].op == Op::Loop);
                require(is_in_loop, "jumps, but is in no loop")?;
            }
            _ => {}
        }
        Ok(())
    }

    fn reads(&self, node: &Node) -> Checked {
        for (index, (operand, read)) in node.operands.iter().zip(node.lanes_read()).enumerate() {
            let is_integer = matches!(node.op, Op::Alu(opcode) | Op::Lookup(opcode, ..) if opcode.source_type(index) == DataType::Integer);
            for scalar in read.iter().map(|lane| operand[lane]) {
                self.is_made(scalar)?;
                require(!scalar.is_writable_register(), "reads a writable register without a load")?;
                require(!self.is_address(scalar), "reads an address as an operand")?;
                require(
                    !is_integer || scalar.is_constant() || !scalar.has_modifiers(),
                    "reads an integer with a modifier",
                )?;
            }
        }
        self.is_made(node.address)?;
        let is_sound = self.is_address(node.address) && !node.address.has_modifiers();
        require(is_sound || node.address == Scalar::ZERO, "has an address that is not the result of an `ARL`")
    }

    fn is_made(&self, scalar: Scalar) -> Checked {
        let Some(id) = scalar.node() else { return Ok(()) };
        let maker = &self.graph[id];
        require(
            maker.needs_register() || matches!(maker.op, Op::View(_)),
            "reads a node that has no result",
        )?;
        require(self.has_run[id], "reads a node that has not run")?;
        require(maker.mask.contains(scalar.component()), "reads a component that is not made")
    }

    fn is_address(&self, scalar: Scalar) -> bool {
        scalar.node().is_some_and(|id| self.graph[id].is(Opcode::Arl))
    }

    fn phi_move(&self, node: &Node, phi: NodeId, edge: NodeId, next: Option<NodeId>) -> Checked {
        let graph = self.graph;
        require(matches!(graph[phi].op, Op::Phi | Op::Output(_)), "moves to a node that is no phi")?;
        require(graph[phi].mask.covers(node.mask), "writes a lane that its phi does not have")?;
        require(graph[edge].is_marker(), "is on an edge that is no marker")?;
        let leads_to_edge = |next: NodeId| {
            next == edge || matches!(graph[next].op, Op::Move { edge: other, .. } if other == edge)
        };
        require(next.is_some_and(leads_to_edge), "is not next to its edge")?;
        let enters_loop = graph[edge].op == Op::Loop;
        require(
            !enters_loop || is_phi_of_loop(graph, phi, edge),
            "writes a phi that does not follow its loop",
        )
    }
}

/// As [`Graph::phis_of_loop`] would say, but in constant time: each phi vouches for the one before it.
fn is_phi_of_loop(graph: &Graph, phi: NodeId, marker: NodeId) -> bool {
    let is_first = phi.0 == marker.0 + 1;
    let follows_another = phi.0 > marker.0 + 2
        && graph[NodeId(phi.0 - 1)].op == Op::Move { phi: NodeId(phi.0 - 2), edge: marker };
    is_first || follows_another
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::ssa::UNUSED;
    use crate::il::{File, Mask, Test};

    const XY: Mask = Mask::first(2);

    fn input() -> [Scalar; 4] {
        Scalar::register(File::Input, 0)
    }

    fn floor(mask: Mask, operand: [Scalar; 4]) -> Node {
        Node::unary(Op::Alu(Opcode::Flr), mask, operand)
    }

    fn marker(op: Op, parent: u32) -> Node {
        Node { parent: NodeId(parent), ..Node::unary(op, Mask::X, UNUSED) }
    }

    fn move_to(phi: u32, edge: u32, mask: Mask) -> Node {
        Node::unary(Op::Move { phi: NodeId(phi), edge: NodeId(edge) }, mask, input())
    }

    /// The nodes get ids from 1. With no `order`, they run as lowering would leave them.
    fn fault(nodes: &[Node], order: &[u32]) -> String {
        let mut graph = Graph::new();
        graph.nodes.extend(nodes);
        graph.order.extend(order.iter().copied().map(NodeId));
        verify(&graph, Progress::Gathered).err().unwrap_or_default()
    }

    #[test]
    fn reads_must_follow_their_writes() {
        let nodes = [floor(XY, input()), floor(XY, NodeId(1).vector())];
        assert_eq!(fault(&nodes, &[]), "");
        assert_eq!(fault(&nodes, &[2, 1]), "node %2 reads a node that has not run");
        assert_eq!(fault(&nodes, &[1, 1]), "node %1 runs twice");
        let nodes = [floor(Mask::X, input()), floor(XY, NodeId(1).vector())];
        assert_eq!(fault(&nodes, &[]), "node %2 reads a component that is not made");
        let nodes = [floor(XY, Scalar::register(File::Temp, 0))];
        assert_eq!(fault(&nodes, &[]), "node %1 reads a writable register without a load");
    }

    #[test]
    fn markers_must_nest() {
        let branch = [marker(Op::If(Test::Less), 0), marker(Op::Else, 1), marker(Op::EndIf, 1)];
        assert_eq!(fault(&branch, &[]), "");
        assert_eq!(fault(&branch, &[1, 2]), "node %2 is never closed");
        assert_eq!(fault(&branch, &[1, 3]), "node %3 is an `EndIf` that does not follow its `Else`");
        assert_eq!(fault(&[marker(Op::Break, 0)], &[]), "node %1 jumps, but is in no loop");
    }

    #[test]
    fn moves_must_keep_to_their_edge_and_phi() {
        let (phi, other) = (Node::without_operands(Op::Phi, Mask::X), floor(XY, input()));
        let (start, end) = (marker(Op::Loop, 0), marker(Op::EndLoop, 1));
        let nodes = [start, phi, move_to(2, 1, Mask::X), other, end];
        assert_eq!(fault(&nodes, &[]), "");
        assert_eq!(fault(&nodes, &[3, 4, 1, 2, 5]), "node %3 is not next to its edge");
        let nodes = [start, phi, move_to(2, 1, XY), end];
        assert_eq!(fault(&nodes, &[]), "node %3 writes a lane that its phi does not have");
        let nodes = [start, other, phi, move_to(3, 1, Mask::X), end];
        assert_eq!(fault(&nodes, &[]), "node %4 writes a phi that does not follow its loop");
    }

    #[test]
    fn gathered_operands_must_be_one_source() {
        let [x, y, ..] = input();
        assert_eq!(fault(&[floor(XY, [x, y.negated(), x, x])], &[]), "node %1 has a scattered operand");
    }
}
