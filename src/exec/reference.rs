//! The reference interpreter: one quad, one instruction at a time, straight from the IL.

use super::flow::Flow;
use super::flowchart::{Exit, Flowchart};
use super::lookup::external_slots;
use super::wide::{Invocations, Vectors};
use super::{Detail, Lookup, ShadeError, Textures, precision};
use crate::bits::Bits;
use crate::il::{File, Instruction, Mask, Opcode, Register, Sampling, Shader, Source, Storage, Test, eval};
use crate::{Precision, Stage};
use std::array::from_fn;
use std::sync::Arc;

/// A register of each of the four invocations in a quad.
pub(super) type Quad = [[f32; 4]; 4];

/// One instruction that a quad has executed.
pub(super) struct Executed {
    pub instruction: usize,
    /// The invocations that executed it.
    pub active: Invocations,
    /// For a branch or `KIL`, the invocations that took it.
    pub taken: Option<Invocations>,
}

#[derive(Clone)]
pub(super) struct Interpreter {
    pub shader: Arc<Shader>,
    pub flowchart: Arc<Flowchart>,
    pub flow: Flow,
    /// The current run, unless the shader has ended, and the next instruction in it.
    run: Option<usize>,
    next: usize,
    /// The declared precisions of the inputs and of the uniforms, if values are to be rounded to them.
    declared: Option<[Vec<[Option<Precision>; 4]>; 2]>,
    uniforms: Vec<[f32; 4]>,
    units: Vec<u32>,
    external_slots: Vec<bool>,
    inputs: Vec<Quad>,
    pub outputs: Vec<Quad>,
    temps: Vec<Quad>,
    addresses: Vec<Quad>,
    pub condition: Quad,
}

impl Interpreter {
    pub fn new(shader: Arc<Shader>, minimum_precision: bool) -> Interpreter {
        let flowchart = Flowchart::new(&shader);
        let file = |file| vec![Quad::default(); shader.register_count(file)];
        let declared =
            || [Storage::Input, Storage::Uniform].map(|storage| precision::declared(&shader, storage));
        Interpreter {
            flow: Flow::new(&flowchart),
            flowchart: Arc::new(flowchart),
            run: None,
            next: 0,
            declared: minimum_precision.then(declared),
            uniforms: vec![[0.0; 4]; shader.register_count(File::Uniform)],
            units: vec![0; shader.register_count(File::Sampler)],
            external_slots: external_slots(&shader),
            inputs: file(File::Input),
            outputs: file(File::Output),
            temps: file(File::Temp),
            addresses: file(File::Address),
            condition: Quad::default(),
            shader,
        }
    }

    pub fn set_uniforms(&mut self, registers: &[[f32; 4]], units: &[u32]) {
        super::copy_padded(&mut self.uniforms, registers);
        super::copy_padded(&mut self.units, units);
        if let Some([_, declared]) = &self.declared {
            for (register, precisions) in self.uniforms.iter_mut().zip(declared) {
                *register = from_fn(|component| precision::round(register[component], precisions[component]));
            }
        }
    }

    /// Readies a quad, given each input by invocation, register and component.
    pub fn start(&mut self, live: Invocations, input: impl Fn(usize, usize, usize) -> f32) {
        for (register, quad) in self.inputs.iter_mut().enumerate() {
            let declared = self.declared.as_ref().map_or([None; 4], |[inputs, _]| inputs[register]);
            *quad = from_fn(|invocation| {
                from_fn(|c| precision::round(input(invocation, register, c), declared[c]))
            });
        }
        for file in [&mut self.outputs, &mut self.temps, &mut self.addresses] {
            file.fill(Quad::default());
        }
        self.condition = Quad::default();
        self.flow.start(live);
        self.enter(Some(0));
    }

