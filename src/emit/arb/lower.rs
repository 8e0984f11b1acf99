//! Rewrites straight-line IL into the part of the IL that a plain ARB profile has. This file sees to
//! the operands, and `expand` to the opcodes.

use super::expand::Hints;
use super::facts::{self, Components, Signs};
use super::{components, lane};
use crate::emit::layout::{Port, Ports};
use crate::emit::{inexpressible, too_large};
use crate::il::{Class, Destination, File, Instruction, Opcode, Register, Relative, Shader, Source, lanes};
use crate::{Diagnostic, Stage};
use rustc_hash::FxHashMap;

/// Bounds the time and memory that expanding relative reads can take.
const MAX_INSTRUCTIONS: usize = 1 << 19;
/// More scratch registers, and more constants, than one expansion takes.
const HEADROOM: usize = 64;
/// The largest offset from the address register (ARB_vertex_program, section 2.14.4.2).
pub(super) const MAX_OFFSET: u16 = 63;

/// A program in ARB's terms. Its outputs are never read, and no temporary is read before it is written.
/// Relative reads, of uniforms and constants in a vertex program, use `a0.x` with a stride of 1.
pub(super) struct Lowered {
    pub instructions: Vec<Instruction>,
    /// For each instruction, the one of the shader that it came from.
    pub origins: Vec<usize>,
    pub constants: Vec<[u32; 4]>,
}

/// Where a result goes.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub register: Register,
    pub mask: u8,
    pub saturate: bool,
}

impl Place {
    fn new(register: Register, mask: u8) -> Place {
        Place { register, mask, saturate: false }
    }

    pub fn only(self, mask: u8) -> Place {
        Place { mask, ..self }
    }

    pub fn read(self) -> Source {
        Source::new(self.register)
    }
}

pub(super) struct Lowering<'s> {
    shader: &'s Shader,
    inputs: &'s Ports<'s>,
    out: Lowered,
    /// Each number that the constants hold, by its bits, as a replicated source.
    numbers: FxHashMap<u32, Source>,
    /// How many lanes of the last constant are still free for numbers.
    free_lanes: usize,
    written: Components,
    /// By output register, whether a temporary stands in for it until the end.
    shadowed: Vec<bool>,
    /// The temporaries past the shader's own are its address registers, its outputs, then scratch.
    next_scratch: u16,
    /// The choice that `a0.x` holds, and the register that it counts from.
    address: Option<(Relative, u16)>,
    /// The runs of registers that relative reads need as arrays.
    arrays: &'s super::Arrays,
}

pub(super) fn lower(
    shader: &Shader,
    inputs: &Ports,
    outputs: &Ports,
    arrays: &super::Arrays,
) -> Result<Lowered, Diagnostic> {
    let main =
        shader.routines.first().map_or(&[][..], |main| &shader.instructions[main.instructions.clone()]);
    let temps = usize::from(shader.temps) + usize::from(shader.addresses) + outputs.registers();
    if temps.max(shader.constants.len()) + HEADROOM > usize::from(u16::MAX) {
        return Err(too_large("ARB assembly"));
    }
    let mut shadowed = vec![false; outputs.registers()];
    for source in main.iter().flat_map(Instruction::sources).filter(|s| s.register.file == File::Output) {
        shadowed[usize::from(source.register.index)] = true;
    }
    for (index, slot) in outputs.iter() {
        shadowed[usize::from(slot.register)] |= slot.port == Port::FragDepth || slot.register != index;
    }
    let mut lowering = Lowering {
        shader,
        inputs,
        out: Lowered { instructions: Vec::new(), origins: Vec::new(), constants: shader.constants.clone() },
        numbers: FxHashMap::default(),
        free_lanes: 0,
        written: Components::default(),
        shadowed,
        next_scratch: temps as u16,
        address: None,
        arrays,
    };
    for (index, constant) in shader.constants.iter().enumerate().rev() {
        let source = Source::new(Register::new(File::Constant, index as u16));
        lowering.numbers.extend((0..4).rev().map(|place| (constant[place], lane(source, place))));
    }

    let mut signs = Signs::new(shader);
    let (steps, invariants) = (facts::reaching_a_step(main), facts::reaching_an_invariant(shader, main));
    for (origin, instruction) in main.iter().enumerate() {
        let on_line = |error: Diagnostic| error.on_line(shader.source_line(origin));
        lowering.check(instruction).map_err(on_line)?;
        let tested = if instruction.opcode == Opcode::Txp { 0b1000 } else { instruction.lanes_read(0) };
        let hints = match invariants[origin] {
            true => Hints::INVARIANT,
            false => Hints {
                exact: steps[origin],
                non_negative: signs.non_negative(instruction.sources[0], tested),
                invariant: false,
            },
        };
        lowering.scoped(|lowering| lowering.instruction(instruction, hints));
        signs.step(instruction);
        lowering.out.origins.resize(lowering.out.instructions.len(), origin);
        if lowering.is_full() {
            return Err(on_line(too_large("ARB assembly")));
        }
    }
    lowering.finish_outputs(outputs);
    lowering.out.origins.resize(lowering.out.instructions.len(), main.len().saturating_sub(1));
    Ok(lowering.out)
}

