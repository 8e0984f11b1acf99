//! What is known about the values in straight-line code, so that expansions are long only where they must be.

use super::components::Components;
use super::operand::{Sink, components_read, lanes_read};
use crate::il::{
    DataType, File, Instruction, Layout, Mask, Opcode, Property, Register, Sampling, Shader, Source,
};

/// What the code around an instruction says about it.
#[derive(Clone, Copy)]
pub(super) struct Hints {
    /// An error in the last bit of the result would show.
    pub exact: bool,
    /// The first source, or a projective lookup's divisor, is not negative.
    pub non_negative: bool,
    /// The result reaches an invariant output.
    pub invariant: bool,
}

/// The hints for each instruction of a shader's `main`.
pub(super) fn hints(shader: &Shader, main: &[Instruction]) -> Vec<Hints> {
    let steps = reaching(main, Components::default(), is_step);
    let invariants = reaching(main, invariant_outputs(shader), |_, _| false);
    let mut signs = Signs { shader, non_negative: Components::default() };
    let hints = |(index, instruction): (usize, &Instruction)| {
        let tested = if instruction.opcode.sampling() == Some(Sampling::Projective) {
            Mask::W
        } else {
            lanes_read(instruction, 0)
        };
        let non_negative = signs.is_non_negative(instruction.sources[0], tested);
        signs.pass(instruction);
        match invariants[index] {
            // An invariant output must be computed alike in every program, so the code around it has no say.
            true => Hints { exact: true, non_negative: false, invariant: true },
            false => Hints { exact: steps[index], non_negative, invariant: false },
        }
    };
    main.iter().enumerate().map(hints).collect()
}

/// Whether an error in the last bit of one of an opcode's sources can change its result by much.
fn is_step(opcode: Opcode, source: usize) -> bool {
    // The sign of `CMP`'s test chooses, and `POW` needs a whole exponent for a negative base.
    opcode.has(Property::Steps) || matches!((opcode, source), (Opcode::Cmp, 0) | (Opcode::Pow, 1))
}

fn invariant_outputs(shader: &Shader) -> Components {
    let (layout, mut outputs) = (Layout::new(&shader.structs), Components::default());
    for output in shader.used_invariant_outputs() {
        for index in layout.registers(output) {
            outputs.insert(Register::new(File::Output, index as u16), Mask::from_bits(output.mask()));
        }
    }
    outputs
}

/// For each instruction, whether its result reaches one of the `watched` components at the end, or a
/// source that `watches` picks by its opcode and index.
fn reaching(
    instructions: &[Instruction],
    mut watched: Components,
    watches: fn(Opcode, usize) -> bool,
) -> Vec<bool> {
    let mut reaches = vec![false; instructions.len()];
    for (instruction, reaches) in instructions.iter().zip(&mut reaches).rev() {
        let to = Sink::of(instruction);
        *reaches = !(watched.get(to.register) & to.mask).is_empty();
        watched.remove(to.register, to.mask);
        for (index, source) in instruction.sources().iter().enumerate() {
            if *reaches || watches(instruction.opcode, index) {
                watched.insert(source.register, components_read(instruction, index));
                if let Some(relative) = source.register.relative {
                    let address = Register::new(File::Address, relative.address);
                    watched.insert(address, Mask::only(relative.component.into()));
                }
            }
        }
    }
    reaches
}

/// The components that cannot be negative, at one point of the code.
struct Signs<'s> {
    shader: &'s Shader,
    non_negative: Components,
}

impl Signs<'_> {
    /// Whether none of these lanes of a source can be negative.
    fn is_non_negative(&self, source: Source, lanes: Mask) -> bool {
        if let Some(values) = source.constant_value(&self.shader.constants) {
            return lanes.iter().all(|lane| values[lane] >= 0.0);
        }
        let components = Mask::from_bits(source.components(lanes.bits()));
        (Mask::from_bits(source.negate) & lanes).is_empty()
            && (source.absolute || self.non_negative.get(source.register).covers(components))
    }

    /// Moves past an instruction.
    fn pass(&mut self, instruction: &Instruction) {
        use Opcode::*;
        let (opcode, sources) = (instruction.opcode, instruction.sources());
        let holds = |index: usize| self.is_non_negative(sources[index], lanes_read(instruction, index));
        let is_non_negative = instruction.saturate
            || opcode.has(Property::NeverNegative)
            || opcode.result_type() == DataType::Truth
            || (opcode.has(Property::KeepsSign) && opcode.value_sources().all(holds))
            // What is true of one operation alone, and so is in no row.
            || match opcode {
                Mul | Dp2 | Dp3 | Dp4 => sources[0] == sources[1],
                Max => holds(0) || holds(1),
                Pow => holds(0),
                _ => false,
            };
        let to = Sink::of(instruction);
        match is_non_negative {
            true => self.non_negative.insert(to.register, to.mask),
            false => self.non_negative.remove(to.register, to.mask),
        }
    }
}
