//! Removes the vertex code that feeds only what the fragment code never reads, and transform feedback does not capture.
//!
//! One backward sweep tracks the live components of each register. To stay linear it never copies that
//! state: a write inside an `IF` is undone from a log at the arm's start, and one inside a loop ends
//! nothing's life. Nor does it walk the registers that a relative operand reaches: see [`Array`].

use super::matching::active;
use super::varyings::Passed;
use crate::il::{
    Control, File, Instruction, Layout, Mask, Nesting, Opcode, Register, Runs, Shader, Shape, Storage,
};
use std::ops::Range;

/// A loop that has not settled after so many passes is kept whole.
const MAX_LOOP_PASSES: usize = 16;
/// The condition code's index in [`Sweep::live`].
const CONDITION: usize = 0;

pub(super) fn remove_unread(vertex: &mut Shader, fragment: &Shader, passed: &Passed) {
    // Subroutines remain only in shaders too large to inline, which are left as they are.
    if vertex.routines.len() > 1 {
        return;
    }
    let mut sweep = Sweep::new(vertex);
    let (layout, read) = (Layout::new(&vertex.structs), fragment.components_named(File::Input));
    for (_, output) in active(vertex, Storage::Output).filter(|(_, output)| output.is_built_in()) {
        sweep.need(Register::new(File::Output, output.register), Mask::from_bits(output.mask()));
    }
    for pair in passed.pairs.iter().filter(|pair| vertex.variables[pair.vertex].used) {
        let (output, input) = (&vertex.variables[pair.vertex], &fragment.variables[pair.fragment]);
        for (written, read) in layout.registers(output).zip(&read[input.register.into()..]) {
            let components = (read & input.mask()) >> input.component << output.component;
            sweep.need(Register::new(File::Output, written as u16), Mask::from_bits(components));
        }
    }
    for capture in passed.captures.iter().filter(|capture| vertex.variables[capture.variable].used) {
        for (register, component) in capture.leaf.components(&vertex.variables[capture.variable]) {
            sweep.need(Register::new(File::Output, register as u16), Mask::only(component));
        }
    }
    sweep.run();
    let kept = sweep.kept;
    if kept.iter().zip(&vertex.instructions).any(|(kept, original)| kept.as_ref() != Some(original)) {
        vertex.replace_instructions(|index, _| [kept[index], None]);
        vertex.drop_unused_registers();
    }
}

struct Sweep<'a> {
    code: &'a [Instruction],
    regions: Vec<Nesting>,
    /// What becomes of each instruction.
    kept: Vec<Option<Instruction>>,
    /// Components still to be read: of the condition code, then temporaries, outputs and addresses.
    live: Vec<Mask>,
    outputs: usize,
    addresses: usize,
    arrays: Vec<Array>,
    /// For each index in `live`, the array that its register is in.
    array_of: Vec<Option<u32>>,
    /// Components whose life a write has ended.
    ended: Vec<(usize, Mask)>,
    has_grown: bool,
}

/// What is read of a run of registers that is indexed at run time. No write ends these lives.
#[derive(Clone, Default)]
struct Array {
    /// Components that a relative operand reads, which are live in every register.
    everywhere: Mask,
    /// Components that any operand reads, which a relative write must keep.
    somewhere: Mask,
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
            regions: shader.regions(),
            kept: vec![None; shader.instructions.len()],
            live: vec![Mask::NONE; slots],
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
    fn needed(&self, register: Register) -> Mask {
        let slot = self.slot(register).expect("a destination can be written");
        match self.array_of[slot].map(|array| &self.arrays[array as usize]) {
            Some(array) if register.relative.is_some() => array.somewhere,
            Some(array) => array.everywhere | self.live[slot],
            None => self.live[slot],
        }
    }

    fn need(&mut self, register: Register, components: Mask) {
        let Some(slot) = self.slot(register) else { return };
        let mut live = &mut self.live[slot];
        if let Some(array) = self.array_of[slot].map(|array| &mut self.arrays[array as usize]) {
            array.somewhere |= components;
            if register.relative.is_some() {
                live = &mut array.everywhere;
            }
        }
        self.has_grown |= !live.covers(components);
        *live |= components;
    }

