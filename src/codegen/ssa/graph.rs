//! One routine's nodes, and questions about how a value is made.

use super::node::{Node, Op};
use super::scalar::{NodeId, Operands, Scalar, Vector, across, is_one_source};
use crate::bits::Bits;
use crate::il::{Mask, Opcode};
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use std::ops::{Index, IndexMut};

/// One routine.
#[derive(Default)]
pub(crate) struct Graph {
    /// Every node ever made, the dead ones too. None is removed, so that ids stay valid.
    pub nodes: Vec<Node>,
    /// The constants that scalars name. They are kept without their sign bit, which is a scalar's negation, so that
    /// `2` and `-2` are seen to be related. A pattern that is a NaN is kept whole, and so is the least integer.
    pub constants: Vec<Bits>,
    /// The live nodes, in the order that they run. Empty until the graph has been pruned.
    pub order: Vec<NodeId>,
}

/// The one node that makes all the lanes of a vector.
pub(crate) struct Producer {
    pub id: NodeId,
    /// The scalar in the vector's first lane. The other lanes have the same modifiers.
    pub first: Scalar,
    /// The node's operands, rearranged so that each of their lanes goes into the same lane of the vector.
    pub operands: Operands,
}

impl Graph {
    pub fn new() -> Graph {
        // These capacities suffice for most shaders.
        let (mut nodes, mut constants) = (Vec::with_capacity(64), Vec::with_capacity(16));
        nodes.push(Node { is_open: true, ..Node::without_operands(Op::Nothing, Mask::X) });
        constants.extend([Bits::ZERO, Bits::from(1.0)]);
        Graph { nodes, constants, order: Vec::new() }
    }

    pub fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// The ids of all the nodes but the root, oldest first.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (1..self.nodes.len() as u32).map(NodeId)
    }

    /// The members of the list that a phi or a `Loop` starts.
    pub fn list(&self, head: NodeId) -> impl Iterator<Item = NodeId> {
        let next = |id: NodeId| Some(self[id].next_in_list).filter(|&next| next != NodeId::ROOT);
        std::iter::successors(next(head), move |&id| next(id))
    }

    /// The phis of a loop. Lowering makes them straight after the `Loop` marker, each followed by its first move.
    pub fn phis_of_loop(&self, marker: NodeId) -> impl Iterator<Item = NodeId> {
        let following = (marker.0 + 1..self.nodes.len() as u32).step_by(2).map(NodeId);
        following.take_while(|&id| self[id].op == Op::Phi)
    }

    /// Appends the nodes that work on some lane, in the order that they run. That is the order of their ids, but for moves:
    /// a branch's phi and its moves are made once both arms are known, but each move runs just before its edge.
    pub fn list_in_running_order(&self, order: &mut Vec<NodeId>, arena: &Bump) {
        let (mut others, mut moves) =
            (ArenaVec::with_capacity_in(self.nodes.len(), arena), ArenaVec::with_capacity_in(16, arena));
        for (id, node) in (0..).map(NodeId).zip(&self.nodes).filter(|(_, node)| !node.mask.is_empty()) {
            match node.op {
                Op::Nothing => {}
                Op::Move { edge, .. } => moves.push((edge, id)),
                _ => others.push(id),
            }
        }
        moves.sort_unstable();
        let mut rest = &others[..];
        for on_edge in moves.chunk_by(|a, b| a.0 == b.0) {
            let before;
            (before, rest) = rest.split_at(rest.partition_point(|&id| id < on_edge[0].0));
            order.extend_from_slice(before);
            order.extend(on_edge.iter().map(|&(_, id)| id));
        }
        order.extend_from_slice(rest);
    }

    /// Empties [`Graph::order`] for a pass to fill again, and gives what it held.
    pub fn take_order<'a>(&mut self, arena: &'a Bump) -> &'a [NodeId] {
        let order = arena.alloc_slice_copy(&self.order);
        self.order.clear();
        order
    }

    /// The nodes in the order that they run. Until the graph has been pruned, the dead ones are among them.
    pub fn running_order(&self) -> Vec<NodeId> {
        let mut order = self.order.clone();
        if order.is_empty() {
            self.list_in_running_order(&mut order, &Bump::new());
        }
        order
    }

    /// The value of a scalar that is a constant. Negation leaves a NaN as it is, so that folding never makes a second
    /// pattern of NaN.
    #[inline]
    pub fn bits(&self, scalar: Scalar) -> Option<Bits> {
        let kept = scalar.is_constant().then(|| self.constants[scalar.index() as usize])?;
        Some(if scalar.is_negated() && !kept.float().is_nan() { kept.negated() } else { kept })
    }

    /// The value of a scalar that is a constant, taken as a float.
    #[inline]
    pub fn float(&self, scalar: Scalar) -> Option<f32> {
        self.bits(scalar).map(Bits::float)
    }

    /// The node whose result a scalar is part of, if that result gets a register of its own. A view does not.
    pub fn allocated_node(&self, scalar: Scalar) -> Option<NodeId> {
        scalar.node().filter(|&id| !matches!(self[id].op, Op::View(_)))
    }

    /// The opcode and the operands that give a scalar, before its own modifiers, if a lanewise node makes it and
    /// does not saturate.
    pub fn definition(&self, scalar: Scalar) -> Option<(Opcode, [Scalar; 3])> {
        let node = &self[scalar.node()?];
        let opcode = node.lanewise_opcode().filter(|_| !node.saturate)?;
        Some((opcode, across(&node.operands, scalar.component())))
    }

    /// The node that makes all the lanes of `mask`, if it has this opcode and does not saturate.
    #[inline]
    pub fn producer(&self, vector: &Vector, mask: Mask, opcode: Opcode) -> Option<Producer> {
        let first = vector[mask.lowest()];
        let id = first.node()?;
        let node = &self[id];
        if !node.is(opcode) || node.saturate || !is_one_source(vector, mask) {
            return None;
        }
        let [x, y, z, w] = vector.map(Scalar::component);
        let rearranged = |operand: &Vector| [operand[x], operand[y], operand[z], operand[w]];
        let [a, b, c] = &node.operands;
        Some(Producer { id, first, operands: [rearranged(a), rearranged(b), rearranged(c)] })
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id]
    }
}
