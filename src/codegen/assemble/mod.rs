//! Turns a routine's nodes, once they have registers, into IL instructions.

mod branches;
mod copies;
mod pool;

use super::allocate::{Allocation, Arrangement, Location, RegisterCounts};
use super::ssa::{Graph, Node, NodeId, Op, Operands, Scalar, Vector, Window, lanes_where};
use crate::bits::Bits;
use crate::il::{
    Class, DataType, Destination, Instruction, Mask, Opcode, Register, Relative, Selector, Shape, Source,
};
use bumpalo::Bump;
pub(super) use pool::Pool;

/// The code of a shader's routines so far.
#[derive(Default)]
pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    /// By instruction: the byte of the source text that it came from.
    pub offsets: Vec<u32>,
    pub pool: Pool,
    pub registers: RegisterCounts,
    /// By function: the index of its routine, if it is a subroutine.
    pub routine_indices: Vec<Option<u16>>,
}

struct Assembler<'a> {
    graph: &'a Graph,
    allocation: &'a Allocation<'a>,
    code: &'a mut Code,
    arena: &'a Bump,
    open_branches: u32,
    last_test: Option<branches::LastTest>,
}

/// Appends a routine's instructions to `code`.
pub(super) fn assemble(graph: &Graph, allocation: &Allocation, code: &mut Code, arena: &Bump) {
    code.registers = allocation.taken;
    code.instructions.reserve(graph.order.len());
    code.offsets.reserve(graph.order.len());
    let mut assembler = Assembler { graph, allocation, code, arena, open_branches: 0, last_test: None };
    // The moves on one edge are taken together, and any other node alone.
    for nodes in graph.order.chunk_by(|&a, &b| graph[a].is_move() && graph[b].is_move()) {
        assembler.nodes(nodes);
    }
}

