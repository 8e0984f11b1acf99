//! Which registers and variables a shader's instructions name.

use super::{Class, File, Instruction, Layout, Register, Relative, Shader, Variable};
use rustc_hash::FxHashSet;
use std::ops::Range;

impl Instruction {
    /// Each register that it reads or writes, with the components. A sampler slot has only x.
    fn operands(&self) -> impl Iterator<Item = (Register, u8)> {
        let sources = self.sources().iter().enumerate();
        let read = sources.map(|(place, source)| (source.register, self.components_read(place)));
        let written =
            self.opcode.has_destination().then_some((self.destination.register, self.destination.mask));
        read.chain(written).chain((self.opcode.class() == Class::Texture).then_some((self.sampler, 1)))
    }
}

impl Shader {
    /// For each register of a file, the components that some instruction can read or write.
    pub(crate) fn components_named(&self, file: File) -> Vec<u8> {
        let mut named = vec![0; self.register_count(file)];
        if named.is_empty() {
            return named;
        }
        // A long array is walked once, however often it is indexed.
        let mut walked = FxHashSet::default();
        for (register, components) in self.instructions.iter().flat_map(Instruction::operands) {
            let is_new = |relative: Relative| {
                walked.insert((register.index, relative.length, relative.stride, components))
            };
            if register.file == file && register.relative.is_none_or(is_new) {
                register.candidates().for_each(|index| named[index] |= components);
            }
        }
        named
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

    /// The place of the run that holds a register.
    pub fn position(&self, register: u16) -> Option<usize> {
        let place = self.0.partition_point(|run| run.end <= register.into());
        self.0.get(place).is_some_and(|run| run.start <= register.into()).then_some(place)
    }

    pub fn find(&self, register: u16) -> Option<Range<usize>> {
        self.position(register).map(|place| self.0[place].clone())
    }
}