    /// Executes one instruction, unless the shader has ended.
    pub fn step(&mut self, textures: &dyn Textures) -> Result<Option<Executed>, ShadeError> {
        while let Some(run) = self.run.filter(|_| self.flow.live != 0) {
            let (index, active, exit) = (self.next, self.flow.active, self.flowchart.runs[run].exit);
            let taken = if index < self.flowchart.runs[run].body.end {
                self.next += 1;
                let instruction = self.shader.instructions[index];
                self.execute(&instruction, textures)
            } else {
                let condition = self.shader.instructions.get(index).map(|exit| exit.condition);
                let passing = condition.map_or(0, |condition| {
                    let tested = self.condition.map(|code| condition.swizzle.map(|lane| code[lane as usize]));
                    any_passes(condition.test, tested)
                });
                self.run = None;
                let next = self.flow.leave(&self.flowchart, run, passing)?;
                self.enter(next);
                match exit {
                    Exit::End { .. } => continue,
                    Exit::Else { .. } | Exit::EndIf { .. } => None,
                    Exit::Loop { trips, .. } => Some(if trips > 0 { active } else { 0 }),
                    Exit::EndLoop { opener } => {
                        Some(if next == Some(opener + 1) { self.flow.active } else { 0 })
                    }
                    _ => Some(passing),
                }
            };
            return Ok(Some(Executed { instruction: index, active, taken }));
        }
        Ok(None)
    }

    fn enter(&mut self, run: Option<usize>) {
        self.run = run;
        let Some(run) = run else { return };
        self.next = self.flowchart.runs[run].body.start;
        if let Some((&instruction, opener)) = self.flowchart.counter(&self.shader, run) {
            let [_, first, step, _] = self.shader.loop_control(&instruction);
            self.write(&instruction, [[self.flow.trip(opener) as f32 * step.floor() + first.floor(); 4]; 4]);
        }
    }

    /// For `KIL`, gives the invocations that it discards.
    fn execute(&mut self, instruction: &Instruction, textures: &dyn Textures) -> Option<Invocations> {
        let mut sources = [Quad::default(); 3];
        for (values, source) in sources.iter_mut().zip(instruction.sources()) {
            *values = self.read(source);
        }
        let a = sources[0];
        let result = match instruction.opcode {
            Opcode::Kil => {
                let discarded = any_passes(Test::Less, a);
                self.flow.discard(discarded);
                return Some(discarded);
            }
            Opcode::Scc => {
                members(self.flow.active).for_each(|invocation| self.condition[invocation] = a[invocation]);
                return None;
            }
            Opcode::Ddx => from_fn(|invocation| from_fn(|c| a[invocation | 1][c] - a[invocation & !1][c])),
            Opcode::Ddy => from_fn(|invocation| from_fn(|c| a[invocation | 2][c] - a[invocation & !2][c])),
            opcode if let Some(sampling) = opcode.sampling() => {
                self.look_up(instruction, sampling, sources, textures)
            }
            opcode => from_fn(|invocation| {
                eval::vector(opcode, sources.map(|source| source[invocation].map(Bits::from)))
                    .map(Bits::float)
            }),
        };
        self.write(instruction, result);
        None
    }

    fn look_up(
        &self,
        instruction: &Instruction,
        sampling: Sampling,
        sources: [Quad; 3],
        textures: &dyn Textures,
    ) -> Quad {
        let [mut a, dx, dy] = sources.map(transpose);
        if sampling == Sampling::Projective {
            a = a.map(|component| from_fn(|invocation| component[invocation] / a[3][invocation]));
        }
        let detail = match sampling {
            Sampling::WithGradients => {
                Detail::Gradients([[&dx[0], &dx[1], &dx[2]], [&dy[0], &dy[1], &dy[2]]])
            }
            Sampling::AtLevel => Detail::Level(&a[3]),
            Sampling::Biased => Detail::Quads(Some(&a[3])),
            Sampling::Plain | Sampling::Projective => match self.shader.stage {
                Stage::Vertex => Detail::Level(&[0.0; 4]),
                Stage::Fragment => Detail::Quads(None),
            },
            _ => todo!(),
        };
        let sample = |slot: usize| {
            let (unit, is_external) = (self.units[slot], self.external_slots[slot]);
            let (target, channels) = (instruction.target, instruction.destination.mask);
            let coordinates = [&a[0][..], &a[1], &a[2]];
            let lookup = Lookup {
                unit,
                target,
                is_external,
                coordinates,
                detail,
                channels,
                vectors: Vectors::widest(),
            };
            let mut texels = Quad::default();
            textures.sample(&lookup, texels.each_mut().map(|channel| &mut channel[..]));
            transpose(texels)
        };
        let slot = |invocation| self.resolve(instruction.sampler, invocation);
        let first = sample(slot(0));
        from_fn(|invocation| {
            if slot(invocation) == slot(0) { first[invocation] } else { sample(slot(invocation))[invocation] }
        })
    }

