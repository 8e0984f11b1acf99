//! The only way to make a node while lowering.
//!
//! Asked for an operation, the builder gives scalars that hold its result, and makes as few nodes as it can.
//! It tries these in turn:
//!
//! 1. *Reducing* a lane finds a scalar that holds its result already: a folded constant, or `x` for `x * 1`.
//! 2. *Rewriting* the other lanes finds cheaper operations, such as a product for a division by 4.
//! 3. *Numbering* finds an earlier node that did the same work.
//!
//! So lowering always knows whether a value is a constant, which is what lets it unroll loops and drop branches.

mod conditions;
mod facts;
mod integers;
mod lane_table;
mod machine;
mod numbering;
mod simplify;

use super::ssa::{Accuracy, Graph, Node, NodeId, Op, Operands, Scalar, UNUSED, Vector, across, all_lanes};
use crate::bits::Bits;
use crate::il::{DataType, Mask, Opcode, Property, Shape};
use numbering::Remembered;
use rustc_hash::FxHashMap;

/// How far the builder may go. Each level includes the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    /// It folds constants, and neither simplifies nor reuses. This is `-O0`.
    Plain,
    /// It makes any change that keeps every bit of the result but the sign of zero, as invariance needs.
    Exact,
    /// It may also round differently, and take zero times anything as zero.
    Relaxed,
}

/// What a texture lookup costs, in arithmetic instructions.
const LOOKUP_COST: u64 = 4;
/// The cost of a node that must not run unless its branch is taken. No branch that holds one is cheap.
const PROHIBITIVE_COST: u64 = 1 << 20;

pub(super) struct Builder {
    pub graph: Graph,
    pub effort: Effort,
    /// The shader has 32-bit integers, so the bits of -0 may be the least integer, whose sign does matter.
    has_integers: bool,
    /// That constant, once it has been made.
    least_integer: Option<Scalar>,
    /// New nodes get this accuracy, and an old one is reused only if it has the same. Nothing restores it, so a caller
    /// sets it before each operation.
    pub accuracy: Accuracy,
    /// New nodes get this offset in the source text, and this parent.
    pub offset: u32,
    pub parent: NodeId,
    /// What it would cost to run every node so far. Lowering takes differences, to see if a branch is cheap.
    pub cost: u64,
    /// The index of each of [`Graph::constants`] but 0 and 1.
    constant_indices: FxHashMap<Bits, u32>,
    remembered: Remembered,
    /// How many rewrites are in progress, each inside the one before.
    rewrite_depth: u32,
}

impl Builder {
    pub fn new(effort: Effort, has_integers: bool) -> Builder {
        Builder {
            graph: Graph::new(),
            effort,
            has_integers,
            least_integer: None,
            accuracy: Accuracy::Exact,
            offset: 0,
            parent: NodeId::ROOT,
            cost: 0,
            constant_indices: FxHashMap::default(),
            remembered: Remembered::default(),
            rewrite_depth: 0,
        }
    }

    /// Adds a node without trying to do better.
    pub fn push(&mut self, node: Node) -> NodeId {
        self.cost += match node.op {
            Op::If(_) | Op::Else | Op::View(_) => 0,
            Op::Alu(_) | Op::Load(_) | Op::Kill => 1,
            Op::Lookup(..) => LOOKUP_COST,
            _ => PROHIBITIVE_COST,
        };
        self.graph.add(Node { accuracy: self.accuracy, offset: self.offset, parent: self.parent, ..node })
    }

    /// Adds a marker that has no operand.
    pub fn marker(&mut self, op: Op) -> NodeId {
        self.push(Node::without_operands(op, Mask::X))
    }

    /// Makes a marker the parent of the nodes that follow.
    pub fn enter(&mut self, marker: NodeId) {
        self.graph[marker].is_open = true;
        self.parent = marker;
    }

    /// Adds a `Break`, a `Continue` or the `EndLoop` of the loop that starts at the marker `start`.
    pub fn jump(&mut self, start: NodeId, op: Op) -> NodeId {
        let jump = self.marker(op);
        self.add_to_list(start, jump);
        jump
    }

    /// Has the lanes of `mask` go to a phi when control reaches the marker `edge`.
    pub fn move_on_edge(&mut self, edge: NodeId, phi: NodeId, mask: Mask, values: Vector) {
        let id = self.push(Node::unary(Op::Move { phi, edge }, mask, values));
        self.add_to_list(phi, id);
        let (offset, accuracy) = (self.graph[edge].offset, self.graph[phi].accuracy);
        let node = &mut self.graph[id];
        (node.parent, node.offset, node.accuracy) = (edge, offset, accuracy);
    }

    fn add_to_list(&mut self, head: NodeId, member: NodeId) {
        self.graph[member].next_in_list = std::mem::replace(&mut self.graph[head].next_in_list, member);
    }

