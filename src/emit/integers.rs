//! Which registers a back end with typed variables must hold as integers.
//!
//! The IL's registers are untyped, but a driver may flush a subnormal or change a NaN in any float that it touches. So
//! a value that is made or read as an integer stays in integer variables through all its copies. A temporary is reused
//! for unrelated values, so it can have a variable of each type, and each operand is told which to use.
//!
//! Writes that can reach the same read are joined in a *web*, as are the two ends of a copy, and a web has one type.
//! Joining too much only costs casts, so one pass in the order of the text is enough.

use super::arrays::Arrays;
use super::ports::Ports;
use crate::bits::Encoding;
use crate::il::{Control, DataType, File, Instruction, Mask, Nesting, Region, Register, Shader};
use crate::{BasicType, ScalarKind};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Integers {
    /// By instruction, for its destination and then each source.
    operands: Vec<[bool; 4]>,
    /// The input and output registers that hold integers.
    ports: FxHashSet<(File, u16)>,
}

/// Whether an instruction gives its sources' bits unchanged, but for their modifiers.
pub(super) fn is_copy(instruction: &Instruction) -> bool {
    instruction.opcode.result_type() == DataType::Copied && !instruction.saturate
}

/// The type of the sampler that a lookup reads, given [`Shader::sampler_types`].
pub(super) fn sampler_type(types: &[Option<BasicType>], lookup: &Instruction) -> BasicType {
    types[usize::from(lookup.sampler.index)].expect("a lookup names a sampler")
}

/// Whether an instruction's result is an integer, and no mere copy of one.
fn makes_integers(instruction: &Instruction, samplers: &[Option<BasicType>]) -> bool {
    instruction.opcode.result_type() == DataType::Integer
        || instruction.opcode.sampling().is_some()
            && sampler_type(samplers, instruction).texel_kind() != Some(ScalarKind::Float)
}

impl Integers {
    pub fn new(
        shader: &Shader,
        regions: &[Nesting],
        arrays: &Arrays,
        inputs: &Ports,
        outputs: &Ports,
    ) -> Integers {
        let samplers = shader.sampler_types();
        let has_integers = |it: &Instruction| {
            makes_integers(it, &samplers)
                || (0..it.sources().len()).any(|number| it.opcode.source_type(number) == DataType::Integer)
        };
        let passes_integers =
            inputs.iter().chain(outputs.iter()).any(|(_, it)| it.encoding != Encoding::Float);
        if !passes_integers && !shader.instructions.iter().any(has_integers) {
            return Integers {
                operands: vec![[false; 4]; shader.instructions.len()],
                ports: FxHashSet::default(),
            };
        }

        let mut webs = Webs::new(shader, arrays);
        let mut ports = Vec::new();
        for (file, registers) in [(File::Input, inputs), (File::Output, outputs)] {
            for (_, port) in registers.iter() {
                let web = webs.whole(file, port.held_in).expect("a port has one web");
                webs.sets.mark_if(port.encoding != Encoding::Float, web);
                ports.push(((file, port.held_in), web));
            }
        }
        let operands: Vec<_> = (shader.instructions.iter().zip(regions).enumerate())
            .map(|(index, (instruction, nesting))| webs.instruction(index, instruction, nesting, &samplers))
            .collect();
        let mut is_integer = |web| webs.sets.is_marked(web);
        Integers {
            ports: ports.into_iter().filter(|&(_, web)| is_integer(web)).map(|(port, _)| port).collect(),
            operands: operands.iter().map(|webs| webs.map(|web| web.is_some_and(&mut is_integer))).collect(),
        }
    }

    /// Whether an instruction's result goes to an integer variable.
    pub fn in_destination(&self, instruction: usize) -> bool {
        self.operands[instruction][0]
    }

    /// Whether a source lies in an integer variable, if it is a temporary, an input or an output.
    pub fn in_source(&self, instruction: usize, source: usize) -> bool {
        self.operands[instruction][1 + source]
    }

    pub fn in_port(&self, file: File, register: u16) -> bool {
        self.ports.contains(&(file, register))
    }

    /// Whether an instruction works on a source as integers. A copy does so if that is where its result goes.
    pub fn are_wanted(&self, index: usize, instruction: &Instruction, source: usize) -> bool {
        match instruction.opcode.source_type(source) {
            DataType::Integer => true,
            DataType::Copied => is_copy(instruction) && self.in_destination(index),
            DataType::Float | DataType::Truth => false,
        }
    }
}

type Web = u32;

/// Disjoint sets, each of which may be marked.
#[derive(Default)]
struct Sets {
    parents: Vec<Web>,
    marks: Vec<bool>,
}

impl Sets {
    fn add(&mut self) -> Web {
        let new = self.parents.len() as Web;
        self.parents.push(new);
        self.marks.push(false);
        new
    }

    fn root(&mut self, web: Web) -> usize {
        let mut at = web as usize;
        while self.parents[at] as usize != at {
            self.parents[at] = self.parents[self.parents[at] as usize];
            at = self.parents[at] as usize;
        }
        at
    }

    fn join(&mut self, a: Web, b: Web) {
        let [a, b] = [a, b].map(|web| self.root(web));
        let (older, newer) = (a.min(b), a.max(b));
        self.parents[newer] = older as Web;
        self.marks[older] |= self.marks[newer];
    }

    fn mark_if(&mut self, holds: bool, web: Web) {
        let root = self.root(web);
        self.marks[root] |= holds;
    }

