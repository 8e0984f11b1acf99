//! The parameters that a vertex program reads through its address register, which ARB declares as arrays.

use crate::Stage;
use crate::il::{File, Runs, Shader};
use std::ops::Range;

pub(super) struct Arrays {
    uniforms: Runs,
    constants: Runs,
}

impl Arrays {
    pub fn new(shader: &Shader) -> Arrays {
        let runs = |file| match shader.stage {
            Stage::Vertex => Runs::indexed(shader, file),
            Stage::Fragment => Runs(Vec::new()),
        };
        Arrays { uniforms: runs(File::Uniform), constants: runs(File::Constant) }
    }

    /// The registers of the array that a register is in.
    pub fn find(&self, file: File, index: u16) -> Option<Range<usize>> {
        match file {
            File::Uniform => self.uniforms.find(index),
            File::Constant => self.constants.find(index),
            _ => None,
        }
    }

    /// The registers that share a declaration with a register: its array, or itself alone.
    pub fn extent(&self, file: File, index: u16) -> Range<usize> {
        self.find(file, index).unwrap_or(index.into()..usize::from(index) + 1)
    }
}
