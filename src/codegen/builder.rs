//! The only way to make a node while lowering. It folds, simplifies and reuses as it goes.

use super::ssa::{Facts, Graph, Lane, Node, NodeId, Op, Vector, across, first_lanes, share_port};
use crate::Precision;
use crate::builtins::Machine;
use crate::il::{File, Opcode, Shape, eval, lanes};
use rustc_hash::FxHashMap;

/// How far the builder may go.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    /// Only folds constants.
    Plain,
    /// Makes any rewrite that keeps every bit but the sign of zero, as invariance needs.
    Exact,
    /// May also round differently, and take zero times anything as zero.
    Relaxed,
}

/// What running a node that could be skipped costs, in ALU instructions.
const LOOKUP_COST: u64 = 4;
/// The cost of a node that must not run unless its branch is taken.
const EFFECT_COST: u64 = 1 << 20;

/// How many values are remembered for reuse. Past this the tables start afresh, which bounds their memory.
const REMEMBERED: usize = 50_000;

pub(super) struct Builder {
    pub graph: Graph,
    pub effort: Effort,
    /// The precision, source offset and parent that new nodes get.
    pub precision: Option<Precision>,
    pub offset: u32,
    pub region: NodeId,
    /// The sum of the costs of all nodes so far.
    pub cost: u64,
    constants: FxHashMap<u32, u32>,
    known_lanes: FxHashMap<(u64, u64), Lane>,
    known_nodes: FxHashMap<(Op, [Vector; 3], Lane), NodeId>,
}

pub(super) fn commutes(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Add | Mul | Min | Max | Seq | Sne)
}

impl Builder {
    pub fn new(effort: Effort) -> Builder {
        Builder {
            graph: Graph::new(),
            effort,
            precision: None,
            offset: 0,
            region: NodeId::ROOT,
            cost: 0,
            constants: FxHashMap::default(),
            known_lanes: FxHashMap::default(),
            known_nodes: FxHashMap::default(),
        }
    }

    /// Adds a node as it is.
    pub fn push(&mut self, node: Node) -> NodeId {
        self.cost += match node.op {
            Op::If(_) | Op::Else | Op::View(_) => 0,
            Op::Alu(_) | Op::Load(_) | Op::Kill => 1,
            Op::Lookup(..) => LOOKUP_COST,
            _ => EFFECT_COST,
        };
        self.graph.add(Node { precision: self.precision, offset: self.offset, parent: self.region, ..node })
    }

    /// Adds `link` to the chain that starts at `head`.
    pub fn chain(&mut self, head: NodeId, link: NodeId) {
        self.graph[link].chain = std::mem::replace(&mut self.graph[head].chain, link);
    }

    /// Whether a node has surely run by now, at the precision that is wanted now.
    fn is_reusable(&self, id: NodeId) -> bool {
        // A flattened branch's code belongs to the region around it. Deep nests are not worth following.
        let regions = std::iter::successors(Some(&self.graph[id]), |node| Some(&self.graph[node.parent]));
        self.graph[id].precision == self.precision
            && regions
                .skip(1)
                .take(16)
                .find(|r| r.open || !matches!(r.op, Op::Nothing))
                .is_some_and(|r| r.open)
    }

    /// Adds a node that is not lanewise, unless the same one can be reused.
    pub fn intern(&mut self, mut node: Node) -> NodeId {
        if self.effort == Effort::Plain {
            return self.push(node);
        }
        let reads = node.reads();
        for (operand, read) in node.operands.iter_mut().zip(reads) {
            lanes(!read & 15).for_each(|lane| operand[lane] = Lane::ZERO);
        }
        let key = (node.op, node.operands, node.address);
        if let Some(&id) = self.known_nodes.get(&key).filter(|&&id| self.is_reusable(id)) {
            return id;
        }
        let id = self.push(node);
        if self.known_nodes.capacity() == 0 {
            self.known_nodes.reserve(14);
        } else if self.known_nodes.len() > REMEMBERED {
            self.known_nodes.clear();
        }
        self.known_nodes.insert(key, id);
        id
    }