    fn is_marked(&mut self, web: Web) -> bool {
        let root = self.root(web);
        self.marks[root]
    }
}

#[derive(Clone, Copy)]
struct Write {
    web: Web,
    /// The instruction's index.
    at: usize,
    /// The end of its arm or loop, before which it has surely happened.
    certain_until: usize,
}

/// One component of a temporary.
struct Cell {
    /// In order, from its initial zero on. One that has been joined to an earlier one is dropped.
    writes: Vec<Write>,
    /// A read in a loop sees the writes that follow it there: its web, and the end of the loop.
    carried: Option<(Web, usize)>,
}

struct Webs<'a> {
    sets: Sets,
    arrays: &'a Arrays,
    /// The temporaries that subroutines name, whose order of use the text does not show.
    shared: FxHashSet<u16>,
    /// The registers and arrays that have one web throughout, by their first number.
    wholes: FxHashMap<(File, usize), Web>,
    /// By temporary and component.
    cells: Vec<[Cell; 4]>,
    /// The loops around the current instruction, the outermost first.
    loops: Vec<Region>,
}

impl<'a> Webs<'a> {
    fn new(shader: &Shader, arrays: &'a Arrays) -> Webs<'a> {
        let main_end = shader.routines.first().map_or(0, |main| main.instructions.end);
        let called = shader.instructions[main_end..].iter().flat_map(Instruction::registers);
        let mut sets = Sets::default();
        let mut zeroed = |_| Cell {
            writes: vec![Write { web: sets.add(), at: 0, certain_until: usize::MAX }],
            carried: None,
        };
        Webs {
            cells: (0..shader.temps).map(|_| std::array::from_fn(&mut zeroed)).collect(),
            sets,
            arrays,
            shared: called.filter(|it| it.file == File::Temp).map(|it| it.index).collect(),
            wholes: FxHashMap::default(),
            loops: Vec::new(),
        }
    }

    /// The web of a register that has only one.
    fn whole(&mut self, file: File, index: u16) -> Option<Web> {
        let first = match self.arrays.find(file, index) {
            _ if !matches!(file, File::Temp | File::Input | File::Output) => return None,
            Some(array) => array.start,
            None if file == File::Temp && !self.shared.contains(&index) => return None,
            None => index.into(),
        };
        Some(*self.wholes.entry((file, first)).or_insert_with(|| self.sets.add()))
    }

    /// The webs of the destination and of each source.
    fn instruction(
        &mut self,
        index: usize,
        instruction: &Instruction,
        nesting: &Nesting,
        samplers: &[Option<BasicType>],
    ) -> [Option<Web>; 4] {
        let opcode = instruction.opcode;
        match opcode.control() {
            Some(Control::Loop) => self.loops.extend(nesting.own),
            Some(Control::EndLoop) => drop(self.loops.pop()),
            _ => {}
        }
        let mut webs = [None; 4];
        for (number, source) in instruction.sources().iter().enumerate() {
            let components = Mask::from_bits(instruction.components_read(number));
            webs[1 + number] = self.read(index, source.register, components);
        }
        webs[0] = instruction.writes().and_then(|(register, mask)| {
            let end_of_arm = |arm: Region| arm.otherwise.filter(|&at| index < at).unwrap_or(arm.closer);
            self.write(index, nesting.around.map_or(usize::MAX, end_of_arm), register, Mask::from_bits(mask))
        });

        // An input has the type that it is declared with, whatever becomes of its value.
        let is_open = |number: &usize| instruction.sources[*number].register.file != File::Input;
        for number in (0..opcode.source_count()).filter(is_open) {
            match (opcode.source_type(number), webs[1 + number], webs[0]) {
                (DataType::Integer, Some(web), _) => self.sets.mark_if(true, web),
                (DataType::Copied, Some(from), Some(to)) if is_copy(instruction) => self.sets.join(from, to),
                _ => {}
            }
        }
        if let Some(web) = webs[0] {
            self.sets.mark_if(makes_integers(instruction, samplers), web);
        }
        webs
    }

    fn read(&mut self, index: usize, register: Register, components: Mask) -> Option<Web> {
        let whole = self.whole(register.file, register.index);
        if whole.is_some() || register.file != File::Temp {
            return whole;
        }
        let web = self.sets.add();
        for component in components {
            let cell = &mut self.cells[usize::from(register.index)][component];
            while let Some(possible) = cell.writes.pop_if(|write| write.certain_until < index) {
                self.sets.join(web, possible.web);
            }
            let certain = *cell.writes.last().expect("the initial zero is certain");
            self.sets.join(web, certain.web);
            let entered_since = &self.loops[self.loops.partition_point(|it| it.opener < certain.at)..];
            if let Some(outermost) = entered_since.first() {
                cell.carried = Some((web, outermost.closer));
            }
        }
        Some(web)
    }

    fn write(&mut self, index: usize, certain_until: usize, register: Register, mask: Mask) -> Option<Web> {
        let whole = self.whole(register.file, register.index);
        if whole.is_some() || register.file != File::Temp {
            return whole;
        }
        let web = self.sets.add();
        for component in mask {
            let cell = &mut self.cells[usize::from(register.index)][component];
            match cell.carried.filter(|&(_, until)| index < until) {
                Some((reader, _)) => self.sets.join(web, reader),
                None => cell.writes.push(Write { web, at: index, certain_until }),
            }
        }
        Some(web)
    }
}
