//! A lowered program, with all that is needed to count its resources and to spell it.

use super::builder::Lowered;
use crate::Stage;
use crate::emit::arrays::Arrays;
use crate::emit::built_ins::Port;
use crate::emit::ports::Ports;
use crate::il::{BuiltIn, File, Instruction, Shader};
use std::collections::BTreeSet;

pub(super) struct Assembly<'s> {
    pub shader: &'s Shader,
    pub inputs: Ports<'s>,
    pub outputs: Ports<'s>,
    pub arrays: Arrays,
    pub code: Lowered,
    /// The registers that the code names; of an array, the first.
    declared: BTreeSet<(File, u16)>,
}

impl<'s> Assembly<'s> {
    pub fn new(
        shader: &'s Shader,
        inputs: Ports<'s>,
        outputs: Ports<'s>,
        arrays: Arrays,
        code: Lowered,
    ) -> Assembly<'s> {
        let named = code.instructions.iter().flat_map(Instruction::registers);
        let declared = named.map(|it| (it.file, arrays.extent(it.file, it.index).start as u16)).collect();
        Assembly { shader, inputs, outputs, arrays, code, declared }
    }

    /// The numbers of one file's registers that the code names, in order; of an array, the first.
    pub fn declared(&self, file: File) -> impl Iterator<Item = u16> {
        self.declared.range((file, 0)..=(file, u16::MAX)).map(|&(_, index)| index)
    }

    /// The main result, if the shader never names it. ARB would leave it undefined, so it is set to 0.
    pub fn unnamed_result(&self) -> Option<Port> {
        let result = if self.shader.stage == Stage::Vertex { BuiltIn::Position } else { BuiltIn::FragColor };
        Some(Port::of(result, 0)).filter(|&port| !self.outputs.has(port))
    }
}
