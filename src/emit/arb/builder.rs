//! Collects instructions that ARB has, and lends out scratch registers.

use super::components::Components;
use super::operand::{Sink, components_read, lanes_read};
use super::pool::Pool;
use super::profile::{Support, support};
use crate::Stage;
use crate::il::{File, Instruction, Mask, Opcode, Register, Shader, Source};

/// Bounds the time and memory that expanding relative reads can take.
const MAX_INSTRUCTIONS: usize = 1 << 19;
/// Leaves numbers for more scratch registers, and more constants, than one expansion takes.
const MAX_REGISTERS: usize = u16::MAX as usize - 64;

/// A program in ARB's terms. Its outputs are never read, and no temporary is read before it is written.
/// Relative reads, of uniforms and constants in a vertex program, use `a0.x` with a stride of 1.
pub(super) struct Lowered {
    pub instructions: Vec<Instruction>,
    /// For each instruction, the one of the shader that it came from.
    pub origins: Vec<usize>,
    pub constants: Vec<[u32; 4]>,
}

pub(super) struct Builder {
    pub stage: Stage,
    instructions: Vec<Instruction>,
    origins: Vec<usize>,
    pub pool: Pool,
    pub written: Components,
    first_scratch: u16,
    next_scratch: u16,
}

impl Builder {
    /// Scratch registers follow the first `temps` temporaries. `None` if there is no room for expansions.
    pub fn new(shader: &Shader, temps: usize) -> Option<Builder> {
        (temps.max(shader.constants.len()) <= MAX_REGISTERS).then(|| Builder {
            stage: shader.stage,
            instructions: Vec::new(),
            origins: Vec::new(),
            pool: Pool::new(&shader.constants),
            written: Components::default(),
            first_scratch: temps as u16,
            next_scratch: temps as u16,
        })
    }

    pub fn finish(self) -> Lowered {
        Lowered { instructions: self.instructions, origins: self.origins, constants: self.pool.constants }
    }

    pub fn is_vertex(&self) -> bool {
        self.stage == Stage::Vertex
    }

    pub fn is_full(&self) -> bool {
        self.instructions.len() > MAX_INSTRUCTIONS || self.pool.constants.len() > MAX_REGISTERS
    }

    /// Credits what was appended since the last call to one of the shader's instructions, and frees all
    /// scratch registers.
    pub fn end_instruction(&mut self, origin: usize) {
        self.origins.resize(self.instructions.len(), origin);
        self.next_scratch = self.first_scratch;
    }

    /// Frees, afterwards, the scratch registers that `work` takes.
    pub fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let next_scratch = self.next_scratch;
        work(self);
        self.next_scratch = next_scratch;
    }

    pub fn scratch(&mut self, mask: Mask) -> Sink {
        self.next_scratch += 1;
        Sink::new(Register::new(File::Temp, self.next_scratch - 1), mask)
    }

    /// Sets some components, if any, to 0.
    pub fn clear(&mut self, register: Register, components: Mask) {
        if !components.is_empty() {
            let zero = self.pool.number(0.0);
            self.push(Sink::new(register, components).instruction(Opcode::Mov, &[zero]));
        }
    }

    /// Appends an instruction whose opcode the profile has. No profile has `|x|` operands.
    pub fn push(&mut self, original: Instruction) {
        assert_eq!(support(original.opcode, self.stage), Support::Native, "{:?}", original.opcode);
        let mut instruction = original;
        self.scoped(|builder| {
            for (index, &source) in original.sources().iter().enumerate() {
                if source.absolute {
                    let magnitude = builder.scratch(lanes_read(&original, index));
                    let signed = Source { absolute: false, negate: 0, ..source };
                    builder.push(magnitude.instruction(Opcode::Abs, &[signed]));
                    instruction.sources[index] = Source { negate: source.negate, ..magnitude.read() };
                } else if source.register.file == File::Temp {
                    // ARB's temporaries start undefined.
                    let unwritten = components_read(&original, index) - builder.written.get(source.register);
                    builder.clear(source.register, unwritten);
                }
            }
        });
        let to = Sink::of(&instruction);
        self.written.insert(to.register, to.mask);
        self.instructions.push(instruction);
    }
}
