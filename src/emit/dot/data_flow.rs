//! Which writes reach which reads, component by component, and the graph of that.

use super::control_flow::{ControlFlow, MAX_NAME};
use crate::emit::uniform_blocks::Buffers;
use crate::il::{Class, File, Instruction, Mask, Register, Shader, Shape};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::fmt::{self, Write};

/// Bounds the search for the writes that reach each read. No layout program could draw more.
const MAX_STEPS: usize = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Node {
    Variable(usize),
    /// A uniform block's buffer, by its slot.
    Buffer(usize),
    Instruction(usize),
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Node::Variable(index) => write!(f, "v{index}"),
            Node::Buffer(slot) => write!(f, "u{slot}"),
            Node::Instruction(index) => write!(f, "i{index}"),
        }
    }
}

/// Something that holds one number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cell {
    /// A register's file and number, or nothing for the condition code.
    register: Option<(File, usize)>,
    component: usize,
}

/// For each pair of nodes, the components that pass between them.
type Edges = BTreeMap<(Node, Node), Mask>;

/// The writes to a cell in one block that no later one there surely replaces.
#[derive(Default)]
struct Writes {
    instructions: Vec<usize>,
    /// One of them surely happens, so nothing from before the block survives.
    replace: bool,
}

struct DataFlow<'f> {
    flow: &'f ControlFlow<'f>,
    predecessors: Vec<Vec<usize>>,
    writes: FxHashMap<(usize, Cell), Writes>,
    edges: Edges,
    steps_left: usize,
}

fn cells_of(register: Option<(File, usize)>, components: u8) -> impl Iterator<Item = Cell> {
    Mask::from_bits(components).iter().map(move |component| Cell { register, component })
}

/// Every cell that an operand can reach.
fn operand_cells((register, components): (Register, u8)) -> impl Iterator<Item = Cell> {
    register.candidates().flat_map(move |index| cells_of(Some((register.file, index)), components))
}

fn cells_read(instruction: &Instruction) -> impl Iterator<Item = Cell> {
    instruction.reads().flat_map(operand_cells).chain(cells_of(None, instruction.condition_read()))
}

fn cells_written(instruction: &Instruction) -> impl Iterator<Item = Cell> {
    let condition = cells_of(None, instruction.condition_written());
    instruction.writes().into_iter().flat_map(operand_cells).chain(condition)
}

/// `None` if there are too many.
pub(super) fn edges(flow: &ControlFlow) -> Option<Edges> {
    DataFlow::new(flow).edges()
}

impl<'f> DataFlow<'f> {
    fn new(flow: &'f ControlFlow) -> DataFlow<'f> {
        let mut predecessors = vec![Vec::new(); flow.blocks.len() + flow.shader.routines.len()];
        flow.edges.iter().for_each(|&(from, to, _)| predecessors[to].push(from));
        DataFlow {
            flow,
            predecessors,
            writes: FxHashMap::default(),
            edges: Edges::new(),
            steps_left: MAX_STEPS,
        }
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    /// Joins a reader to a block's writes so far, and says whether earlier ones can reach it too.
    fn join(&mut self, block: usize, cell: Cell, reader: Node) -> Option<bool> {
        let Some(writes) = self.writes.get(&(block, cell)) else { return self.spend(1).map(|()| true) };
        for &writer in &writes.instructions {
            *self.edges.entry((Node::Instruction(writer), reader)).or_default() |= Mask::only(cell.component);
        }
        let (steps, replace) = (4 * writes.instructions.len(), writes.replace);
        self.spend(steps).map(|()| !replace)
    }

    fn edges(mut self) -> Option<Edges> {
        let shader = self.flow.shader;
        let owners = shader.owners();
        let (buffers, mut from_earlier_blocks) = (Buffers::new(shader), Vec::new());
        for block in &self.flow.blocks {
            for index in block.instructions.clone() {
                let (instruction, reader) = (&shader.instructions[index], Node::Instruction(index));
                for cell in cells_read(instruction) {
                    self.spend(1)?;
                    match cell.register {
                        Some((File::Constant, _)) => {}
                        Some((File::Block, register)) => {
                            let buffer = Node::Buffer(buffers.slot(register));
                            *self.edges.entry((buffer, reader)).or_default() |= Mask::only(cell.component);
                        }
                        Some((file @ (File::Input | File::Uniform | File::Sampler), register)) => {
                            let owner = owners.at(file, register, cell.component);
                            let variable = Node::Variable(owner.expect("operands lie in variables"));
                            *self.edges.entry((variable, reader)).or_default() |=
                                Mask::only_if(file != File::Sampler, cell.component);
                        }
                        _ if self.join(block.number, cell, reader)? => {
                            from_earlier_blocks.push((block.number, cell, reader))
                        }
                        _ => {}
                    }
                }
                for cell in cells_written(instruction) {
                    self.spend(4)?;
                    let writes = self.writes.entry((block.number, cell)).or_default();
                    if cell.register.is_none() || instruction.destination.register.relative.is_none() {
                        writes.instructions.clear();
                        writes.replace = true;
                    }
                    writes.instructions.push(index);
                }
            }
        }
        if !shader.routines.is_empty() {
            for register in 0..shader.register_count(File::Output) {
                for component in 0..4 {
                    if let Some(variable) = owners.at(File::Output, register, component) {
                        let cell = Cell { register: Some((File::Output, register)), component };
                        from_earlier_blocks.push((self.flow.blocks.len(), cell, Node::Variable(variable)));
                    }
                }
            }
        }
        for (block, cell, reader) in from_earlier_blocks {
            let (mut seen, mut pending) = (FxHashSet::default(), vec![block]);
            while let Some(block) = pending.pop() {
                self.spend(self.predecessors[block].len())?;
                for index in 0..self.predecessors[block].len() {
                    let before = self.predecessors[block][index];
                    if seen.insert(before) && self.join(before, cell, reader)? {
                        pending.push(before);
                    }
                }
            }
        }
        Some(self.edges)
    }
}

pub(super) fn draw(shader: &Shader, edges: &Edges, out: &mut String) -> fmt::Result {
    for (index, variable) in shader.variables.iter().enumerate().filter(|(_, variable)| variable.used) {
        writeln!(
            out,
            "  {} [label=\"{:.MAX_NAME$}\", shape=ellipse];",
            Node::Variable(index),
            variable.name
        )?;
    }
    for (slot, buffer) in Buffers::new(shader).0.iter().enumerate() {
        let name = buffer.name(&format!("{:.MAX_NAME$}", shader.uniform_blocks[buffer.block].name));
        writeln!(out, "  {} [label=\"{name}\", shape=ellipse];", Node::Buffer(slot))?;
    }
    for (index, instruction) in shader.instructions.iter().enumerate() {
        let opcode = instruction.opcode;
        if opcode.shape() == Shape::Bare {
            continue;
        }
        let color = match opcode.class() {
            Class::Alu => "lightblue",
            Class::Texture => "palegreen",
            Class::Flow => "orange",
        };
        let text = shader.instruction_text(index);
        writeln!(
            out,
            "  {} [label=\"{text:.200}\", style=filled, fillcolor={color}];",
            Node::Instruction(index)
        )?;
    }
    for (&(from, to), &mask) in edges {
        writeln!(out, "  {from} -> {to} [label=\"{mask}\"];")?;
    }
    Ok(())
}