impl Lowering<'_> {
    pub fn is_vertex(&self) -> bool {
        self.shader.stage == Stage::Vertex
    }

    fn is_full(&self) -> bool {
        self.out.instructions.len() > MAX_INSTRUCTIONS
            || self.out.constants.len() + HEADROOM > usize::from(u16::MAX)
    }

    /// Refuses what no expansion can give.
    fn check(&self, instruction: &Instruction) -> Result<(), Diagnostic> {
        let lacks =
            |what: &str| Err(inexpressible(format!("ARB {} programs have no {what}", self.shader.stage)));
        let needs_flat = |what: &str| {
            lacks(what).map_err(|error: Diagnostic| {
                error.with_help("compile from GLSL with the `flat` option, as `--emit arb` does")
            })
        };
        match instruction.opcode {
            opcode if opcode.ends_block() => return needs_flat("branches, loops or calls"),
            opcode if opcode.class() == Class::Texture && self.is_vertex() => {
                return lacks("texture lookups");
            }
            Opcode::Ddx | Opcode::Ddy => return lacks("derivatives"),
            Opcode::Txl => return lacks("lookup at a given level of detail"),
            Opcode::Txd => return lacks("lookup with given gradients"),
            _ if instruction.sampler.relative.is_some() => return needs_flat("run-time choice of sampler"),
            _ => {}
        }
        let read = instruction.sources().iter().map(|source| source.register);
        for register in read.chain([instruction.destination.register]) {
            if register.relative.is_some() && matches!(register.file, File::Temp | File::Output) {
                return needs_flat("writable arrays");
            }
            match self.inputs.get(register.index.into()).filter(|_| register.file == File::Input) {
                Some(slot) if matches!(slot.port, Port::FrontFacing | Port::PointCoord) => {
                    return lacks(&format!("`{}`", slot.name()));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: &Instruction, hints: Hints) {
        if instruction.opcode == Opcode::Scc {
            return;
        }
        let mut sources = instruction.sources;
        for place in 0..instruction.sources().len() {
            let rest = &instruction.sources()[place + 1..];
            let address_is_needed_again = rest.iter().any(|source| source.register.relative.is_some());
            sources[place] = self.operand(sources[place], address_is_needed_again);
            sources[place] = self.with_non_finite_values(sources[place], instruction.lanes_read(place));
        }
        let Destination { register, mask } = instruction.destination;
        let to = Place { register: self.register(register), mask, saturate: instruction.saturate };
        self.translate(to, &Instruction { sources, ..*instruction }, hints);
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
            Some(relative) if self.is_vertex() && file != File::Input => {
                let element = self.addressed(file, index, relative);
                match address_is_needed_again {
                    true => self.compute(0b1111, Opcode::Mov, &[Source::new(element)]).register,
                    false => element,
                }
            }
            Some(relative) => self.selected(source.register, relative),
        };
        Source { register, ..source }
    }

    /// ARB has no spelling for infinity or NaN, so a constant's are computed: `1/0`, and that less itself.
    fn with_non_finite_values(&mut self, source: Source, mask: u8) -> Source {
        let values = self.constant(Source::new(source.register)).unwrap_or_default();
        let read = components(source, mask);
        if lanes(read).all(|place| values[place].is_finite()) {
            return source;
        }
        let copy = self.compute(read, Opcode::Mov, &[Source::new(source.register)]);
        for place in lanes(read).filter(|&place| !values[place].is_finite()) {
            let (to, zero) = (copy.only(1 << place), self.number(0.0));
            self.put(to, Opcode::Rcp, &[zero]);
            if values[place].is_nan() {
                self.put(to, Opcode::Sub, &[to.read(), to.read()]);
            } else if values[place] < 0.0 {
                self.put(to, Opcode::Mov, &[super::negated(to.read())]);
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
        let array = self.arrays.of(file).find(index).map_or(index, |array| array.start as u16);
        let skipped = (index - array) / (MAX_OFFSET + 1) * (MAX_OFFSET + 1);
        if self.address != Some((relative, skipped)) {
            self.scoped(|lowering| {
                let [zero, last] = [0, relative.length - 1].map(|bound| lowering.number(bound.into()));
                let offset = lowering.compute(1, Opcode::Max, &[lowering.choice(relative), zero]);
                lowering.put(offset, Opcode::Min, &[offset.read(), last]);
                if relative.stride > 1 || skipped > 0 {
                    let [stride, skipped] = [relative.stride, skipped].map(|n| lowering.number(n.into()));
                    lowering.put(offset, Opcode::Mad, &[offset.read(), stride, skipped]);
                }
                let address = Place::new(Register::new(File::Address, 0), 1);
                lowering.push(lowering.build(address, Opcode::Arl, &[offset.read()]));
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
        let chosen = self.scratch(0b1111);
        self.scoped(|lowering| {
            let [first, steps] = [[0.5, 1.5, 2.5, 3.5], [4.0; 4]].map(|values| lowering.vector(values));
            let ahead = lowering.scratch(0b1111);
            for (place, element) in elements.enumerate() {
                match place {
                    _ if lowering.is_full() => break,
                    0 => lowering.put(ahead, Opcode::Sub, &[first, lowering.choice(relative)]),
                    _ if place % 4 == 0 => lowering.put(ahead, Opcode::Add, &[ahead.read(), steps]),
                    _ => {}
                }
                lowering.put(chosen, Opcode::Cmp, &[lane(ahead.read(), place % 4), element, so_far]);
                so_far = chosen.read();
            }
        });
        so_far.register
    }

    /// Copies the stand-ins to the results, and gives 0 to the lanes that nothing wrote.
    fn finish_outputs(&mut self, outputs: &Ports) {
        for (index, slot) in outputs.iter() {
            let result = Register::new(File::Output, index);
            let held_in = self.register(Register::new(File::Output, slot.register));
            let written = self.written.get(held_in) & slot.lanes;
            if held_in != result && written != 0 {
                self.put(Place::new(result, written), Opcode::Mov, &[Source::new(held_in)]);
            }
            self.clear(result, slot.lanes & !written);
        }
    }

    fn clear(&mut self, register: Register, mask: u8) {
        if mask != 0 {
            let zero = self.number(0.0);
            self.push(self.build(Place::new(register, mask), Opcode::Mov, &[zero]));
        }
    }

    /// Frees, afterwards, the scratch registers that `work` takes.
    pub fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let next_scratch = self.next_scratch;
        work(self);
        self.next_scratch = next_scratch;
    }

    pub fn scratch(&mut self, mask: u8) -> Place {
        self.next_scratch += 1;
        Place::new(Register::new(File::Temp, self.next_scratch - 1), mask)
    }

    /// Computes some lanes into a new scratch register.
    pub fn compute(&mut self, mask: u8, opcode: Opcode, sources: &[Source]) -> Place {
        let to = self.scratch(mask);
        self.put(to, opcode, sources);
        to
    }

    pub fn constant(&self, source: Source) -> Option<[f32; 4]> {
        source.constant_value(&self.out.constants)
    }

    /// A number in all four lanes. Numbers share constants, since parameters are few.
    pub fn number(&mut self, value: f32) -> Source {
        let bits = value.to_bits();
        if let Some(&source) = self.numbers.get(&bits) {
            return source;
        }
        if let Some(&opposite) = self.numbers.get(&(-value).to_bits()).filter(|_| value != 0.0) {
            return super::negated(opposite);
        }
        if self.free_lanes == 0 {
            self.out.constants.push([0; 4]);
            self.free_lanes = 4;
        }
        let (index, place) = (self.out.constants.len() - 1, 4 - self.free_lanes);
        self.out.constants[index][place] = bits;
        self.free_lanes -= 1;
        let source = lane(Source::new(Register::new(File::Constant, index as u16)), place);
        self.numbers.insert(bits, source);
        source
    }

    /// Four numbers in one source.
    pub fn vector(&mut self, values: [f32; 4]) -> Source {
        let bits = values.map(f32::to_bits);
        if bits == [bits[0]; 4] {
            return self.number(values[0]);
        }
        let constants = &mut self.out.constants;
        let recent =
            constants.len().saturating_sub(HEADROOM)..constants.len() - usize::from(self.free_lanes > 0);
        let index = recent.into_iter().find(|&index| constants[index] == bits).unwrap_or_else(|| {
            constants.push(bits);
            self.free_lanes = 0;
            constants.len() - 1
        });
        Source::new(Register::new(File::Constant, index as u16))
    }

    pub fn build(&self, to: Place, opcode: Opcode, sources: &[Source]) -> Instruction {
        let mut instruction = Instruction::new(opcode);
        instruction.destination = Destination { register: to.register, mask: to.mask };
        instruction.saturate = to.saturate;
        instruction.sources[..sources.len()].copy_from_slice(sources);
        instruction
    }

    /// Appends an instruction whose opcode the profile has. No profile has `|x|` operands.
    pub fn push(&mut self, mut instruction: Instruction) {
        self.scoped(|lowering| {
            let original = instruction;
            for (place, &source) in original.sources().iter().enumerate() {
                let read = instruction.lanes_read(place);
                if source.absolute {
                    let signed = Source { absolute: false, negate: 0, ..source };
                    let magnitude = lowering.compute(read, Opcode::Abs, &[signed]).read();
                    instruction.sources[place] = Source { negate: source.negate, ..magnitude };
                } else if source.register.file == File::Temp {
                    // ARB's temporaries start undefined.
                    let unwritten = components(source, read) & !lowering.written.get(source.register);
                    lowering.clear(source.register, unwritten);
                }
            }
        });
        self.written.set(instruction.destination.register, instruction.destination.mask, true);
        self.out.instructions.push(instruction);
    }
}