    fn key(opcode: Opcode, [a, b, c]: [Lane; 3]) -> (u64, u64) {
        let (a, b) = if commutes(opcode) { (a.min(b), a.max(b)) } else { (a, b) };
        (a.bits() << 32 | b.bits(), c.bits() << 8 | opcode as u64)
    }

    /// The lanes of `mask`, if all of them have been computed before. Reusing only some would
    /// trade an instruction for a gathering move.
    fn recall(&self, opcode: Opcode, mask: u8, operands: &[Vector; 3]) -> Option<Vector> {
        let mut result = [Lane::ZERO; 4];
        for lane in lanes(mask) {
            result[lane] = *self.known_lanes.get(&Builder::key(opcode, across(operands, lane)))?;
            result[lane].node().filter(|&id| self.is_reusable(id))?;
        }
        Some(result)
    }

    /// Makes one node for the lanes of `mask`, in which equal lanes are computed once.
    pub fn number(&mut self, opcode: Opcode, mask: u8, operands: [Vector; 3]) -> Vector {
        if self.effort == Effort::Plain {
            return self.push(Node::new(Op::Alu(opcode), mask, operands)).lanes();
        }
        if let Some(result) = self.recall(opcode, mask, &operands) {
            return result;
        }
        let facts = self.facts_of_result(opcode, mask, &operands);
        let saturate = opcode == Opcode::Mov;
        let id = self.push(Node { facts, saturate, ..Node::new(Op::Alu(opcode), mask, operands) });
        let mut result = id.lanes();
        if self.known_lanes.capacity() == 0 {
            self.known_lanes.reserve(224);
        } else if self.known_lanes.len() > REMEMBERED {
            self.known_lanes.clear();
        }
        for lane in lanes(mask) {
            let known = self.known_lanes.entry(Builder::key(opcode, across(&operands, lane)));
            let known = known.or_insert(result[lane]);
            if known.node() != Some(id) {
                *known = result[lane];
            }
            result[lane] = *known;
        }
        result
    }

    /// Applies an opcode that works on single lanes to those of `mask`. `Mov` means `MOV_SAT`.
    pub fn compute(&mut self, opcode: Opcode, mask: u8, mut operands: [Vector; 3]) -> Vector {
        if commutes(opcode) && lanes(mask).all(|lane| operands[0][lane].is_constant()) {
            operands.swap(0, 1);
        }
        let (mut result, mut rest) = ([Lane::ZERO; 4], 0u8);
        for lane in lanes(mask) {
            match self.reduce(opcode, across(&operands, lane)) {
                Some(reduced) => result[lane] = reduced,
                None => rest |= 1 << lane,
            }
        }
        if rest == 0 {
            return result;
        }
        let is_scalar = matches!(opcode.shape(), Shape::Replicated(_));
        if !is_scalar && rest != mask {
            // A lane that rides along for free stays, so that the result is in one register.
            let needed = rest;
            for lane in lanes(mask & !needed) {
                let beside = |other: usize| {
                    operands.iter().all(|operand| operand[lane].port() == operand[other].port())
                };
                rest |= u8::from(lanes(needed).any(beside)) << lane;
            }
        }
        let rewritten =
            if self.effort > Effort::Plain { self.rewrite(opcode, rest, &operands) } else { None };
        let computed = match rewritten {
            None if !is_scalar && rest == mask => return self.number(opcode, rest, operands),
            Some(computed) => computed,
            None if is_scalar => [0, 1, 2, 3].map(|lane| match rest >> lane & 1 {
                0 => Lane::ZERO,
                _ => self.number(opcode, 1, operands.map(|operand| [operand[lane]; 4]))[0],
            }),
            None => self.number(opcode, rest, operands),
        };
        lanes(rest).for_each(|lane| result[lane] = computed[lane]);
        result
    }

    pub fn binary(&mut self, opcode: Opcode, mask: u8, a: Vector, b: Vector) -> Vector {
        self.compute(opcode, mask, [a, b, [Lane::ZERO; 4]])
    }

