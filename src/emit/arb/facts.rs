//! What is known about the values in straight-line code, so that expansions are long only where they must be.

use crate::il::{File, Instruction, Layout, Opcode, Register, Shader, Source, Storage, lanes};
use rustc_hash::FxHashMap;

/// A set of registers' components.
#[derive(Default)]
pub(super) struct Components(FxHashMap<(File, u16), u8>);

impl Components {
    pub fn get(&self, register: Register) -> u8 {
        self.0.get(&(register.file, register.index)).copied().unwrap_or(0)
    }

    pub fn set(&mut self, register: Register, mask: u8, present: bool) {
        let bits = self.0.entry((register.file, register.index)).or_default();
        *bits = if present { *bits | mask } else { *bits & !mask };
    }
}

/// For each instruction, whether its result reaches one of the `watched` components at the end, or a
/// source that `watches` picks by its opcode and place.
fn reaching(
    instructions: &[Instruction],
    mut watched: Components,
    watches: fn(Opcode, usize) -> bool,
) -> Vec<bool> {
    let mut reaches = vec![false; instructions.len()];
    for (instruction, reaches) in instructions.iter().zip(&mut reaches).rev() {
        let destination = instruction.destination;
        *reaches = watched.get(destination.register) & destination.mask != 0;
        watched.set(destination.register, destination.mask, false);
        for (place, source) in instruction.sources().iter().enumerate() {
            if *reaches || watches(instruction.opcode, place) {
                watched.set(source.register, instruction.components_read(place), true);
                if let Some(relative) = source.register.relative {
                    watched.set(
                        Register::new(File::Address, relative.address),
                        1 << relative.component,
                        true,
                    );
                }
            }
        }
    }
    reaches
}

/// For each instruction, whether its result reaches a step, such as `FLR` or a comparison, where an
/// error in the last place would change the answer.
pub(super) fn reaching_a_step(instructions: &[Instruction]) -> Vec<bool> {
    use Opcode::*;
    reaching(instructions, Components::default(), |opcode, place| match opcode {
        Arl | Exp | Flr | Frc | Log | Trunc | Seq | Sge | Sgt | Sle | Slt | Sne | Ssg | Kil => true,
        Cmp => place == 0,
        Pow => place == 1,
        _ => false,
    })
}

/// For each of a shader's instructions, whether its result reaches an invariant output.
pub(super) fn reaching_an_invariant(shader: &Shader, instructions: &[Instruction]) -> Vec<bool> {
    let (layout, mut outputs) = (Layout::new(&shader.structs), Components::default());
    for output in shader.variables.iter().filter(|each| each.used && each.storage == Storage::Output) {
        if output.invariant || shader.invariant_outputs {
            for row in 0..layout.size(output.ty).registers {
                outputs.set(Register::new(File::Output, output.register + row as u16), output.mask(), true);
            }
        }
    }
    reaching(instructions, outputs, |_, _| false)
}

/// The components that cannot be negative, at one point of the code.
pub(super) struct Signs<'s> {
    shader: &'s Shader,
    non_negative: Components,
}

impl<'s> Signs<'s> {
    pub fn new(shader: &'s Shader) -> Signs<'s> {
        Signs { shader, non_negative: Components::default() }
    }

    /// Whether none of these lanes of a source can be negative.
    pub fn non_negative(&self, source: Source, mask: u8) -> bool {
        if let Some(values) = source.constant_value(&self.shader.constants) {
            return lanes(mask).all(|lane| values[lane] >= 0.0);
        }
        let known = self.non_negative.get(source.register);
        source.negate & mask == 0 && (source.absolute || super::components(source, mask) & !known == 0)
    }

    /// Moves past an instruction.
    pub fn step(&mut self, instruction: &Instruction) {
        use Opcode::*;
        let sources = instruction.sources();
        let holds = |place: usize| self.non_negative(sources[place], instruction.lanes_read(place));
        let non_negative = match instruction.opcode {
            _ if instruction.saturate => true,
            Abs | Ex2 | Frc | Rsq | Sqrt | Seq | Sfl | Sge | Sgt | Sle | Slt | Sne | Str => true,
            Mul | Dp2 | Dp3 | Dp4 if sources[0] == sources[1] => true,
            Add | Div | Dp2 | Dp3 | Dp4 | Flr | Mad | Min | Mov | Mul | Rcp | Swz | Trunc => {
                (0..sources.len()).all(holds)
            }
            Cmp => holds(1) && holds(2),
            Max => holds(0) || holds(1),
            Pow => holds(0),
            _ => false,
        };
        self.non_negative.set(instruction.destination.register, instruction.destination.mask, non_negative);
    }
}
