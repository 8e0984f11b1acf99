//! Value numbering: remembers the work that nodes do, so that it is not done again.

use super::lane_table::{LaneTable, LaneWork};
use super::{Builder, Effort};
use crate::codegen::ssa::{Facts, Node, NodeId, Op, Operands, Scalar, UNUSED, Vector, across};
use crate::il::{Mask, Opcode};
use rustc_hash::FxHashMap;

/// A table with more entries than this is emptied, which bounds its memory.
const MAX_REMEMBERED: usize = 50_000;
/// How many parents up to look, to see whether a node has run. The bound keeps deep nests linear.
const MAX_PARENTS: usize = 16;

#[derive(Default)]
pub(super) struct Remembered {
    /// Arithmetic is remembered lane by lane, so that `a.yx * b.yx` finds the result of `a.xy * b.xy`.
    lanes: LaneTable,
    /// Nodes whose lanes cannot be taken apart, by operation, operands and address.
    nodes: FxHashMap<(Op, Operands, Scalar), NodeId>,
}

impl Builder {
    /// The result of an opcode in the lanes of `mask`: from earlier nodes if they have it all, or else from a new one.
    pub(super) fn number(&mut self, opcode: Opcode, mask: Mask, operands: &Operands) -> Vector {
        if self.effort == Effort::Plain {
            return self.push(Node::new(Op::Alu(opcode), mask, *operands)).vector();
        }
        let work = |lane: usize| LaneWork { opcode, saturate: false, operands: across(operands, lane) };
        self.recall(mask, work).unwrap_or_else(|| {
            let facts = self.facts_of_result(opcode, mask, operands);
            let id = self.push(Node { facts, ..Node::new(Op::Alu(opcode), mask, *operands) });
            self.remember(id, mask, work)
        })
    }

    /// As [`Builder::number`], for clamping to 0..=1.
    pub(super) fn number_saturation(&mut self, mask: Mask, value: Vector) -> Vector {
        let operands = [value, UNUSED, UNUSED];
        let work =
            |lane: usize| LaneWork { opcode: Opcode::Mov, saturate: true, operands: across(&operands, lane) };
        self.recall(mask, work).unwrap_or_else(|| {
            let facts = Facts { is_unit: true, ..Facts::NONE };
            let id =
                self.push(Node { facts, saturate: true, ..Node::new(Op::Alu(Opcode::Mov), mask, operands) });
            self.remember(id, mask, work)
        })
    }

    /// Earlier results for all the lanes of `mask`. To reuse only some would save no instruction, and cost a `MOV`.
    #[inline(always)]
    fn recall(&self, mask: Mask, work: impl Fn(usize) -> LaneWork) -> Option<Vector> {
        let mut result = UNUSED;
        for lane in mask {
            result[lane] = self.remembered.lanes.get(work(lane), &self.graph)?;
            result[lane].node().filter(|&id| self.is_reusable(id))?;
        }
        Some(result)
    }

    /// Records what the lanes of a new node compute, and gives its result. Lanes that do the same work all get the
    /// first one's component, so that the others die.
    #[inline(always)]
    fn remember(&mut self, id: NodeId, mask: Mask, work: impl Fn(usize) -> LaneWork) -> Vector {
        let table = &mut self.remembered.lanes;
        table.make_room(mask.len(), MAX_REMEMBERED, &self.graph);
        let mut result = id.vector();
        for lane in mask {
            let remembered = table.entry(work(lane), &self.graph);
            // An older node could not be reused, and this one is more likely to be.
            if remembered.node() == Some(id) {
                result[lane] = *remembered;
            } else {
                *remembered = result[lane];
            }
        }
        result
    }

    /// As [`Builder::number`], for a node whose lanes cannot be taken apart, such as a lookup or a dot product.
    pub fn number_node(&mut self, mut node: Node) -> NodeId {
        if self.effort == Effort::Plain {
            return self.push(node);
        }
        // Lanes that are not read must not tell two nodes apart.
        let read = node.lanes_read();
        for (operand, read) in node.operands.iter_mut().zip(read) {
            (!read).iter().for_each(|lane| operand[lane] = Scalar::ZERO);
        }
        let key = (node.op, node.operands, node.address);
        if let Some(&id) = self.remembered.nodes.get(&key).filter(|&&id| self.is_reusable(id)) {
            return id;
        }
        let id = self.push(node);
        if self.remembered.nodes.capacity() == 0 {
            // Enough for most shaders, which then never have to grow the table.
            self.remembered.nodes.reserve(7);
        } else if self.remembered.nodes.len() > MAX_REMEMBERED {
            self.remembered.nodes.clear();
        }
        self.remembered.nodes.insert(key, id);
        id
    }

    /// Whether a node has the accuracy that is wanted now, and has run on every path to here.
    ///
    /// It has run if the arm or loop that it is in is still open. The arms of a flattened branch always run, and
    /// their markers are `Nothing`, so for those the next parent up decides.
    fn is_reusable(&self, id: NodeId) -> bool {
        let graph = &self.graph;
        let parents = std::iter::successors(Some(&graph[graph[id].parent]), |node| Some(&graph[node.parent]));
        let decides = |parent: &&Node| parent.is_open || !matches!(parent.op, Op::Nothing);
        graph[id].accuracy == self.accuracy
            && parents.take(MAX_PARENTS).find(decides).is_some_and(|parent| parent.is_open)
    }
}
