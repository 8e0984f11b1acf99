//! Writes an allocated routine as IL instructions.

use super::allocate::{Allocation, Location};
use super::pool::Pool;
use super::ssa::{Graph, Lane, Node, NodeId, Op, Vector, Window, lanes_where};
use crate::il::{
    Class, Condition, Destination, File, Instruction, Opcode, Register, Relative, Selector, Shape, Source,
    Test, lanes,
};

/// How many instructions back to look for the one that can set the condition code.
const LOOK_BACK: usize = 32;

/// A shader's code so far.
#[derive(Default)]
pub(super) struct Code {
    pub instructions: Vec<Instruction>,
    /// The byte of the source that each instruction came from.
    pub offsets: Vec<u32>,
    pub pool: Pool,
    pub temps: u32,
    pub addresses: u32,
}

pub(super) struct Emitter<'a> {
    pub graph: &'a Graph,
    pub locations: &'a [Location],
    pub code: &'a mut Code,
    /// The first temporary that the allocator left alone.
    pub scratch: u32,
}

/// Appends a routine.
pub(super) fn emit(graph: &Graph, allocation: &Allocation, code: &mut Code) {
    (code.temps, code.addresses) = (allocation.temps, allocation.addresses);
    code.instructions.reserve(graph.order.len());
    code.offsets.reserve(graph.order.len());
    let mut emitter = Emitter { graph, locations: &allocation.locations, code, scratch: allocation.temps };
    let is_move = |id: &NodeId| matches!(graph[*id].op, Op::Move { .. });
    for run in graph.order.chunk_by(|a, b| is_move(a) && is_move(b)) {
        match graph[run[0]].op {
            Op::Move { .. } | Op::Gather => emitter.copy(run),
            _ => emitter.node(run[0]),
        }
    }
}

