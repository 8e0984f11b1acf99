//! The reference interpreter: one quad, one instruction at a time, straight from the IL.

use super::blocks::BlockParts;
use super::flow::Flow;
use super::flowchart::{Exit, Flowchart};
use super::lookup::Binding;
use super::precision::Declared;
use super::wide::{Invocations, Vectors};
use super::{Detail, ShadeError, Textures, precision};
use crate::Stage;
use crate::bits::Bits;
use crate::il::{File, Instruction, Mask, Opcode, Register, Sampling, Shader, Source, Test, eval};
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
    /// The declared precisions, if values are to be rounded to them.
    declared: Option<Declared>,
    uniforms: Vec<[f32; 4]>,
    pub block_parts: Arc<BlockParts>,
    /// The registers of those parts.
    blocks: Vec<[f32; 4]>,
    pub bindings: Vec<Binding>,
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
        let block_parts = BlockParts::new(&shader);
        Interpreter {
            flow: Flow::new(&flowchart),
            flowchart: Arc::new(flowchart),
            run: None,
            next: 0,
            declared: minimum_precision.then(|| Declared::new(&shader, &block_parts)),
            uniforms: vec![[0.0; 4]; shader.register_count(File::Uniform)],
            blocks: vec![[0.0; 4]; block_parts.register_count()],
            block_parts: Arc::new(block_parts),
            bindings: Binding::all(&shader),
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
        Binding::set_units(&mut self.bindings, units);
        if let Some(declared) = &self.declared {
            precision::round_all(&mut self.uniforms, &declared.uniforms);
        }
    }

    pub fn set_block(&mut self, index: usize, bytes: &[u8]) {
        self.block_parts.copy(index, bytes, self.blocks.as_flattened_mut());
        if let Some(declared) = &self.declared {
            precision::round_all(&mut self.blocks, &declared.blocks);
        }
    }

    /// Readies a quad, given each input by invocation, register and component.
    pub fn start(&mut self, live: Invocations, input: impl Fn(usize, usize, usize) -> f32) {
        for (register, quad) in self.inputs.iter_mut().enumerate() {
            let declared = self.declared.as_ref().map_or([None; 4], |declared| declared.inputs[register]);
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
        let [mut a, b, c] = sources.map(transpose);
        if sampling == Sampling::Projective {
            a = a.map(|component| from_fn(|invocation| component[invocation] / a[3][invocation]));
        }
        let detail = match sampling {
            Sampling::WithGradients => Detail::Gradients([[&b[0], &b[1], &b[2]], [&c[0], &c[1], &c[2]]]),
            Sampling::AtLevel | Sampling::Fetch | Sampling::Size => Detail::Level(&a[3]),
            Sampling::Biased => Detail::Quads(Some(&a[3])),
            Sampling::BiasedApart => Detail::Quads(Some(&b[0])),
            Sampling::Plain | Sampling::Projective => match self.shader.stage {
                Stage::Vertex => Detail::Level(&[0.0; 4]),
                Stage::Fragment => Detail::Quads(None),
            },
        };
        let compares = sampling != Sampling::Size && instruction.target.is_shadow();
        let (source, offset) = (a.each_ref().map(|lane| &lane[..]), instruction.offset);
        let channels = if compares { Mask::X.bits() } else { instruction.destination.mask };
        let sample = |slot: usize| {
            let (binding, mut result) = (self.bindings[slot], Quad::default());
            let texels = result.each_mut().map(|channel| &mut channel[..]);
            match sampling {
                Sampling::Fetch => {
                    binding.fetch(textures, source, offset, channels, Vectors::widest(), texels)
                }
                Sampling::Size => _ = binding.sizes(textures, source[0], Invocations::MAX, texels),
                _ => textures
                    .sample(&binding.lookup(source, detail, offset, channels, Vectors::widest()), texels),
            }
            transpose(if compares { [result[0], result[0], result[0], [1.0; 4]] } else { result })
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
            File::Block => self.block_parts.place(index).map_or([0.0; 4], |place| self.blocks[place]),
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
