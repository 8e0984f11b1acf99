//! The private form that code is optimised in: vector nodes in one list, with an operand for each lane.
//!
//! Control flow is markers in the same list. A `Phi` is a place that `Move`s write on the edges into
//! a join; a loop's phis also carry its results out. Apart from that, every lane is written once.

use crate::Precision;
use crate::il::{File, Opcode, Shape, Target, Test};
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NodeId(pub u32);

impl NodeId {
    /// The region that holds everything; also the end of a chain.
    pub const ROOT: NodeId = NodeId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn lane(self, component: usize) -> Lane {
        Lane(self.0 << 4 | (component as u32) << 2)
    }

    pub fn lanes(self) -> Vector {
        [0, 1, 2, 3].map(|component| self.lane(component))
    }
}

/// One scalar: a component of a node or register, or a constant, with its sign modifiers.
///
/// From the top: 3 bits of origin, 25 of index, 2 of component, then absolute and negate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Lane(u32);

pub(super) type Vector = [Lane; 4];

/// The files that a lane can name, by origin. Origin 0 is a node.
const FILES: [File; 7] =
    [File::Temp, File::Input, File::Output, File::Uniform, File::Constant, File::Sampler, File::Address];

impl Lane {
    pub const ZERO: Lane = Lane::of(File::Constant, 0, 0);
    pub const ONE: Lane = Lane::of(File::Constant, 1, 0);
    /// More nodes or constants than this do not fit.
    pub const MAX_INDEX: u32 = (1 << 25) - 1;

    /// For `Constant`, the index is a place in [`Graph::magnitudes`].
    pub const fn of(file: File, index: u32, component: usize) -> Lane {
        Lane((file as u32 + 1) << 29 | index << 4 | (component as u32) << 2)
    }

    pub fn bits(self) -> u64 {
        self.0.into()
    }

    pub fn node(self) -> Option<NodeId> {
        (self.0 >> 29 == 0).then_some(NodeId(self.0 >> 4))
    }

    pub fn file(self) -> Option<File> {
        FILES.get(((self.0 >> 29) as usize).wrapping_sub(1)).copied()
    }

    pub fn is_constant(self) -> bool {
        self.0 >> 29 == File::Constant as u32 + 1
    }

    pub fn is_zero(self) -> bool {
        self.plain() == Lane::ZERO
    }

    pub fn index(self) -> u32 {
        self.0 >> 4 & Lane::MAX_INDEX
    }

