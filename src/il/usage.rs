//! What an instruction reads and writes, and which registers and variables a shader's instructions name.

use super::instruction::components;
use super::{
    Class, DataType, File, Instruction, Layout, Opcode, Register, Relative, Shader, Shape, Storage, Test,
    Variable,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

impl Instruction {
    /// The register of each of its operands: its sources', its sampler's and its destination's.
    pub fn registers(&self) -> impl Iterator<Item = Register> {
        let sampler = (self.opcode.class() == Class::Texture).then_some(self.sampler);
        let destination = self.writes().map(|(register, _)| register);
        self.sources().iter().map(|source| source.register).chain(sampler).chain(destination)
    }

    /// The same, to be renamed.
    pub(crate) fn registers_mut(&mut self) -> impl Iterator<Item = &mut Register> {
        let sources =
            self.sources[..self.opcode.source_count()].iter_mut().map(|source| &mut source.register);
        let sampler = (self.opcode.class() == Class::Texture).then_some(&mut self.sampler);
        sources.chain(sampler).chain(self.opcode.has_destination().then_some(&mut self.destination.register))
    }

    /// Each register that it reads, with the components that matter, x in bit 0: its sources, its sampler
    /// slot, which has only x, and the address register of each relative operand.
    pub fn reads(&self) -> impl Iterator<Item = (Register, u8)> {
        let sources = self.sources().iter().enumerate();
        let sources = sources.map(|(index, source)| (source.register, self.components_read(index)));
        let sampler = (self.opcode.class() == Class::Texture).then_some((self.sampler, 1));
        let addresses = self.registers().filter_map(|register| register.relative);
        sources
            .chain(sampler)
            .chain(addresses.map(|it| (Register::new(File::Address, it.address), 1 << it.component)))
    }

    /// The register that it writes, if any, with the components.
    pub fn writes(&self) -> Option<(Register, u8)> {
        self.opcode.has_destination().then_some((self.destination.register, self.destination.mask))
    }

    /// The lanes of the condition code that decide what it does, x in bit 0.
    pub fn condition_read(&self) -> u8 {
        let is_decided = matches!(self.condition.test, Test::True | Test::False);
        let tests = self.opcode.shape() == Shape::Conditional && !is_decided;
        if tests { components(self.condition.swizzle, 0b1111) } else { 0 }
    }

    /// The lanes of the condition code that it sets, x in bit 0.
    pub fn condition_written(&self) -> u8 {
        match self.opcode {
            Opcode::Scc => 0b1111,
            _ if self.sets_condition => self.destination.mask,
            _ => 0,
        }
    }
}

impl Shader {
    /// The indices of its variables of one storage.
    pub(crate) fn indices_by_name(&self, storage: Storage) -> FxHashMap<&str, usize> {
        let variables = self.variables.iter().enumerate().filter(|(_, variable)| variable.storage == storage);
        variables.map(|(index, variable)| (variable.name.as_str(), index)).collect()
    }

    /// For each register of a file, the components that some instruction can read or write.
    pub(crate) fn components_named(&self, file: File) -> Vec<u8> {
        // To work out components takes longer than to rule an instruction out. An address is not an operand.
        let may_name =
            |it: &&Instruction| file == File::Address || it.registers().any(|register| register.file == file);
        let operands = self.instructions.iter().filter(may_name).flat_map(|it| it.reads().chain(it.writes()));
        self.components_reached(file, operands)
    }

    /// For each constant register, the components that some instruction can read as integers.
    pub(crate) fn integer_constants(&self) -> Vec<u8> {
        let operands = self.instructions.iter().flat_map(|it| {
            let integers =
                (0..it.sources().len()).filter(|&index| it.opcode.source_type(index) == DataType::Integer);
            integers.map(|index| (it.sources[index].register, it.components_read(index)))
        });
        self.components_reached(File::Constant, operands)
    }

    fn components_reached(&self, file: File, operands: impl Iterator<Item = (Register, u8)>) -> Vec<u8> {
        let mut named = vec![0; self.register_count(file)];
        if named.is_empty() {
            return named;
        }
        // A long array is walked once, however often it is indexed.
        let mut walked = FxHashSet::default();
        operands.for_each(|(register, components)| {
            let is_new = |relative: Relative| {
                walked.insert((register.index, relative.length, relative.stride, components))
            };
            if register.file == file && register.relative.is_none_or(is_new) {
                register.candidates().for_each(|index| named[index] |= components);
            }
        });
        named
    }

    /// For each relative operand in a file, the registers from its first choice to its last.
    pub(crate) fn indexed_ranges(&self, file: File) -> impl Iterator<Item = Range<usize>> {
        let instructions = if self.addresses == 0 { &[] } else { &self.instructions[..] };
        (instructions.iter().flat_map(Instruction::registers))
            .filter(move |register| register.file == file && register.relative.is_some())
            .map(Register::span)
    }

    /// The outputs that are used and invariant, by their own qualifier or by the pragma.
    pub(crate) fn used_invariant_outputs(&self) -> impl Iterator<Item = &Variable> {
        let outputs = self.variables.iter().filter(|it| it.used && it.storage == Storage::Output);
        outputs.filter(|output| output.invariant || self.invariant_outputs)
    }

    /// For each variable, whether some instruction names it. One that only dead code uses is not named.
    pub(crate) fn variables_named(&self) -> Vec<bool> {
        let layout = Layout::new(&self.structs);
        let files = [File::Input, File::Output, File::Uniform, File::Sampler];
        let tables = files.map(|file| self.components_named(file));
        let any = |file: File, first: u16, count: u32, mask: u8| {
            let table =
                &tables[files.iter().position(|&other| other == file).expect("variables lie in these")];
            table[first.into()..][..count as usize].iter().any(|components| components & mask != 0)
        };
        let is_named = |variable: &Variable| {
            let size = layout.size(variable.ty);
            any(variable.storage.file(), variable.register, size.registers, variable.mask())
                || any(File::Sampler, variable.sampler, size.samplers, 1)
        };
        self.variables.iter().map(|variable| variable.used && is_named(variable)).collect()
    }
}

/// Runs of registers that do not overlap, in order.
pub(crate) struct Runs(pub Vec<Range<usize>>);

impl Runs {
    /// Joins the ranges that overlap.
    pub fn new(ranges: impl Iterator<Item = Range<usize>>) -> Runs {
        let mut runs: Vec<_> = ranges.filter(|range| !range.is_empty()).collect();
        runs.sort_unstable_by_key(|range| range.start);
        runs.dedup_by(|next, run| {
            let overlaps = next.start < run.end;
            if overlaps {
                run.end = run.end.max(next.end);
            }
            overlaps
        });
        Runs(runs)
    }

    /// The registers of a file that relative operands reach.
    pub fn indexed(shader: &Shader, file: File) -> Runs {
        Runs::new(shader.indexed_ranges(file))
    }

    /// The index of the run that holds a register.
    pub fn position(&self, register: u16) -> Option<usize> {
        let index = self.0.partition_point(|run| run.end <= register.into());
        self.0.get(index).is_some_and(|run| run.start <= register.into()).then_some(index)
    }

    pub fn find(&self, register: u16) -> Option<Range<usize>> {
        self.position(register).map(|index| self.0[index].clone())
    }
}

impl Register {
    /// The numbers from its own to that of the last register that its address can choose.
    pub(crate) fn span(self) -> Range<usize> {
        let first = usize::from(self.index);
        first..first + 1 + self.relative.map_or(0, |by| usize::from(by.length - 1) * usize::from(by.stride))
    }
}