    pub fn scalar(&mut self, opcode: Opcode, a: Lane, b: Lane) -> Lane {
        self.binary(opcode, 1, [a; 4], [b; 4])[0]
    }

    pub fn not(&mut self, truth: Lane) -> Lane {
        self.scalar(Opcode::Seq, truth, Lane::ZERO)
    }

    fn values(&self, vector: &Vector, width: usize) -> Option<[f32; 4]> {
        let mut values = [0.0; 4];
        for (value, &lane) in values.iter_mut().zip(&vector[..width]) {
            *value = self.graph.value(lane)?;
        }
        Some(values)
    }

    /// An opcode whose result depends on the first `width` lanes of two operands.
    fn whole(&mut self, opcode: Opcode, width: usize, mask: u8, a: Vector, b: Vector) -> Vector {
        if let (Some(a), Some(b)) = (self.values(&a, width), self.values(&b, width)) {
            return eval::vector(opcode, [a, b, b].map(|it| it.map(Into::into)))
                .map(|value| self.constant(value.float()));
        }
        self.intern(Node::new(Op::Alu(opcode), mask, [a, b, [Lane::ZERO; 4]])).lanes()
    }
}

impl Machine for Builder {
    type Scalar = Lane;

    fn constant(&mut self, value: f32) -> Lane {
        // Platforms differ in the NaN that they make, and the IL must not.
        let value = if value.is_nan() { f32::from_bits(0x7FC0_0000) } else { value };
        let magnitudes = &mut self.graph.magnitudes;
        let index = match value.abs() {
            0.0 => 0,
            1.0 => 1,
            magnitude => {
                if self.constants.capacity() == 0 {
                    self.constants.reserve(28);
                }
                *self.constants.entry(magnitude.to_bits()).or_insert_with(|| {
                    magnitudes.push(magnitude);
                    magnitudes.len() as u32 - 1
                })
            }
        };
        Lane::of(File::Constant, index, 0).negated_if(value.is_sign_negative())
    }

    fn negate(&mut self, lane: Lane) -> Lane {
        lane.negated()
    }

    fn absolute(&mut self, lane: Lane) -> Lane {
        if self.facts(lane.plain()).include(Facts::UNIT) { lane.plain() } else { lane.absolute() }
    }

    fn lanewise(&mut self, opcode: Opcode, width: usize, operands: &[Vector]) -> Vector {
        let operands = [0, 1, 2].map(|place| operands.get(place).copied().unwrap_or([Lane::ZERO; 4]));
        self.compute(opcode, first_lanes(width), operands)
    }

    fn dot(&mut self, width: usize, mut a: Vector, mut b: Vector) -> Lane {
        let mut kept = 0;
        for lane in 0..width {
            if self.effort < Effort::Relaxed || !(a[lane].is_zero() || b[lane].is_zero()) {
                (a[kept], b[kept]) = (a[lane], b[lane]);
                kept += 1;
            }
        }
        if kept == 4 && b[3] == Lane::ONE && !share_port(&b, 15) {
            std::mem::swap(&mut a, &mut b);
        }
        match kept {
            0 => Lane::ZERO,
            1 => self.scalar(Opcode::Mul, a[0], b[0]),
            4 if a[3] == Lane::ONE && !share_port(&a, 15) => self.whole(Opcode::Dph, 4, 1, a, b)[0],
            _ => self.whole([Opcode::Dp2, Opcode::Dp3, Opcode::Dp4][kept - 2], kept, 1, a, b)[0],
        }
    }

    fn cross(&mut self, a: Vector, b: Vector) -> Vector {
        self.whole(Opcode::Xpd, 3, 0b111, a, b)
    }

    fn scatter(&self, vector: &[Lane]) -> usize {
        if vector.iter().all(|lane| lane.port() == vector[0].port()) {
            return 0;
        }
        let is_new =
            |&(place, lane): &(usize, &Lane)| vector[..place].iter().all(|l| l.port() != lane.port());
        vector.iter().enumerate().filter(is_new).count() - 1
    }
}