    pub fn component(self) -> usize {
        (self.0 >> 2 & 3) as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn is_absolute(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn modifiers(self) -> u32 {
        self.0 & 3
    }

    pub fn plain(self) -> Lane {
        Lane(self.0 & !3)
    }

    pub fn negated(self) -> Lane {
        Lane(self.0 ^ 1)
    }

    pub fn negated_if(self, negate: bool) -> Lane {
        Lane(self.0 ^ u32::from(negate))
    }

    pub fn absolute(self) -> Lane {
        if self.is_constant() { self.plain() } else { Lane(self.0 & !1 | 2) }
    }

    /// `self`, seen through the modifiers of `other`.
    pub fn modified_like(self, other: Lane) -> Lane {
        if other.is_absolute() { self.absolute() } else { self }.negated_if(other.is_negated())
    }

    /// Lanes with the same port can be one IL source: all constants, or one register and one sign.
    pub fn port(self) -> u32 {
        if self.is_constant() { Lane::ZERO.0 } else { self.0 & !0b1100 }
    }
}

/// The lanes of a vector for which something holds, found without branching.
#[inline(always)]
pub(super) fn lanes_where(vector: &Vector, holds: impl Fn(Lane) -> bool) -> u8 {
    let bit = |lane: usize| u8::from(holds(vector[lane])) << lane;
    bit(0) | bit(1) | bit(2) | bit(3)
}

/// Whether the lanes of `mask` can be one IL source.
#[inline]
pub(super) fn share_port(vector: &Vector, mask: u8) -> bool {
    let first = vector[mask.trailing_zeros() as usize & 3];
    let (compared, port) = (if first.is_constant() { 7 << 29 } else { !0b1100 }, first.0);
    mask & lanes_where(vector, |lane| (lane.0 ^ port) & compared != 0) == 0
}

/// What each opcode reads, with a byte for each operand: the lanes that it always reads, and a 1
/// where it reads the lanes that it writes.
const READS: [(u32, u32); Opcode::ALL.len()] = {
    let (mut table, mut row) = ([(0, 0); Opcode::ALL.len()], 0);
    while row < table.len() {
        table[row] = match Opcode::ALL[row].shape() {
            Shape::Lanewise(count) => (0, 0x01_01_01 >> (24 - 8 * count)),
            Shape::Lookup(count, reads_w) => ((reads_w as u32) << 3, 0x01_01_01 >> (24 - 8 * count)),
            Shape::Replicated(&[a]) => (a as u32, 0),
            Shape::Replicated(&[a, b]) | Shape::Fixed(&[a, b]) => (a as u32 | (b as u32) << 8, 0),
            _ => (0, 0),
        };
        row += 1;
    }
    table
};

pub(super) const fn first_lanes(width: usize) -> u8 {
    (1 << width) - 1
}

/// A register, or with a `length` above 1 those that the node's address chooses among.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Window {
    pub file: File,
    pub index: u16,
    pub length: u16,
    pub stride: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub(super) enum Op {
    /// The root, a discard that has moved, or the marker of a branch that was flattened.
    Nothing,
    Alu(Opcode),
    Lookup(Opcode, Target, Window),
    /// A read-only register chosen at run time. Its users read it in place.
    View(Window),
    /// Reads a register that stores write, so it stays where it is.
    Load(Window),
    Store(Window),
    /// Brings lanes together in one register.
    Gather,
    /// Reads its first operand. The second keeps the truth value that this was made from.
    Kill,
    Phi,
    /// The phi that is an output register when `main` ends.
    Output(u16),
    /// Writes `phi` just before the marker `edge`, at the same time as that edge's other moves.
    Move {
        phi: NodeId,
        edge: NodeId,
    },
    If(Test),
    Else,
    EndIf,
    /// Its operand is the trip count.
    Loop,
    EndLoop,
    Break,
    Continue,
    /// Of the function with this number; once all routines are known, of the routine.
    Call(u32),
    Return,
    End,
}

/// What is known of every lane of a node. Each fact includes those of the bits that it shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Facts(pub u8);

impl Facts {
    pub const NONE: Facts = Facts(0);
    /// Rounding changes nothing.
    pub const WHOLE: Facts = Facts(1);
    /// Within 0..=1.
    pub const UNIT: Facts = Facts(2);
    pub const BOOLEAN: Facts = Facts(3);

    pub fn include(self, other: Facts) -> bool {
        self.0 & other.0 == other.0
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub op: Op,
    pub operands: [Vector; 3],
    /// The `ARL` lane of a relative window.
    pub address: Lane,
    /// The lanes made; after the liveness pass, those needed. Markers have lane x.
    pub mask: u8,
    pub precision: Option<Precision>,
    pub saturate: bool,
    pub facts: Facts,
    /// For a marker, whether code is still being added under it.
    pub open: bool,
    /// The `If`, `Else` or `Loop` that it is directly in. A construct's other markers are in its first.
    pub parent: NodeId,
    /// Links a phi to its moves, and a loop to its breaks and continues.
    pub chain: NodeId,
    /// The byte of the source that it came from.
    pub offset: u32,
}

impl Node {
    pub const fn new(op: Op, mask: u8, operands: [Vector; 3]) -> Node {
        Node {
            op,
            operands,
            address: Lane::ZERO,
            mask,
            precision: None,
            saturate: false,
            facts: Facts::NONE,
            open: false,
            parent: NodeId::ROOT,
            chain: NodeId::ROOT,
            offset: 0,
        }
    }

    pub const fn unary(op: Op, mask: u8, operand: Vector) -> Node {
        Node::new(op, mask, [operand, [Lane::ZERO; 4], [Lane::ZERO; 4]])
    }

    pub const fn marker(op: Op) -> Node {
        Node::unary(op, 1, [Lane::ZERO; 4])
    }

    /// The lanes of each operand that the lanes in `mask` depend on.
    #[inline]
    pub fn reads_for(&self, mask: u8) -> [u8; 3] {
        let ((always, alike), mask) = match self.op {
            Op::Alu(opcode) => (READS[opcode as usize], mask),
            Op::Lookup(opcode, target, _) => (READS[opcode as usize], first_lanes(target.dimensions())),
            Op::Store(_) | Op::Gather | Op::Kill | Op::Move { .. } | Op::If(_) | Op::Loop => ((0, 1), mask),
            _ => return [0; 3],
        };
        let [a, b, c, _] = (always | (alike * u32::from(mask))).to_le_bytes();
        [a, b, c]
    }

    pub fn reads(&self) -> [u8; 3] {
        self.reads_for(self.mask)
    }

    /// Calls `visit` with each node that the lanes in `mask` read, and the lanes read of it:
    /// once for each operand that names it.
    #[inline(always)]
    pub fn for_each_input(&self, mask: u8, mut visit: impl FnMut(NodeId, u8)) {
        for (operand, read) in self.operands.iter().zip(self.reads_for(mask)) {
            if read == 0 {
                break;
            }
            let mut left = read & lanes_where(operand, |lane| lane.node().is_some());
            while left != 0 {
                let id = operand[left.trailing_zeros() as usize & 3].0 >> 4;
                let same = left & lanes_where(operand, |lane| lane.0 >> 4 == id);
                let component = |lane: usize| (same >> lane & 1) << operand[lane].component();
                visit(NodeId(id), component(0) | component(1) | component(2) | component(3));
                left &= !same;
            }
        }
        if let Some(id) = self.address.node() {
            visit(id, 1 << self.address.component());
        }
    }

    /// Whether each operand can be one IL source.
    #[inline]
    pub fn is_gathered(&self) -> bool {
        let [a, b, c] = self.reads();
        let is_one = |place: usize, read: u8| {
            read & read.wrapping_sub(1) == 0 || share_port(&self.operands[place], read)
        };
        is_one(0, a) && is_one(1, b) && is_one(2, c)
    }

    pub fn is(&self, opcode: Opcode) -> bool {
        matches!(self.op, Op::Alu(own) if own == opcode)
    }

    /// The opcode, if each lane is computed from the same lane of the operands.
    pub fn lanewise(&self) -> Option<Opcode> {
        match self.op {
            Op::Alu(opcode) if READS[opcode as usize].1 != 0 => Some(opcode),
            _ => None,
        }
    }

    /// Whether its value depends on its operands alone, and not on where it runs.
    pub fn is_movable(&self) -> bool {
        match self.op {
            Op::Alu(opcode) => !matches!(opcode, Opcode::Ddx | Opcode::Ddy),
            op => matches!(op, Op::View(_) | Op::Gather),
        }
    }

    /// Whether it needs a register of its own.
    pub fn has_value(&self) -> bool {
        matches!(self.op, Op::Alu(_) | Op::Lookup(..) | Op::Load(_) | Op::Gather | Op::Phi | Op::Output(_))
    }

    /// Whether it ends a basic block.
    pub fn is_marker(&self) -> bool {
        use Op::*;
        matches!(self.op, If(_) | Else | EndIf | Loop | EndLoop | Break | Continue | Call(_) | Return | End)
    }
}

/// The higher of two precisions, where `None` is exact.
pub(super) fn finer(a: Option<Precision>, b: Option<Precision>) -> Option<Precision> {
    Some(a?.max(b?))
}

/// One routine.
#[derive(Default)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// The constants, without their signs.
    pub magnitudes: Vec<f32>,
    /// The live nodes in the order that they run, once the liveness pass has found them.
    pub order: Vec<NodeId>,
}

impl Graph {
    pub fn new() -> Graph {
        let mut nodes = Vec::with_capacity(64);
        nodes.push(Node { open: true, ..Node::marker(Op::Nothing) });
        let mut magnitudes = Vec::with_capacity(16);
        magnitudes.extend([0.0, 1.0]);
        Graph { nodes, magnitudes, order: Vec::new() }
    }

    pub fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub fn value(&self, lane: Lane) -> Option<f32> {
        let magnitude = lane.is_constant().then(|| self.magnitudes[lane.index() as usize])?;
        Some(if lane.is_negated() && !magnitude.is_nan() { -magnitude } else { magnitude })
    }

    /// The node that holds a lane in a register of its own.
    pub fn holder(&self, lane: Lane) -> Option<NodeId> {
        lane.node().filter(|&id| !matches!(self[id].op, Op::View(_)))
    }

    /// The lanewise opcode that makes a lane, leaving aside its modifiers, and that lane's operands.
    pub fn definition(&self, lane: Lane) -> Option<(Opcode, [Lane; 3])> {
        let node = &self[lane.node()?];
        let opcode = node.lanewise().filter(|_| !node.saturate)?;
        Some((opcode, across(&node.operands, lane.component())))
    }

    /// If one unsaturated node with this opcode makes all the lanes of `mask`, under the same
    /// modifiers: the first such lane, and the node's operands lined up with the lanes.
    #[inline]
    pub fn producer(&self, vector: &Vector, mask: u8, opcode: Opcode) -> Option<(Lane, [Vector; 3])> {
        let first = vector[mask.trailing_zeros() as usize & 3];
        let node = &self[first.node()?];
        if !node.is(opcode) || node.saturate || !share_port(vector, mask) {
            return None;
        }
        let [x, y, z, w] = [0, 1, 2, 3].map(|lane| vector[lane].component());
        let line_up = |place: usize| {
            let operand = &node.operands[place];
            [operand[x], operand[y], operand[z], operand[w]]
        };
        Some((first, [line_up(0), line_up(1), line_up(2)]))
    }
}

/// One lane of each operand.
#[inline(always)]
pub(super) fn across([a, b, c]: &[Vector; 3], lane: usize) -> [Lane; 3] {
    [a[lane], b[lane], c[lane]]
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index()]
    }
}