impl Assembler<'_> {
    fn nodes(&mut self, nodes: &[NodeId]) {
        let (id, node) = (nodes[0], &self.graph[nodes[0]]);
        if matches!(node.op, Op::Loop | Op::EndLoop | Op::Call(_)) {
            // What follows is also reached from code that may set the condition code.
            self.last_test = None;
        }
        let instruction = match node.op {
            Op::Nothing | Op::View(_) | Op::Phi | Op::Output(_) | Op::End => return,
            Op::Gather | Op::Move { .. } => return self.copies(nodes),
            Op::If(test) => return self.open_branch(node, test),
            Op::Else => return self.switch_arms(node),
            Op::EndIf => return self.close_branch(node),
            Op::Alu(opcode) => self.computation(id, opcode),
            Op::Lookup(opcode, target, offset, sampler) => Instruction {
                sampler: self.window(sampler, node.address),
                target,
                offset,
                ..self.computation(id, opcode)
            },
            Op::Load(window) => self.load(id, window),
            Op::Store(window) => {
                let destination =
                    Destination { register: self.window(window, node.address), mask: node.mask.bits() };
                Instruction { destination, ..self.reading(Opcode::Mov, node.operands[0], node.mask) }
            }
            Op::Kill => {
                // `KIL` tests all four lanes, so the spare ones repeat one that counts.
                let counting = |lane: usize| if node.mask.contains(lane) { lane } else { node.mask.lowest() };
                self.reading(
                    Opcode::Kil,
                    [0, 1, 2, 3].map(|lane| node.operands[0][counting(lane)]),
                    Mask::ALL,
                )
            }
            Op::Loop => self.reading(Opcode::Rep, node.operands[0], Mask::ALL),
            Op::EndLoop => Instruction::new(Opcode::EndRep),
            Op::Break => Instruction::new(Opcode::Brk),
            Op::Continue => Instruction::new(Opcode::Cont),
            Op::Call(function) => {
                let callee =
                    self.code.routine_indices[function].expect("a function that is called has a routine");
                Instruction { callee, ..Instruction::new(Opcode::Cal) }
            }
            Op::Return => Instruction::new(Opcode::Ret),
        };
        self.push(instruction, node);
    }

    /// Appends an instruction, with the accuracy and the offset of the node that it is for.
    fn push(&mut self, mut instruction: Instruction, node: &Node) {
        if instruction.opcode.class() != Class::Flow && instruction.opcode.result_type() != DataType::Integer
        {
            instruction.precision = node.accuracy.in_il();
        }
        instruction.tidy_swizzles();
        self.code.instructions.push(instruction);
        self.code.offsets.push(node.offset);
    }

    /// Takes back the last instruction.
    fn pop(&mut self) {
        self.code.instructions.pop();
        self.code.offsets.pop();
    }

    /// An instruction that computes a node's result from its operands.
    fn computation(&mut self, id: NodeId, mut opcode: Opcode) -> Instruction {
        let (node, Location { register, components }) = (&self.graph[id], self.allocation.location(id));
        let written = components.of_all(node.mask);
        let (mut operands, mut read) = (node.operands, node.lanes_read());
        if matches!(opcode.shape(), Shape::Lanewise(_)) {
            // Each lane of a source has to line up with the component that it is computed for.
            if components != Arrangement::IDENTITY {
                for lane in node.mask {
                    (0..3)
                        .for_each(|index| operands[index][components.of(lane)] = node.operands[index][lane]);
                }
            }
            opcode = respell(opcode, written, &mut operands);
            read = opcode.lanes_read(written);
        }
        let destination = Destination { register, mask: written.bits() };
        let mut instruction =
            Instruction { destination, saturate: node.saturate, ..Instruction::new(opcode) };
        for index in 0..opcode.source_count() {
            instruction.sources[index] = self.source(operands[index], read[index], opcode.source_type(index));
        }
        instruction
    }

    fn load(&self, id: NodeId, window: Window) -> Instruction {
        let (node, Location { register, components }) = (&self.graph[id], self.allocation.location(id));
        let destination = Destination { register, mask: components.of_all(node.mask).bits() };
        let mut load = Instruction { destination, ..Instruction::new(Opcode::Mov) };
        load.sources[0] = Source::new(self.window(window, node.address));
        node.mask
            .iter()
            .for_each(|lane| load.sources[0].swizzle[components.of(lane)] = Selector::IDENTITY[lane]);
        load
    }

    /// An instruction with one source, and no destination yet.
    fn reading(&mut self, opcode: Opcode, vector: Vector, mask: Mask) -> Instruction {
        let mut instruction = Instruction::new(opcode);
        instruction.sources[0] = self.source(vector, mask, opcode.source_type(0));
        instruction
    }

    /// The source that reads the lanes of `mask`, which must not be scattered.
    #[inline(always)]
    fn source(&mut self, vector: Vector, mask: Mask, read_as: DataType) -> Source {
        let first = vector[mask.lowest()];
        if first.is_constant() {
            return self.constant_source(&vector, mask, read_as);
        }
        let Location { register, components } = self.location_of(first);
        Source {
            swizzle: vector.map(|scalar| Selector::IDENTITY[components.of(scalar.component())]),
            absolute: first.is_absolute(),
            negate: if first.is_negated() { Mask::ALL } else { Mask::NONE }.bits(),
            ..Source::new(register)
        }
    }

    #[inline(never)]
    fn constant_source(&mut self, vector: &Vector, mask: Mask, read_as: DataType) -> Source {
        let mut values = [Bits::ZERO; 4];
        for lane in mask {
            values[lane] = self.graph.bits(vector[lane]).expect("operands have been gathered");
        }
        self.code.pool.source(values, mask, read_as)
    }

    /// Where the result or the register is that a scalar is part of. The scalar must not be a constant.
    #[inline]
    fn location_of(&self, scalar: Scalar) -> Location {
        let register = match scalar.node() {
            None => Register::new(scalar.file().expect("the scalar is no constant"), scalar.index() as u16),
            Some(id) => match self.graph[id].op {
                Op::View(window) => self.window(window, self.graph[id].address),
                _ => return self.allocation.location(id),
            },
        };
        Location { register, components: Arrangement::IDENTITY }
    }

    /// The register and the component that hold a scalar, which must not be a constant.
    fn component_of(&self, scalar: Scalar) -> (Register, usize) {
        let Location { register, components } = self.location_of(scalar);
        (register, components.of(scalar.component()))
    }

    /// A window as a register, which is relative if `address` is the result of a node.
    fn window(&self, Window { file, first, length, stride }: Window, address: Scalar) -> Register {
        let relative = address.node().map(|id| {
            let Location { register, components } = self.allocation.location(id);
            Relative {
                address: register.index,
                component: components.of(address.component()) as u8,
                length,
                stride,
            }
        });
        Register { file, index: first, relative }
    }
}

/// The passes know only one way to write each operation. This picks the opcode that a reader of the IL would expect,
/// and changes the operands to suit it.
fn respell(opcode: Opcode, lanes: Mask, [a, b, _]: &mut Operands) -> Opcode {
    let is_negated = |operand: &Vector| lanes_where(operand, Scalar::is_negated).covers(lanes);
    match opcode {
        Opcode::Add if is_negated(a) != is_negated(b) => {
            if is_negated(a) {
                std::mem::swap(a, b);
            }
            *b = b.map(Scalar::negated);
            Opcode::Sub
        }
        Opcode::Div if !lanes.has_several() && a[lanes.lowest()] == Scalar::ONE => {
            *a = [b[lanes.lowest()]; 4];
            Opcode::Rcp
        }
        _ => opcode,
    }
}
