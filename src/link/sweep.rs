//! Removes the vertex code that feeds only what the fragment code never reads.
//!
//! One backward sweep tracks the live components of each register. To stay linear it never copies that
//! state: a write inside an `IF` is undone from a log at the arm's start, and one inside a loop ends
//! nothing's life. Nor does it walk the registers that a relative operand reaches: see [`Array`].

use super::matching::{Pair, active};
use crate::il::{Class, File, Instruction, Layout, Opcode, Register, Runs, Shader, Shape, Storage, lanes};
use std::ops::Range;

/// A loop that has not settled after so many passes is kept whole.
const MAX_LOOP_PASSES: usize = 16;
const CONDITION: usize = 0;

pub(super) fn remove_unread(vertex: &mut Shader, fragment: &Shader, pairs: &[Pair]) {
    // Subroutines remain only in shaders too large to inline, which are left as they are.
    if vertex.routines.len() > 1 {
        return;
    }
    let mut sweep = Sweep::new(vertex);
    let (layout, read) = (Layout::new(&vertex.structs), fragment.components_named(File::Input));
    for (_, output) in active(vertex, Storage::Output).filter(|(_, output)| output.is_built_in()) {
        sweep.need(Register::new(File::Output, output.register), output.mask());
    }
    for pair in pairs.iter().filter(|pair| vertex.variables[pair.vertex].used) {
        let (output, input) = (&vertex.variables[pair.vertex], &fragment.variables[pair.fragment]);
        for row in 0..layout.size(output.ty).registers as usize {
            let components = (read[usize::from(input.register) + row] & input.mask()) >> input.component;
            sweep.need(
                Register::new(File::Output, output.register + row as u16),
                components << output.component,
            );
        }
    }
    sweep.run();
    let kept = sweep.kept;
    if kept.iter().zip(&vertex.instructions).any(|(kept, original)| kept.as_ref() != Some(original)) {
        vertex.replace_instructions(|index, _| [kept[index], None]);
        drop_unused_registers(vertex);
    }
}

struct Sweep<'a> {
    code: &'a [Instruction],
    /// What becomes of each instruction.
    kept: Vec<Option<Instruction>>,
    /// Components still to be read: of the condition code, then temporaries, outputs and addresses.
    live: Vec<u8>,
    outputs: usize,
    addresses: usize,
    arrays: Vec<Array>,
    /// For each place in `live`, the array that its register is in.
    array_of: Vec<Option<u32>>,
    /// Components whose life a write has ended.
    ended: Vec<(usize, u8)>,
    has_grown: bool,
}

/// What is read of a run of registers that is indexed at run time. No write ends these lives.
#[derive(Clone, Default)]
struct Array {
    /// Components that a relative operand reads, which are live in every register.
    everywhere: u8,
    /// Components that any operand reads, which a relative write must keep.
    somewhere: u8,
}

/// An `IF` whose `ENDIF` the sweep has passed.
struct Branch {
    end: usize,
    other_arm: Option<usize>,
    ended_before: usize,
}

