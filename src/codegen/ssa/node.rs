//! Nodes: what each kind does, and what it reads.

use super::accuracy::Accuracy;
use super::scalar::{NodeId, Operands, Scalar, UNUSED, Vector, is_one_source};
use crate::check::tree::FunctionId;
use crate::il::{File, Mask, Opcode, Property, Shape, Target, Test};

/// The registers that an access may touch: `length` of them, `stride` apart, starting at `first`.
/// If there are several, the node's [`address`](Node::address) chooses one at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Window {
    pub file: File,
    pub first: u16,
    pub length: u16,
    pub stride: u16,
}

impl Window {
    /// Just the register that a scalar is part of, if it is part of one.
    pub fn of(scalar: Scalar) -> Option<Window> {
        Some(Window { file: scalar.file()?, first: scalar.index() as u16, length: 1, stride: 1 })
    }
}

/// What a node does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)] // A plain tag makes each match on it a table lookup.
pub(crate) enum Op {
    /// The root, or a node that lowering took back: a marker of a flattened branch, or a discard inside one.
    Nothing,

    /// An arithmetic instruction.
    Alu(Opcode),
    /// A texture instruction, with its texel offset and its sampler.
    Lookup(Opcode, Target, [i8; 3], Window),
    /// Discards the fragment if any lane of its operand is negative.
    Kill,

    /// Stands for a read-only register that is chosen at run time. It becomes no instruction: the nodes that read
    /// it get a relative source.
    View(Window),
    /// Copies from a fixed temporary or an output. Stores change those, so a load never moves and is never reused.
    Load(Window),
    /// Copies its operand to a fixed temporary or an output.
    Store(Window),
    /// Copies its operand, whose lanes are scattered, so that one source can read them.
    Gather,

    /// A value that depends on the path taken. It becomes no instruction: its moves write it.
    Phi,
    /// A phi that has to be in this output register. Its one move is on the `End` marker.
    Output(u16),
    /// Copies its operand to `phi`, just before the marker `edge`. All the moves on one edge read before any writes.
    Move {
        phi: NodeId,
        edge: NodeId,
    },

    // The rest are the markers.
    /// Starts a branch, whose first arm runs if the operand passes the test.
    If(Test),
    /// Starts the second arm. Every branch has one, though it may be empty.
    Else,
    EndIf,
    /// Starts a loop. The operand is a constant: the most trips that it makes.
    Loop,
    EndLoop,
    Break,
    Continue,
    /// Calls a function that has stayed a subroutine.
    Call(FunctionId),
    /// Leaves a subroutine.
    Return,
    /// Ends `main`.
    End,
}

/// What is known of a value, whatever the shader's inputs are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Facts {
    /// Rounding it changes nothing.
    pub is_whole: bool,
    /// It is within 0..=1.
    pub is_unit: bool,
}

impl Facts {
    pub const NONE: Facts = Facts { is_whole: false, is_unit: false };
    /// It is 0 or 1, as a truth value is.
    pub const TRUTH: Facts = Facts { is_whole: true, is_unit: true };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub op: Op,
    pub operands: Operands,
    /// The result of the `ARL` that chooses within its window. Without such a choice, zero.
    pub address: Scalar,
    /// The lanes that it works on. Each writes the component of the same number in its result. A marker has lane x.
    /// Pruning takes out the lanes that nothing needs, so a node with none is dead.
    pub mask: Mask,
    pub accuracy: Accuracy,
    /// The result is clamped to 0..=1.
    pub saturate: bool,
    /// These hold for every component of the result. Only the builder asks, so later passes do not keep them true.
    pub facts: Facts,
    /// Only for a marker, and only while lowering: nodes are still being added inside it.
    pub is_open: bool,
    /// The `If`, `Else` or `Loop` that it is directly inside. The parent of an `Else` or an `EndIf` is its `If`,
    /// that of an `EndLoop` is its `Loop`, and that of a move is its edge. Hoisting does not keep this true.
    pub parent: NodeId,
    /// A phi starts a list of its moves, and a `Loop` a list of its jumps, the `EndLoop` among them.
    pub next_in_list: NodeId,
    /// The byte of the source text that it came from.
    pub offset: u32,
}

impl Node {
    pub const fn new(op: Op, mask: Mask, operands: Operands) -> Node {
        Node {
            op,
            operands,
            address: Scalar::ZERO,
            mask,
            accuracy: Accuracy::Exact,
            saturate: false,
            facts: Facts::NONE,
            is_open: false,
            parent: NodeId::ROOT,
            next_in_list: NodeId::ROOT,
            offset: 0,
        }
    }

    pub const fn unary(op: Op, mask: Mask, operand: Vector) -> Node {
        Node::new(op, mask, [operand, UNUSED, UNUSED])
    }

    pub const fn without_operands(op: Op, mask: Mask) -> Node {
        Node::unary(op, mask, UNUSED)
    }