    /// The number of the register that an operand names in one invocation.
    #[inline]
    pub fn resolve(&self, register: Register, invocation: usize) -> usize {
        let offset = register.relative.map_or(0, |relative| {
            let choice =
                self.addresses[usize::from(relative.address)][invocation][usize::from(relative.component)];
            (choice as usize).min(usize::from(relative.length) - 1) * usize::from(relative.stride)
        });
        usize::from(register.index) + offset
    }

    #[inline]
    pub fn value(&self, register: Register, invocation: usize) -> [f32; 4] {
        let index = self.resolve(register, invocation);
        match register.file {
            File::Temp => self.temps[index][invocation],
            File::Input => self.inputs[index][invocation],
            File::Output => self.outputs[index][invocation],
            File::Address => self.addresses[index][invocation],
            File::Uniform => self.uniforms[index],
            File::Constant => self.shader.constants[index].map(f32::from_bits),
            File::Block => todo!(),
            File::Sampler => unreachable!("the verifier lets only lookups read samplers"),
        }
    }

    fn read(&self, source: &Source) -> Quad {
        let mut quad = Quad::default();
        for (invocation, values) in quad.iter_mut().enumerate() {
            *values = source.value_from(self.value(source.register, invocation));
        }
        quad
    }

    fn write(&mut self, instruction: &Instruction, mut result: Quad) {
        let destination = instruction.destination;
        if instruction.saturate {
            result.as_flattened_mut().iter_mut().for_each(|value| *value = eval::saturate(*value));
        }
        if self.declared.is_some() {
            result
                .as_flattened_mut()
                .iter_mut()
                .for_each(|value| *value = precision::round(*value, instruction.precision));
        }
        let written = Mask::from_bits(destination.mask);
        let merge = |old: &mut [f32; 4], new: [f32; 4]| {
            *old = from_fn(|c| if written.contains(c) { new[c] } else { old[c] });
        };
        for invocation in members(self.flow.active) {
            let index = self.resolve(destination.register, invocation);
            let file = match destination.register.file {
                File::Output => &mut self.outputs,
                File::Address => &mut self.addresses,
                File::Temp => &mut self.temps,
                file => unreachable!("the verifier lets nothing write to {file:?}"),
            };
            merge(&mut file[index][invocation], result[invocation]);
            if instruction.sets_condition {
                merge(&mut self.condition[invocation], result[invocation]);
            }
        }
    }
}

fn transpose(quad: Quad) -> Quad {
    from_fn(|row| from_fn(|column| quad[column][row]))
}

/// The invocations in which any component passes a test.
fn any_passes(test: Test, values: Quad) -> Invocations {
    (0..4)
        .filter(|&invocation| values[invocation].iter().any(|&value| eval::passes(test, value)))
        .map(|invocation| 1 << invocation)
        .sum()
}

/// Those of a quad's four invocations that are in a set.
fn members(set: Invocations) -> impl Iterator<Item = usize> {
    (0..4).filter(move |invocation| set as u8 >> invocation & 1 != 0)
}
