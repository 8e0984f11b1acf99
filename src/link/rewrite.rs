//! Edits to a shader's code that keep the rest of the shader in step.

use crate::il::{File, Instruction, Shader};

impl Shader {
    /// Puts up to two instructions for each, keeping the routines and the instructions' origins in step.
    pub(super) fn replace_instructions(
        &mut self,
        mut replace: impl FnMut(usize, Instruction) -> [Option<Instruction>; 2],
    ) {
        let (mut instructions, mut offsets) = (Vec::with_capacity(self.instructions.len()), Vec::new());
        for routine in &mut self.routines {
            let start = instructions.len();
            for index in routine.instructions.clone() {
                for instruction in replace(index, self.instructions[index]).into_iter().flatten() {
                    instructions.push(instruction);
                    offsets.extend(self.origins.instructions.get(index));
                }
            }
            routine.instructions = start..instructions.len();
        }
        (self.instructions, self.origins.instructions) = (instructions, offsets);
    }

    /// Renumbers the temporaries, address registers and constants, leaving out those that nothing names.
    pub(super) fn drop_unused_registers(&mut self) {
        self.temps = close_gaps(self, File::Temp).len() as u16;
        self.addresses = close_gaps(self, File::Address).len() as u16;
        self.constants =
            close_gaps(self, File::Constant).into_iter().map(|old| self.constants[old]).collect();
    }
}

/// Renumbers the registers of a file that are still in use, and gives the old number of each.
fn close_gaps(shader: &mut Shader, file: File) -> Vec<usize> {
    // For each register, the end of the longest run of registers that an operand spans from it.
    let mut reach = vec![0; shader.register_count(file)];
    for register in shader.instructions.iter().flat_map(Instruction::registers) {
        if register.file == file {
            let span = register.span();
            reach[span.start] = reach[span.start].max(span.end);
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
    for register in shader.instructions.iter_mut().flat_map(Instruction::registers_mut) {
        if register.file == file {
            renumber(&mut register.index);
        } else if let (File::Address, Some(relative)) = (file, &mut register.relative) {
            renumber(&mut relative.address);
        }
    }
    used
}
