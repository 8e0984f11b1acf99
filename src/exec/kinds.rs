//! Which components hold integers, so that a trace can show them as such.
//!
//! Registers have no types. So this starts from the declarations, and follows one invocation's instructions.

use super::declarations::declarations;
use super::reference::Interpreter;
use crate::ScalarKind::{self, Float, Int, Uint};
use crate::bits::{Bits, Encoding};
use crate::il::{DataType, File, Instruction, Opcode, Register, Shader, Storage, lanes};
use std::array::from_fn;

/// Each is `Float`, `Int` or `Uint`.
type Kinds = [ScalarKind; 4];

pub(super) struct RegisterKinds {
    inputs: Vec<Kinds>,
    uniforms: Vec<Kinds>,
    blocks: Vec<Kinds>,
    declared_outputs: Vec<Kinds>,
    outputs: Vec<Kinds>,
    temps: Vec<Kinds>,
}

impl RegisterKinds {
    pub fn new(Interpreter { shader, block_parts, .. }: &Interpreter) -> RegisterKinds {
        // A bool in a block is an integer.
        let held_as = |(kind, _)| if kind == ScalarKind::Bool { Uint } else { kind };
        let outputs = declared(shader, Storage::Output);
        RegisterKinds {
            inputs: declared(shader, Storage::Input),
            uniforms: declared(shader, Storage::Uniform),
            blocks: block_parts.declarations(shader).into_iter().map(|it| it.map(held_as)).collect(),
            declared_outputs: outputs.clone(),
            outputs,
            temps: vec![[Float; 4]; shader.register_count(File::Temp)],
        }
    }

    fn of(&self, interpreter: &Interpreter, register: Register, invocation: usize) -> Kinds {
        let (shader, index) = (&interpreter.shader, interpreter.resolve(register, invocation));
        match register.file {
            File::Input => self.inputs[index],
            File::Uniform => self.uniforms[index],
            File::Block => {
                interpreter.block_parts.place(index).map_or([Float; 4], |place| self.blocks[place])
            }
            File::Output => self.outputs[index],
            File::Temp => self.temps[index],
            File::Constant if shader.has_exact_ints() => {
                shader.constants[index].map(|bits| if Bits(bits).looks_like_integer() { Int } else { Float })
            }
            File::Constant | File::Address | File::Sampler => [Float; 4],
        }
    }

    /// Notes what an instruction has just written, and gives the kinds in all of its destination.
    pub fn follow(
        &mut self,
        interpreter: &Interpreter,
        instruction: &Instruction,
        invocation: usize,
    ) -> Kinds {
        let (opcode, register) = (instruction.opcode, instruction.destination.register);
        let source = |source: usize, lane: usize| {
            let source = &instruction.sources[source];
            let kinds = self.of(interpreter, source.register, invocation);
            source.swizzle[lane].component().map_or(Float, |component| kinds[component])
        };
        // A shift's count does not make its result unsigned.
        let flowing = || opcode.value_sources().take(if opcode == Opcode::Shl { 1 } else { 3 });
        let inherited =
            |lane| [Uint, Int].into_iter().find(|&kind| flowing().any(|index| source(index, lane) == kind));
        let has_suffix = instruction.saturate || instruction.precision.is_some();
        let results: Kinds = from_fn(|lane| match opcode.result_type() {
            DataType::Integer => signedness(opcode).or_else(|| inherited(lane)).unwrap_or(Int),
            DataType::Copied if !has_suffix => inherited(lane).unwrap_or(Float),
            _ if opcode.sampling().is_some() => {
                interpreter.bindings[interpreter.resolve(instruction.sampler, invocation)].texel_kind
            }
            _ => Float,
        });
        let index = interpreter.resolve(register, invocation);
        let (kinds, declared) = match register.file {
            File::Temp => (&mut self.temps[index], [Float; 4]),
            File::Output => (&mut self.outputs[index], self.declared_outputs[index]),
            _ => return [Float; 4],
        };
        for lane in lanes(instruction.destination.mask) {
            let may_be_integer = results[lane] != Float || opcode.result_type() == DataType::Copied;
            kinds[lane] =
                if may_be_integer && declared[lane] != Float { declared[lane] } else { results[lane] };
        }
        *kinds
    }
}

/// The kind of integer that an opcode gives, unless it serves both.
fn signedness(opcode: Opcode) -> Option<ScalarKind> {
    use Opcode::*;
    match opcode {
        F2i | Iabs | Idiv | Imax | Imin | Imod | Ishr | Issg | Txq => Some(Int),
        F2h | F2u | Udiv | Umax | Umin | Umod | Ushr => Some(Uint),
        _ => None,
    }
}

fn declared(shader: &Shader, storage: Storage) -> Vec<Kinds> {
    let held_as = |(kind, _)| if shader.dialect.encoding(kind) == Encoding::Float { Float } else { kind };
    declarations(shader, storage).into_iter().map(|register| register.map(held_as)).collect()
}
