//! Rewrites straight-line IL into the part of the IL that a plain ARB profile has. This file sees to
//! the operands, and `expand` to the opcodes.

use super::builder::{Builder, Lowered};
use super::hints::{Hints, hints};
use super::operand::{Sink, lane, lanes_read, negated};
use super::profile::{self, Support, support};
use crate::Diagnostic;
use crate::emit::arrays::Arrays;
use crate::emit::errors::too_large;
use crate::emit::ports::Ports;
use crate::il::{BuiltIn, File, Instruction, Mask, Opcode, Register, Relative, Shader, Source};

/// The largest offset from the address register (ARB_vertex_program, section 2.14.4.2).
const MAX_OFFSET: u16 = 63;

/// The temporaries past the shader's own stand for its address registers, then for its outputs.
struct Lowering<'s> {
    shader: &'s Shader,
    arrays: &'s Arrays,
    builder: Builder,
    /// By output register, whether a temporary stands in for it until the end.
    shadowed: Vec<bool>,
    /// The choice that `a0.x` holds, and the register that it counts from.
    address: Option<(Relative, u16)>,
}

pub(super) fn lower(
    shader: &Shader,
    inputs: &Ports,
    outputs: &Ports,
    arrays: &Arrays,
) -> Result<Lowered, Diagnostic> {
    let sampler_types = shader.sampler_types();
    let main =
        shader.routines.first().map_or(&[][..], |main| &shader.instructions[main.instructions.clone()]);
    let temps = usize::from(shader.temps) + usize::from(shader.addresses) + outputs.registers();
    let builder = Builder::new(shader, temps).ok_or_else(|| too_large("ARB assembly"))?;
    let mut lowering = Lowering { shader, arrays, builder, shadowed: shadowed(main, outputs), address: None };
    for (origin, (instruction, hints)) in main.iter().zip(hints(shader, main)).enumerate() {
        let on_line = |error: Diagnostic| error.on_line(shader.location_of(origin));
        profile::check(instruction, [inputs, outputs], &sampler_types, shader.stage).map_err(on_line)?;
        lowering.instruction(instruction, hints);
        lowering.builder.end_instruction(origin);
        if lowering.builder.is_full() {
            return Err(on_line(too_large("ARB assembly")));
        }
    }
    outputs.iter().try_for_each(|(_, output)| profile::check_port(output, shader.stage))?;
    lowering.finish_outputs(outputs);
    lowering.builder.end_instruction(main.len().saturating_sub(1));
    Ok(lowering.builder.finish())
}

/// ARB cannot read a result back, so an output needs a stand-in if the code reads it or it goes to several
/// draw buffers. So does the depth, which ARB takes from another lane.
fn shadowed(main: &[Instruction], outputs: &Ports) -> Vec<bool> {
    let mut shadowed = vec![false; outputs.registers()];
    for source in main.iter().flat_map(Instruction::sources).filter(|it| it.register.file == File::Output) {
        shadowed[usize::from(source.register.index)] = true;
    }
    for (index, output) in outputs.iter() {
        shadowed[usize::from(output.held_in)] |=
            output.held_in != index || output.port.is(BuiltIn::FragDepth);
    }
    shadowed
}