impl Emitter<'_> {
    pub fn push(&mut self, mut instruction: Instruction, node: &Node) {
        if instruction.opcode.class() != Class::Flow {
            instruction.precision = node.precision;
        }
        instruction.tidy_swizzles();
        self.code.instructions.push(instruction);
        self.code.offsets.push(node.offset);
    }

    fn pop(&mut self) -> Option<Instruction> {
        self.code.offsets.pop();
        self.code.instructions.pop()
    }

    fn window(&self, window: Window, address: Lane) -> Register {
        let relative = address.node().map(|id| {
            let Location { register, components } = self.locations[id.index()];
            let component = components[address.component()];
            Relative { address: register.index, component, length: window.length, stride: window.stride }
        });
        Register { file: window.file, index: window.index, relative }
    }

    /// The register and component that hold a lane that is not a constant.
    pub fn locate(&self, lane: Lane) -> (Register, usize) {
        let Some(id) = lane.node() else {
            return (Register::new(lane.file().unwrap_or_default(), lane.index() as u16), lane.component());
        };
        match self.graph[id].op {
            Op::View(window) => (self.window(window, self.graph[id].address), lane.component()),
            _ => (
                self.locations[id.index()].register,
                self.locations[id.index()].components[lane.component()].into(),
            ),
        }
    }

    /// The lanes of `mask`, which share a port, as one source.
    pub fn source(&mut self, vector: Vector, mask: u8) -> Source {
        let first = vector[mask.trailing_zeros() as usize & 3];
        if first.is_constant() {
            return self
                .code
                .pool
                .source(vector.map(|lane| self.graph.value(lane).map_or(0, f32::to_bits)), mask);
        }
        let mut source = Source::new(self.locate(first).0);
        let components =
            self.graph.holder(first).map_or([0, 1, 2, 3], |id| self.locations[id.index()].components);
        source.swizzle = vector.map(|lane| Selector::IDENTITY[usize::from(components[lane.component()] & 3)]);
        Source { absolute: first.is_absolute(), negate: if first.is_negated() { 15 } else { 0 }, ..source }
    }

    fn destination(&self, id: NodeId) -> Destination {
        let Location { register, components } = self.locations[id.index()];
        Destination {
            register,
            mask: lanes(self.graph[id].mask).fold(0, |mask, lane| mask | 1 << components[lane]),
        }
    }

    /// An instruction that writes a node's lanes from its operands.
    fn computation(&mut self, id: NodeId, opcode: Opcode) -> Instruction {
        let (node, destination) = (&self.graph[id], self.destination(id));
        let mut instruction =
            Instruction { destination, saturate: node.saturate, ..Instruction::new(opcode) };
        let (mut operands, mut reads) = (node.operands, node.reads());
        if matches!(opcode.shape(), Shape::Lanewise(_)) {
            let components = self.locations[id.index()].components;
            for lane in lanes(if components == [0, 1, 2, 3] { 0 } else { node.mask }) {
                (0..3).for_each(|place| {
                    operands[place][usize::from(components[lane] & 3)] = node.operands[place][lane]
                });
            }
            reads = [destination.mask; 3];
            // These spellings only make the listing easier to read.
            let first = destination.mask.trailing_zeros() as usize;
            let negated =
                [0, 1].map(|place| destination.mask & !lanes_where(&operands[place], Lane::is_negated) == 0);
            if opcode == Opcode::Add && negated[0] != negated[1] {
                operands.swap(usize::from(negated[1]), 1);
                (instruction.opcode, operands[1]) = (Opcode::Sub, operands[1].map(Lane::negated));
            } else if opcode == Opcode::Div
                && destination.mask.is_power_of_two()
                && operands[0][first] == Lane::ONE
            {
                (instruction.opcode, operands[0], reads[0]) = (Opcode::Rcp, [operands[1][first]; 4], 1);
            }
        }
        for place in 0..instruction.opcode.source_count() {
            instruction.sources[place] = self.source(operands[place], reads[place]);
        }
        instruction
    }

    fn node(&mut self, id: NodeId) {
        let node = &self.graph[id];
        let bare = Instruction::new;
        let instruction = match node.op {
            Op::Alu(opcode) => self.computation(id, opcode),
            Op::Lookup(opcode, target, window) => Instruction {
                sampler: self.window(window, node.address),
                target,
                ..self.computation(id, opcode)
            },
            Op::Load(window) => {
                let mut load = Instruction { destination: self.destination(id), ..bare(Opcode::Mov) };
                load.sources[0] = Source::new(self.window(window, node.address));
                for lane in lanes(node.mask) {
                    load.sources[0].swizzle[usize::from(self.locations[id.index()].components[lane])] =
                        Selector::IDENTITY[lane];
                }
                load
            }
            Op::Store(window) => {
                let destination =
                    Destination { register: self.window(window, node.address), mask: node.mask };
                Instruction { destination, ..self.reading(Opcode::Mov, node.operands[0], node.mask) }
            }
            Op::Kill => {
                let first = node.operands[0][0];
                self.reading(
                    Opcode::Kil,
                    [0, 1, 2, 3].map(|l| if node.mask >> l & 1 != 0 { node.operands[0][l] } else { first }),
                    15,
                )
            }
            Op::If(test) => Instruction { condition: self.condition(node, test), ..bare(Opcode::If) },
            Op::Else => return self.otherwise(node),
            Op::EndIf => return self.join(node),
            Op::Loop => self.reading(Opcode::Rep, node.operands[0], 15),
            Op::EndLoop => bare(Opcode::EndRep),
            Op::Break => bare(Opcode::Brk),
            Op::Continue => bare(Opcode::Cont),
            Op::Call(routine) => Instruction { callee: routine as u16, ..bare(Opcode::Cal) },
            Op::Return => bare(Opcode::Ret),
            Op::Nothing | Op::View(_) | Op::Phi | Op::Output(_) | Op::End | Op::Gather | Op::Move { .. } => {
                return;
            }
        };
        self.push(instruction, node);
    }

    fn reading(&mut self, opcode: Opcode, vector: Vector, mask: u8) -> Instruction {
        let mut instruction = Instruction::new(opcode);
        instruction.sources[0] = self.source(vector, mask);
        instruction
    }

    /// Sets the condition code for an `If`: by the instruction that computed its value, if that is
    /// in this block, or else by `SCC`.
    fn condition(&mut self, node: &Node, test: Test) -> Condition {
        let lane = node.operands[0][0];
        if self.graph.holder(lane).is_some() && !lane.is_absolute() {
            let (register, component) = self.locate(lane);
            let is_plain = |i: &&mut Instruction| {
                !(i.opcode.ends_block() || i.sets_condition || i.opcode == Opcode::Scc)
            };
            let mut block = self.code.instructions.iter_mut().rev().take(LOOK_BACK).take_while(is_plain);
            let writes = |i: &&mut Instruction| {
                i.destination.register == register && i.destination.mask >> component & 1 != 0
            };
            if let Some(writer) = block.find(writes) {
                writer.sets_condition = true;
                let test = match test {
                    Test::Less if lane.is_negated() => Test::Greater,
                    Test::GreaterEqual if lane.is_negated() => Test::LessEqual,
                    _ => test,
                };
                return Condition { test, swizzle: [Selector::IDENTITY[component]; 4] };
            }
        }
        let set = self.reading(Opcode::Scc, [lane; 4], 15);
        self.push(set, node);
        Condition { test, swizzle: [Selector::X; 4] }
    }

    /// Starts a second arm. After an empty first one, it becomes the first if the test has an opposite.
    fn otherwise(&mut self, node: &Node) {
        match self
            .code
            .instructions
            .last_mut()
            .filter(|last| last.opcode == Opcode::If)
            .map(|last| &mut last.condition.test)
        {
            Some(test @ Test::Equal) => *test = Test::NotEqual,
            Some(test @ Test::NotEqual) => *test = Test::Equal,
            _ => self.push(Instruction::new(Opcode::Else), node),
        }
    }

    /// Ends a branch, without an empty arm. A jump alone in one takes over its condition.
    fn join(&mut self, node: &Node) {
        if self.code.instructions.last().is_some_and(|last| last.opcode == Opcode::Else) {
            self.pop();
        }
        match &mut self.code.instructions[..] {
            [.., opening] if opening.opcode == Opcode::If => _ = self.pop(),
            [.., opening, jump]
                if opening.opcode == Opcode::If
                    && jump.opcode.shape() == Shape::Conditional
                    && jump.condition == Condition::ALWAYS =>
            {
                *opening = Instruction { condition: opening.condition, ..*jump };
                self.pop();
            }
            _ => self.push(Instruction::new(Opcode::EndIf), node),
        }
    }

    pub fn scratch_register(&mut self, place: u32) -> Register {
        self.code.temps = self.code.temps.max(self.scratch + place + 1);
        Register::new(File::Temp, (self.scratch + place) as u16)
    }
}