    /// The lanes that it reads of each operand.
    #[inline]
    pub fn lanes_read(&self) -> [Mask; 3] {
        self.lanes_read_for(self.mask)
    }

    /// The lanes that it would read of each operand, if it worked only on those of `mask`.
    #[inline(always)]
    fn lanes_read_for(&self, mask: Mask) -> [Mask; 3] {
        match self.op {
            Op::Alu(opcode) => opcode.lanes_read(mask),
            Op::Lookup(opcode, target, ..) => opcode.sampling().expect("it is a lookup").lanes_read(target),
            Op::Store(_) | Op::Gather | Op::Kill | Op::Move { .. } | Op::If(_) | Op::Loop => {
                [mask, Mask::NONE, Mask::NONE]
            }
            _ => [Mask::NONE; 3],
        }
    }

    /// Visits each operand that it would read for the lanes of `mask`, with the lanes read.
    #[inline(always)]
    fn for_each_operand(&self, mask: Mask, mut visit: impl FnMut(&Vector, Mask)) {
        let ([a, b, c], [of_a, of_b, of_c]) = (&self.operands, self.lanes_read_for(mask));
        // A loop would keep the masks in memory.
        if !of_a.is_empty() {
            visit(a, of_a);
        }
        if !of_b.is_empty() {
            visit(b, of_b);
        }
        if !of_c.is_empty() {
            visit(c, of_c);
        }
    }

    /// Visits the nodes whose results it needs for the lanes of `mask`, each with one component. Some may come again.
    #[inline(always)]
    pub fn for_each_read(&self, mask: Mask, mut visit: impl FnMut(NodeId, usize)) {
        self.for_each_operand(
            mask,
            #[inline(always)]
            |operand, read| {
                for (lane, scalar) in operand.iter().enumerate() {
                    if let Some(id) = scalar.node().filter(|_| read.contains(lane)) {
                        visit(id, scalar.component());
                    }
                }
            },
        );
        if let Some(id) = self.address.node() {
            visit(id, self.address.component());
        }
    }

    /// Visits the nodes whose results it needs, each once for each operand that reads it.
    #[inline(always)]
    pub fn for_each_dependency(&self, mut visit: impl FnMut(NodeId)) {
        self.for_each_operand(
            self.mask,
            #[inline(always)]
            |operand, read| {
                for (lane, scalar) in operand.iter().enumerate() {
                    let has_it =
                        |other: usize| operand[other].shares_origin_with(*scalar) && read.contains(other);
                    if let Some(id) = scalar.node().filter(|_| read.contains(lane) && !(0..lane).any(has_it))
                    {
                        visit(id);
                    }
                }
            },
        );
        self.address.node().into_iter().for_each(visit);
    }

    /// Whether each of its operands could be one IL source.
    #[inline]
    pub fn is_gathered(&self) -> bool {
        let read = self.lanes_read();
        let fits = |operand: usize| {
            !read[operand].has_several() || is_one_source(&self.operands[operand], read[operand])
        };
        fits(0) && fits(1) && fits(2)
    }

    /// Whether it is arithmetic with this opcode.
    pub fn is(&self, opcode: Opcode) -> bool {
        matches!(self.op, Op::Alu(own) if own == opcode)
    }

    /// Its opcode, if each lane is computed from the same lane of the operands.
    pub fn lanewise_opcode(&self) -> Option<Opcode> {
        match self.op {
            Op::Alu(opcode) if matches!(opcode.shape(), Shape::Lanewise(_)) => Some(opcode),
            _ => None,
        }
    }

    /// Whether its result depends on its operands alone, and not on where it runs.
    pub fn is_movable(&self) -> bool {
        match self.op {
            Op::Alu(opcode) => !opcode.has(Property::ReadsQuad),
            op => matches!(op, Op::View(_) | Op::Gather),
        }
    }

    /// Whether it has a result that the allocator must find a register for.
    pub fn needs_register(&self) -> bool {
        matches!(self.op, Op::Alu(_) | Op::Lookup(..) | Op::Load(_) | Op::Gather | Op::Phi | Op::Output(_))
    }

    /// Whether each component of its result has a meaning of its own, and so has to be that component of a register.
    pub fn is_pinned(&self) -> bool {
        match self.op {
            Op::Alu(opcode) => matches!(opcode.shape(), Shape::Fixed(_)),
            op => matches!(op, Op::Output(_) | Op::Lookup(..)),
        }
    }

    pub fn is_move(&self) -> bool {
        matches!(self.op, Op::Move { .. })
    }

    /// Whether it is control flow, and so ends a basic block.
    pub fn is_marker(&self) -> bool {
        use Op::*;
        matches!(self.op, If(_) | Else | EndIf | Loop | EndLoop | Break | Continue | Call(_) | Return | End)
    }
}