    /// The scalar that has exactly these bits.
    pub fn constant(&mut self, bits: Bits) -> Scalar {
        const ONE: Bits = Bits(1.0_f32.to_bits());
        let is_kept_whole = bits.float().is_nan() || (self.has_integers && bits == i32::MIN.into());
        let kept = if is_kept_whole { bits } else { bits.absolute() };
        let scalar = match kept {
            Bits::ZERO => Scalar::ZERO,
            ONE => Scalar::ONE,
            _ => {
                if self.constant_indices.capacity() == 0 {
                    // Enough for most shaders, which then never have to grow the table.
                    self.constant_indices.reserve(28);
                }
                let constants = &mut self.graph.constants;
                Scalar::constant(*self.constant_indices.entry(kept).or_insert_with(|| {
                    constants.push(kept);
                    constants.len() as u32 - 1
                }))
            }
        };
        if kept == i32::MIN.into() {
            self.least_integer = Some(scalar);
        }
        scalar.negated_if(kept != bits)
    }

    pub fn float(&mut self, value: f32) -> Scalar {
        self.constant(value.into())
    }

    /// Applies an opcode to each lane of `mask`. It is lanewise, or one such as `SIN` that reads only lane x, of
    /// which each lane then needs a node of its own.
    pub fn compute(&mut self, opcode: Opcode, mask: Mask, mut operands: Operands) -> Vector {
        if opcode.source_type(0) == DataType::Integer {
            operands = operands.map(|operand| self.as_integers(mask, operand));
        } else if self.least_integer.is_some() && matches!(opcode, Opcode::Add | Opcode::Mul) {
            operands = operands.map(|operand| self.as_floats(operand));
        }
        // The rules look for a constant on the right.
        if opcode.has(Property::Commutes) && all_lanes(&operands[0], mask, Scalar::is_constant) {
            operands.swap(0, 1);
        }
        let (mut result, unreduced) = reduce_lanes(mask, |lane| self.reduce(opcode, across(&operands, lane)));
        if unreduced.is_empty() {
            return result;
        }

        let is_lanewise = matches!(opcode.shape(), Shape::Lanewise(_));
        let lanes = if is_lanewise { with_free_riders(unreduced, mask, &operands) } else { unreduced };
        let computed = match self.rewrite(opcode, lanes, &operands) {
            Some(rewritten) => rewritten,
            None if is_lanewise => self.number(opcode, lanes, &operands),
            None => self.number_lane_by_lane(opcode, lanes, &operands),
        };
        if lanes == mask {
            return computed;
        }
        lanes.iter().for_each(|lane| result[lane] = computed[lane]);
        result
    }

    fn number_lane_by_lane(&mut self, opcode: Opcode, mask: Mask, operands: &Operands) -> Vector {
        let mut result = UNUSED;
        for lane in mask {
            result[lane] = self.number(opcode, Mask::X, &operands.map(|operand| [operand[lane]; 4]))[0];
        }
        result
    }

    pub fn unary(&mut self, opcode: Opcode, mask: Mask, a: Vector) -> Vector {
        self.compute(opcode, mask, [a, UNUSED, UNUSED])
    }

    pub fn binary(&mut self, opcode: Opcode, mask: Mask, a: Vector, b: Vector) -> Vector {
        self.compute(opcode, mask, [a, b, UNUSED])
    }

    /// Applies an opcode to two scalars.
    pub fn on_scalars(&mut self, opcode: Opcode, a: Scalar, b: Scalar) -> Scalar {
        self.binary(opcode, Mask::X, [a; 4], [b; 4])[0]
    }

    /// Clamps each lane of `mask` to 0..=1. The node is a `MOV` that saturates, until `fuse` finds a better one.
    fn saturate(&mut self, mask: Mask, value: Vector) -> Vector {
        let (mut result, unreduced) = reduce_lanes(mask, |lane| self.reduce_saturation(value[lane]));
        if !unreduced.is_empty() {
            let lanes = with_free_riders(unreduced, mask, &[value, UNUSED, UNUSED]);
            let saturated = self.number_saturation(lanes, value);
            lanes.iter().for_each(|lane| result[lane] = saturated[lane]);
        }
        result
    }

    /// Builds nodes that take over the work of another, whose accuracy this is. They may be no coarser than it.
    fn absorbing<T>(&mut self, accuracy: Accuracy, build: impl FnOnce(&mut Self) -> T) -> T {
        let own = self.accuracy;
        self.accuracy = own.max(accuracy);
        let built = build(self);
        self.accuracy = own;
        built
    }
}

/// The results that `reduce` finds for the lanes of `mask`, and the lanes for which it finds none.
#[inline(always)]
fn reduce_lanes(mask: Mask, mut reduce: impl FnMut(usize) -> Option<Scalar>) -> (Vector, Mask) {
    let (mut result, mut unreduced) = (UNUSED, Mask::NONE);
    for lane in mask {
        match reduce(lane) {
            Some(reduced) => result[lane] = reduced,
            None => unreduced |= Mask::only(lane),
        }
    }
    (result, unreduced)
}

/// The `needed` lanes, and those others of `mask` that read the same sources as one of them.
///
/// In `v * vec2(2, 1)` lane y reduces to `v.y`. But the instruction for lane x can compute it too at no cost, and
/// then the result is in one register, where otherwise a `MOV` would have to gather it.
#[inline]
fn with_free_riders(needed: Mask, mask: Mask, operands: &Operands) -> Mask {
    let read_alike = |a: usize, b: usize| operands.iter().all(|it| it[a].shares_source_with(it[b]));
    needed | (mask - needed).filter(|lane| needed.iter().any(|other| read_alike(lane, other)))
}