impl<'a> Sweep<'a> {
    fn new(shader: &'a Shader) -> Sweep<'a> {
        let outputs = 1 + usize::from(shader.temps);
        let addresses = outputs + shader.register_count(File::Output);
        let slots = addresses + usize::from(shader.addresses);
        let (mut arrays, mut array_of) = (Vec::new(), vec![None; slots]);
        for (file, first) in [(File::Temp, 1), (File::Output, outputs)] {
            for run in Runs::indexed(shader, file).0 {
                array_of[first..][run].fill(Some(arrays.len() as u32));
                arrays.push(Array::default());
            }
        }
        Sweep {
            code: &shader.instructions,
            kept: vec![None; shader.instructions.len()],
            live: vec![0; slots],
            arrays,
            array_of,
            outputs,
            addresses,
            ended: Vec::new(),
            has_grown: false,
        }
    }

    /// Where `live` keeps the first register that an operand can reach, if that can be written.
    fn slot(&self, register: Register) -> Option<usize> {
        let first = match register.file {
            File::Temp => 1,
            File::Output => self.outputs,
            File::Address => self.addresses,
            _ => return None,
        };
        Some(first + usize::from(register.index))
    }

    /// The components of a destination that may yet be read.
    fn needed(&self, register: Register) -> u8 {
        let slot = self.slot(register).expect("a destination can be written");
        match self.array_of[slot].map(|array| &self.arrays[array as usize]) {
            Some(array) if register.relative.is_some() => array.somewhere,
            Some(array) => array.everywhere | self.live[slot],
            None => self.live[slot],
        }
    }

    fn need(&mut self, register: Register, components: u8) {
        let Some(slot) = self.slot(register) else { return };
        let mut live = &mut self.live[slot];
        if let Some(array) = self.array_of[slot].map(|array| &mut self.arrays[array as usize]) {
            array.somewhere |= components;
            if register.relative.is_some() {
                live = &mut array.everywhere;
            }
        }
        self.has_grown |= components & !*live != 0;
        *live |= components;
    }

    fn end_life(&mut self, slot: usize, components: u8) {
        self.ended.push((slot, self.live[slot] & components));
        self.live[slot] &= !components;
    }

    /// Undoes the writes logged since `mark`, which some path skips.
    fn revive(&mut self, mark: usize) {
        for (slot, components) in self.ended.drain(mark.min(self.ended.len())..) {
            self.live[slot] |= components;
        }
    }

    fn run(&mut self) {
        let mut branches: Vec<Branch> = Vec::new();
        let (mut index, mut first_kept) = (self.code.len(), self.code.len());
        while index > 0 {
            index -= 1;
            match self.code[index].opcode {
                Opcode::EndIf => {
                    branches.push(Branch { end: index, other_arm: None, ended_before: self.ended.len() })
                }
                Opcode::Else => {
                    let branch = branches.last_mut().expect("regions nest");
                    branch.other_arm = Some(index).filter(|_| first_kept < branch.end);
                    self.revive(branch.ended_before);
                }
                Opcode::If => {
                    let branch = branches.pop().expect("regions nest");
                    self.revive(branch.ended_before);
                    if first_kept < branch.end {
                        for part in [index, branch.end].into_iter().chain(branch.other_arm) {
                            self.keep(part, self.code[part]);
                        }
                    }
                }
                Opcode::EndRep | Opcode::EndLoop => {
                    let end = index + 1;
                    index = self.loop_start(index);
                    if self.code[index..end].iter().any(|instruction| instruction.opcode == Opcode::Ret) {
                        self.leave(&mut branches);
                    }
                    self.whole_loop(index..end);
                }
                Opcode::Ret => {
                    self.leave(&mut branches);
                    self.keep(index, self.code[index]);
                }
                _ => self.straight(index),
            }
            if self.kept[index].is_some() {
                first_kept = index;
            }
        }
    }

    /// A return may skip every write after it.
    fn leave(&mut self, branches: &mut [Branch]) {
        self.revive(0);
        for branch in branches.iter_mut().rev().take_while(|branch| branch.ended_before > 0) {
            branch.ended_before = 0;
        }
    }

    fn loop_start(&self, end: usize) -> usize {
        let mut depth = 0;
        let is_start = |instruction: &Instruction| {
            depth += usize::from(matches!(instruction.opcode, Opcode::EndRep | Opcode::EndLoop));
            depth -= usize::from(matches!(instruction.opcode, Opcode::Rep | Opcode::Loop));
            depth == 0
        };
        self.code[..=end].iter().rposition(is_start).expect("regions nest")
    }

    /// Keeps all of a loop's control flow, or none of the loop.
    fn whole_loop(&mut self, range: Range<usize>) {
        let matters = |index: usize| self.code[index].opcode == Opcode::Ret || self.narrowed(index).is_some();
        if !range.clone().any(matters) {
            return;
        }
        for _ in 0..MAX_LOOP_PASSES {
            self.has_grown = false;
            for index in range.clone().rev() {
                let is_flow = self.code[index].opcode.ends_block();
                if let Some(instruction) = if is_flow { Some(self.code[index]) } else { self.narrowed(index) }
                {
                    self.keep(index, instruction);
                }
            }
            if !self.has_grown {
                return;
            }
        }
        range.for_each(|index| self.keep(index, self.code[index]));
    }

    fn straight(&mut self, index: usize) {
        let Some(instruction) = self.narrowed(index) else { return };
        let (register, mask) = (instruction.destination.register, instruction.destination.mask);
        if instruction.opcode == Opcode::Scc {
            self.end_life(CONDITION, 0b1111);
        } else if let (Some(slot), None) = (self.slot(register), register.relative) {
            self.end_life(slot, mask);
        }
        if instruction.sets_condition {
            self.end_life(CONDITION, mask);
        }
        self.keep(index, instruction);
    }

    /// The instruction writing only what is live, unless that is nothing.
    fn narrowed(&self, index: usize) -> Option<Instruction> {
        let mut instruction = self.code[index];
        if instruction.opcode == Opcode::Scc {
            return (self.live[CONDITION] != 0).then_some(instruction);
        }
        let Instruction { destination, sets_condition, .. } = &mut instruction;
        if destination.mask == 0 {
            return None;
        }
        let tested = if *sets_condition { self.live[CONDITION] & destination.mask } else { 0 };
        destination.mask &= tested | self.needed(destination.register);
        *sets_condition = tested != 0;
        if destination.mask == 0 {
            return None;
        }
        if instruction != self.code[index] {
            instruction.tidy_swizzles();
            if instruction.components_read(0) == 0 {
                instruction.sources[0].register.relative = None;
            }
        }
        Some(instruction)
    }

    /// Records the instruction, and that what it reads is live.
    fn keep(&mut self, index: usize, mut instruction: Instruction) {
        self.kept[index] = Some(instruction);
        for (place, source) in instruction.sources().iter().enumerate() {
            self.need(source.register, instruction.components_read(place));
        }
        if instruction.opcode.shape() == Shape::Conditional {
            let swizzle = instruction.condition.swizzle;
            let tested = lanes(0b1111).fold(0, |mask, lane| mask | 1 << swizzle[lane] as u8);
            self.has_grown |= tested & !self.live[CONDITION] != 0;
            self.live[CONDITION] |= tested;
        }
        for relative in registers(&mut instruction).filter_map(|register| register.relative) {
            self.need(Register::new(File::Address, relative.address), 1 << relative.component);
        }
    }
}

/// The registers of all of an instruction's operands.
fn registers(instruction: &mut Instruction) -> impl Iterator<Item = &mut Register> {
    let Instruction { opcode, destination, sampler, sources, .. } = instruction;
    let sources = sources[..opcode.source_count()].iter_mut().map(|source| &mut source.register);
    let destination = opcode.has_destination().then_some(&mut destination.register);
    sources.chain(destination).chain((opcode.class() == Class::Texture).then_some(sampler))
}

fn drop_unused_registers(shader: &mut Shader) {
    shader.temps = close_gaps(shader, File::Temp).len() as u16;
    shader.addresses = close_gaps(shader, File::Address).len() as u16;
    shader.constants =
        close_gaps(shader, File::Constant).into_iter().map(|old| shader.constants[old]).collect();
}

/// Renumbers the registers of a file that are still in use, and gives the old number of each.
fn close_gaps(shader: &mut Shader, file: File) -> Vec<usize> {
    // For each register, the end of the longest run of registers that an operand spans from it.
    let mut reach = vec![0; shader.register_count(file)];
    for register in shader.instructions.iter_mut().flat_map(registers) {
        if register.file == file {
            let first = usize::from(register.index);
            let span = register.relative.map_or(0, |by| usize::from(by.length - 1) * usize::from(by.stride));
            reach[first] = reach[first].max(first + span + 1);
        } else if let (File::Address, Some(relative)) = (file, register.relative) {
            reach[usize::from(relative.address)] = usize::from(relative.address) + 1;
        }
    }
    let mut end = 0;
    let is_used = |&old: &usize| {
        end = reach[old].max(end);
        old < end
    };
    let used: Vec<usize> = (0..reach.len()).filter(is_used).collect();
    let renumber =
        |number: &mut u16| *number = used.partition_point(|&old| old < usize::from(*number)) as u16;
    for register in shader.instructions.iter_mut().flat_map(registers) {
        if register.file == file {
            renumber(&mut register.index);
        } else if let (File::Address, Some(relative)) = (file, &mut register.relative) {
            renumber(&mut relative.address);
        }
    }
    used
}