    fn end_life(&mut self, slot: usize, components: Mask) {
        self.ended.push((slot, self.live[slot] & components));
        self.live[slot] -= components;
    }

    /// Undoes the writes logged since `mark`, which some path skips.
    fn revive(&mut self, mark: usize) {
        for (slot, components) in self.ended.drain(mark.min(self.ended.len())..) {
            self.live[slot] |= components;
        }
    }

    fn run(&mut self) {
        // For each `IF` that the sweep is in, the length of `ended` at its `ENDIF`.
        let mut marks: Vec<usize> = Vec::new();
        let (mut index, mut first_kept) = (self.code.len(), self.code.len());
        while index > 0 {
            index -= 1;
            let own = self.regions[index].own;
            let region = || own.expect("the instruction opens or closes a region");
            match self.code[index].opcode.control() {
                Some(Control::EndIf) => marks.push(self.ended.len()),
                Some(Control::Else) => {
                    self.revive(*marks.last().expect("regions nest"));
                    if first_kept < region().closer {
                        self.keep_whole(index);
                    }
                }
                Some(Control::If) => {
                    self.revive(marks.pop().expect("regions nest"));
                    if first_kept < region().closer {
                        self.keep_whole(index);
                        self.keep_whole(region().closer);
                    }
                }
                // A loop is taken all at once, from its end.
                Some(Control::EndLoop) => {
                    index = region().opener;
                    let range = index..region().closer + 1;
                    if self.code[range.clone()].iter().any(|instruction| instruction.opcode == Opcode::Ret) {
                        self.leave(&mut marks);
                    }
                    self.whole_loop(range);
                }
                Some(Control::Loop | Control::Break | Control::Continue) => {
                    unreachable!("the walk skips loops")
                }
                Some(Control::Return) => {
                    self.leave(&mut marks);
                    self.keep_whole(index);
                }
                Some(Control::Call) | None => self.straight(index),
            }
            if self.kept[index].is_some() {
                first_kept = index;
            }
        }
    }

    /// A return may skip every write after it.
    fn leave(&mut self, marks: &mut [usize]) {
        self.revive(0);
        for mark in marks.iter_mut().rev().take_while(|mark| **mark > 0) {
            *mark = 0;
        }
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
        range.for_each(|index| self.keep_whole(index));
    }

    fn straight(&mut self, index: usize) {
        let Some(instruction) = self.narrowed(index) else { return };
        if let Some((register, mask)) = instruction.writes()
            && let (Some(slot), None) = (self.slot(register), register.relative)
        {
            self.end_life(slot, Mask::from_bits(mask));
        }
        if instruction.condition_written() != 0 {
            self.end_life(CONDITION, Mask::from_bits(instruction.condition_written()));
        }
        self.keep(index, instruction);
    }

    /// The instruction writing only what is live, unless that is nothing.
    fn narrowed(&self, index: usize) -> Option<Instruction> {
        let mut instruction = self.code[index];
        let tested = self.live[CONDITION] & Mask::from_bits(instruction.condition_written());
        let Some((register, mask)) = instruction.writes() else {
            return (!tested.is_empty()).then_some(instruction);
        };
        let mask = Mask::from_bits(mask) & (tested | self.needed(register));
        if mask.is_empty() {
            return None;
        }
        (instruction.destination.mask, instruction.sets_condition) = (mask.bits(), !tested.is_empty());
        if instruction != self.code[index] {
            instruction.tidy_swizzles();
            if instruction.components_read(0) == 0 {
                instruction.sources[0].register.relative = None;
            }
        }
        Some(instruction)
    }

    fn keep_whole(&mut self, index: usize) {
        self.keep(index, self.code[index]);
    }

    /// Records the instruction, and that what it reads is live.
    fn keep(&mut self, index: usize, instruction: Instruction) {
        self.kept[index] = Some(instruction);
        for (register, components) in instruction.reads() {
            self.need(register, Mask::from_bits(components));
        }
        // This is more cautious than `condition_read`: it counts the lanes of a test that always or never passes.
        if instruction.opcode.shape() == Shape::Conditional {
            let tested: Mask = instruction.condition.swizzle.iter().filter_map(|it| it.component()).collect();
            self.has_grown |= !self.live[CONDITION].covers(tested);
            self.live[CONDITION] |= tested;
        }
    }
}
