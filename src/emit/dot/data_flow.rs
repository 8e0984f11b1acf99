//! Which writes reach which reads, component by component, and the graph of that.

use super::{ControlFlow, MAX_NAME};
use crate::il::{Class, File, Instruction, Opcode, Owners, Register, Shader, Shape, Test, lanes};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::fmt::{self, Write};

/// Bounds the search for the writes that reach each read. No layout program could draw more.
const MAX_STEPS: usize = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Node {
    Variable(usize),
    Instruction(usize),
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Node::Variable(place) => write!(f, "v{place}"),
            Node::Instruction(place) => write!(f, "i{place}"),
        }
    }
}

/// One component of a register, or with no file one lane of the condition code.
type Cell = (Option<File>, usize, usize);
/// For each pair of nodes, the components that pass between them.
type Edges = BTreeMap<(Node, Node), u8>;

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

fn cells(register: Register, mask: u8) -> impl Iterator<Item = Cell> {
    register
        .candidates()
        .flat_map(move |index| lanes(mask).map(move |lane| (Some(register.file), index, lane)))
}

fn cells_read(instruction: &Instruction) -> impl Iterator<Item = Cell> {
    let sources = instruction.sources().iter().enumerate();
    let values =
        sources.flat_map(|(place, source)| cells(source.register, instruction.components_read(place)));
    let registers = instruction
        .sources()
        .iter()
        .map(|source| source.register)
        .chain([instruction.destination.register, instruction.sampler]);
    let indices = registers.filter_map(|register| register.relative);
    let is_tested = !matches!(instruction.condition.test, Test::True | Test::False);
    let tested = instruction.condition.swizzle.into_iter().filter(move |_| is_tested);
    values
        .chain(cells(instruction.sampler, u8::from(instruction.opcode.class() == Class::Texture)))
        .chain(indices.map(|index| (Some(File::Address), index.address.into(), index.component.into())))
        .chain(tested.map(|lane| (None, 0, lane as usize)))
}

fn cells_written(instruction: &Instruction) -> impl Iterator<Item = Cell> {
    let destination = instruction.destination;
    let condition = match instruction.opcode {
        Opcode::Scc => 0b1111,
        _ if instruction.sets_condition => destination.mask,
        _ => 0,
    };
    cells(destination.register, destination.mask).chain(lanes(condition).map(|lane| (None, 0, lane)))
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
            *self.edges.entry((Node::Instruction(writer), reader)).or_default() |= 1 << cell.2;
        }
        let (steps, replace) = (4 * writes.instructions.len(), writes.replace);
        self.spend(steps).map(|()| !replace)
    }

    fn edges(mut self) -> Option<Edges> {
        let shader = self.flow.shader;
        let owners = Owners::new(shader).expect("a verified shader's variables do not overlap");
        let mut from_earlier_blocks = Vec::new();
        for block in &self.flow.blocks {
            for index in block.instructions.clone() {
                let (instruction, reader) = (&shader.instructions[index], Node::Instruction(index));
                for cell in cells_read(instruction) {
                    self.spend(1)?;
                    match cell {
                        (Some(File::Constant), ..) => {}
                        (Some(file @ (File::Input | File::Uniform | File::Sampler)), register, lane) => {
                            let variable = Node::Variable(
                                owners.at(file, register, lane).expect("operands lie in variables"),
                            );
                            let lanes = u8::from(file != File::Sampler) << lane;
                            *self.edges.entry((variable, reader)).or_default() |= lanes;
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
                    if cell.0.is_none() || instruction.destination.register.relative.is_none() {
                        writes.instructions.clear();
                        writes.replace = true;
                    }
                    writes.instructions.push(index);
                }
            }
        }
        if !shader.routines.is_empty() {
            for register in 0..shader.register_count(File::Output) {
                let held = (0..4).filter_map(|lane| Some((lane, owners.at(File::Output, register, lane)?)));
                from_earlier_blocks.extend(held.map(|(lane, variable)| {
                    (self.flow.blocks.len(), (Some(File::Output), register, lane), Node::Variable(variable))
                }));
            }
        }
        for (block, cell, reader) in from_earlier_blocks {
            let (mut seen, mut pending) = (FxHashSet::default(), vec![block]);
            while let Some(block) = pending.pop() {
                self.spend(self.predecessors[block].len())?;
                for place in 0..self.predecessors[block].len() {
                    let before = self.predecessors[block][place];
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
    for (place, variable) in shader.variables.iter().enumerate().filter(|(_, variable)| variable.used) {
        writeln!(
            out,
            "  {} [label=\"{:.MAX_NAME$}\", shape=ellipse];",
            Node::Variable(place),
            variable.name
        )?;
    }
    for (place, instruction) in shader.instructions.iter().enumerate() {
        let opcode = instruction.opcode;
        if opcode.shape() == Shape::Bare {
            continue;
        }
        let color = match opcode.class() {
            Class::Alu => "lightblue",
            Class::Texture => "palegreen",
            Class::Flow => "orange",
        };
        let text = shader.instruction_text(place);
        writeln!(
            out,
            "  {} [label=\"{text:.200}\", style=filled, fillcolor={color}];",
            Node::Instruction(place)
        )?;
    }
    for (&(from, to), &mask) in edges {
        let letters: String = lanes(mask).map(|lane| char::from(b"xyzw"[lane])).collect();
        writeln!(out, "  {from} -> {to} [label=\"{letters}\"];")?;
    }
    Ok(())
}
