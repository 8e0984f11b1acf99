//! The runs of registers that are indexed at run time, each of which a back end declares as an array.

use crate::il::{File, Instruction, Register, Runs, Shader};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A file that nothing indexes has no entry.
#[derive(Default)]
pub(super) struct Arrays(FxHashMap<File, Runs>);

impl Arrays {
    /// Those of some files.
    pub fn new(shader: &Shader, files: &[File]) -> Arrays {
        if shader.addresses == 0 {
            return Arrays::default();
        }
        let operands = shader.instructions.iter().flat_map(Instruction::registers);
        let indexed: Vec<Register> = operands.filter(|register| register.relative.is_some()).collect();
        let runs = |file| Runs::new(indexed.iter().filter(|it| it.file == file).map(|it| it.span()));
        Arrays(files.iter().map(|&file| (file, runs(file))).filter(|(_, runs)| !runs.0.is_empty()).collect())
    }

    /// Those of the files whose registers SPIR-V and GLSL keep in variables of their own.
    pub fn of_variables(shader: &Shader) -> Arrays {
        Arrays::new(shader, &[File::Temp, File::Input, File::Output, File::Constant])
    }

    /// The registers of each array in a file.
    pub fn in_file(&self, file: File) -> &[Range<usize>] {
        self.0.get(&file).map_or(&[], |runs| &runs.0)
    }

    /// The registers of the array that a register is in.
    #[inline]
    pub fn find(&self, file: File, index: u16) -> Option<Range<usize>> {
        self.0.get(&file)?.find(index)
    }

    /// The registers that share a declaration with a register: its array, or itself alone.
    pub fn extent(&self, file: File, index: u16) -> Range<usize> {
        self.find(file, index).unwrap_or(index.into()..usize::from(index) + 1)
    }
}