impl Lowering<'_> {
    fn instruction(&mut self, instruction: &Instruction, hints: Hints) {
        if support(instruction.opcode, self.builder.stage) == Support::Dropped {
            return;
        }
        let mut sources = instruction.sources;
        for (index, &source) in instruction.sources().iter().enumerate() {
            let rest = &instruction.sources()[index + 1..];
            let address_is_needed_again = rest.iter().any(|source| source.register.relative.is_some());
            let operand = self.operand(source, address_is_needed_again);
            sources[index] = self.with_non_finite_values(operand, lanes_read(instruction, index));
        }
        let register = instruction.destination.register;
        let to = Sink { register: self.register(register), ..Sink::of(instruction) };
        self.builder.translate(to, &Instruction { sources, ..*instruction }, hints);
        if register.file == File::Address {
            self.address = None;
        }
    }

    /// The register that stands for one of the shader's.
    fn register(&self, register: Register) -> Register {
        let Shader { temps, addresses, .. } = *self.shader;
        match register.file {
            File::Address => Register::new(File::Temp, temps + register.index),
            File::Output if self.shadowed[usize::from(register.index)] => {
                Register::new(File::Temp, temps + addresses + register.index)
            }
            _ => register,
        }
    }

    fn operand(&mut self, source: Source, address_is_needed_again: bool) -> Source {
        let Register { file, index, relative } = source.register;
        let register = match relative {
            None => self.register(source.register),
            Some(relative) if self.builder.is_vertex() && file != File::Input => {
                let element = self.addressed(file, index, relative);
                match address_is_needed_again {
                    true => self.builder.compute(Mask::ALL, Opcode::Mov, &[Source::new(element)]).register,
                    false => element,
                }
            }
            Some(relative) => self.selected(source.register, relative),
        };
        Source { register, ..source }
    }

    /// ARB has no spelling for infinity or NaN, so a constant's are computed: `1/0`, and that less itself.
    fn with_non_finite_values(&mut self, source: Source, lanes: Mask) -> Source {
        let builder = &mut self.builder;
        let Some(values) = builder.pool.value(Source::new(source.register)) else { return source };
        let read = Mask::from_bits(source.components(lanes.bits()));
        let non_finite = read.filter(|component| !values[component].is_finite());
        if non_finite.is_empty() {
            return source;
        }
        let copy = builder.compute(read, Opcode::Mov, &[Source::new(source.register)]);
        for component in non_finite {
            let (to, zero) = (copy.only(Mask::only(component)), builder.pool.number(0.0));
            builder.put(to, Opcode::Rcp, &[zero]);
            if values[component].is_nan() {
                builder.put(to, Opcode::Sub, &[to.read(), to.read()]);
            } else if values[component] < 0.0 {
                builder.put(to, Opcode::Mov, &[negated(to.read())]);
            }
        }
        Source { register: copy.register, ..source }
    }

    fn choice(&self, relative: Relative) -> Source {
        let address = self.register(Register::new(File::Address, relative.address));
        lane(Source::new(address), relative.component.into())
    }

    /// Loads `a0.x` for a relative read. ARB leaves a read out of range undefined, so it is clamped first.
    fn addressed(&mut self, file: File, index: u16, relative: Relative) -> Register {
        let array = self.arrays.extent(file, index).start as u16;
        let skipped = (index - array) / (MAX_OFFSET + 1) * (MAX_OFFSET + 1);
        if self.address != Some((relative, skipped)) {
            let choice = self.choice(relative);
            self.builder.scoped(|builder| {
                let [zero, last] = [0, relative.length - 1].map(|bound| builder.pool.number(bound.into()));
                let offset = builder.compute(Mask::X, Opcode::Max, &[choice, zero]);
                builder.put(offset, Opcode::Min, &[offset.read(), last]);
                if relative.stride > 1 || skipped > 0 {
                    let [stride, skipped] = [relative.stride, skipped].map(|n| builder.pool.number(n.into()));
                    builder.put(offset, Opcode::Mad, &[offset.read(), stride, skipped]);
                }
                let address = Sink::new(Register::new(File::Address, 0), Mask::X);
                builder.push(address.instruction(Opcode::Arl, &[offset.read()]));
            });
            self.address = Some((relative, skipped));
        }
        let length = ((relative.length - 1) * relative.stride + skipped).saturating_add(1);
        let relative = Some(Relative { address: 0, component: 0, length, stride: 1 });
        Register { file, index: index - skipped, relative }
    }

    /// A relative read without an address register: each element in turn replaces the one before,
    /// if the choice reaches it. That also clamps.
    fn selected(&mut self, array: Register, relative: Relative) -> Register {
        let mut elements =
            array.candidates().map(|index| Source::new(Register::new(array.file, index as u16)));
        let mut so_far = elements.next().expect("an array has an element");
        let (choice, chosen) = (self.choice(relative), self.builder.scratch(Mask::ALL));
        self.builder.scoped(|builder| {
            let [first, steps] = [[0.5, 1.5, 2.5, 3.5], [4.0; 4]].map(|values| builder.pool.vector(values));
            let ahead = builder.scratch(Mask::ALL);
            for (index, element) in elements.enumerate() {
                match index {
                    _ if builder.is_full() => break,
                    0 => builder.put(ahead, Opcode::Sub, &[first, choice]),
                    _ if index % 4 == 0 => builder.put(ahead, Opcode::Add, &[ahead.read(), steps]),
                    _ => {}
                }
                builder.put(chosen, Opcode::Cmp, &[lane(ahead.read(), index % 4), element, so_far]);
                so_far = chosen.read();
            }
        });
        so_far.register
    }

    /// Copies the stand-ins to the results, and gives 0 to the components that nothing wrote.
    fn finish_outputs(&mut self, outputs: &Ports) {
        for (index, output) in outputs.iter() {
            let result = Register::new(File::Output, index);
            let held_in = self.register(Register::new(File::Output, output.held_in));
            let written = self.builder.written.get(held_in) & output.components;
            if held_in != result && !written.is_empty() {
                self.builder.put(Sink::new(result, written), Opcode::Mov, &[Source::new(held_in)]);
            }
            self.builder.clear(result, output.components - written);
        }
    }
}
