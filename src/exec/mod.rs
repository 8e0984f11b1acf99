//! Running shaders, with the caller's rasteriser and textures.
//!
//! An [`Executor`] shades batches of vertices or of fragment quads. One invocation's inputs are its
//! registers `v0`, `v1` and so on, and its outputs `o0`, `o1` and so on. A register is four times 32 bits, which are
//! passed as floats: an integer goes in through [`f32::from_bits`], and comes out through [`f32::to_bits`].
//!
//! ```
//! use esslc::exec::{Engine, Executor};
//!
//! let shader = esslc::Shader::from_text(
//!     b"!!ESSLvp1.0
//!       INPUT  v0 : high vec4 = position;
//!       PARAM  p0 : high float = scale;
//!       OUTPUT o0 : high vec4 = gl_Position;
//!       main:
//!         MUL.H o0, v0, p0.x;
//!       END",
//! )
//! .unwrap();
//! let mut executor = Executor::new(&shader, Engine::Simd);
//! executor.set_uniforms(&[[2.0, 0.0, 0.0, 0.0]], &[]);
//! let mut outputs = [[0.0; 4]];
//! executor.shade_vertices(1, &[[1.0, 2.0, 3.0, 4.0]], &mut outputs, &())?;
//! assert_eq!(outputs, [[2.0, 4.0, 6.0, 8.0]]);
//!
//! // Quicker, with nothing to transpose: a row is one component of a register, for 128 invocations.
//! executor.input_rows()[1][..3].copy_from_slice(&[1.0, 2.0, 3.0]);
//! executor.shade_rows(0b111, &())?;
//! assert_eq!(executor.output_row(1)[..3], [2.0, 4.0, 6.0]);
//! # Ok::<(), esslc::exec::ShadeError>(())
//! ```

mod blocks;
mod budget;
mod cube;
mod declarations;
mod detail;
mod fetch;
mod filter;
mod flow;
mod flowchart;
pub(crate) mod form;
pub(crate) mod format;
mod image;
mod integers;
mod kinds;
mod lookup;
pub(crate) mod math;
pub(crate) mod mipmaps;
mod precision;
mod reference;
mod sampler_state;
mod simd;
mod step;
#[cfg(test)]
mod tests;
mod texture;
mod units;
mod view;
pub(crate) mod wide;

pub use detail::Detail;
pub use fetch::{Fetch, SizeQuery};
pub use format::Format;
pub use image::{TextureError, TextureImage};
pub use lookup::{Lookup, Textures};
pub use sampler_state::{Compare, Filter, Rules, SamplerState, Wrap};
pub use step::{Step, Stepper};
pub use texture::{Texture, TextureOptions};
pub use units::TextureUnits;
pub use view::TextureView;
pub use wide::{BATCH_SIZE, Row};

use crate::il::File;
use crate::{Shader, Stage, UniformStore};
use budget::Budget;
use declarations::initial_uniforms;
use kinds::RegisterKinds;
use reference::Interpreter;
use simd::Machine;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use wide::{Invocations, Vectors, first_invocations};

/// What runs a shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Many invocations at once, on the processor's widest vectors.
    #[default]
    Simd,
    /// The plain interpreter that defines the right answers, and is far slower.
    Reference,
    /// The reference interpreter, with each input, uniform and result rounded to the least that its
    /// precision guarantees. Integers are left as they are.
    MinimumPrecision,
}

/// Why shading stopped. The outputs are then incomplete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShadeError {
    /// The shader used up its budget: see [`Executor::set_budget`].
    OverBudget {
        /// The budget, in instructions.
        limit: u64,
    },
    /// A buffer has fewer registers than the invocations need.
    ShortBuffer,
}

impl fmt::Display for ShadeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ShadeError::OverBudget { limit } => {
                write!(
                    f,
                    "the shader used up its budget of {limit} executed instructions; does a loop never end?"
                )
            }
            ShadeError::ShortBuffer => f.write_str("a buffer is too short for the invocations asked for"),
        }
    }
}

impl std::error::Error for ShadeError {}

/// A shader that is ready to run, with its uniforms and working memory. Shading allocates nothing.
///
/// Each thread needs its own; clones share the decoded code.
#[derive(Clone)]
pub struct Executor {
    /// Shades if there is no `machine`. Every stepper starts as a copy of it, so it always gets the uniforms.
    interpreter: Interpreter,
    machine: Option<Machine>,
    /// One row for each component of each input register, then the engine's working rows.
    rows: Vec<Row>,
    /// The input components that the shader reads, as register * 4 + component.
    inputs_read: Vec<usize>,
    /// The row that holds each component of each output after a batch.
    output_rows: Vec<usize>,
    input_registers: usize,
    pub(crate) vectors: Vectors,
}

impl fmt::Debug for Executor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Executor").field("stage", &self.interpreter.shader.stage).finish_non_exhaustive()
    }
}

impl Executor {
    /// Decodes a shader, in time linear in its length. Its uniforms and blocks start at zero, or at a
    /// uniform's initial value.
    pub fn new(shader: &Shader, engine: Engine) -> Executor {
        let [inputs, outputs] = [File::Input, File::Output].map(|file| 4 * shader.register_count(file));
        let interpreter = Interpreter::new(Arc::new(shader.clone()), engine == Engine::MinimumPrecision);
        let code = if engine == Engine::Simd {
            simd::decode(shader, &interpreter.flowchart, &interpreter.block_parts)
        } else {
            None
        };
        let (rows, inputs_read, output_rows) = match &code {
            Some(code) => (code.rows, code.inputs_read.clone(), code.output_rows.clone()),
            None => (inputs + outputs, (0..inputs).collect(), (inputs..inputs + outputs).collect()),
        };
        let mut executor = Executor {
            interpreter,
            machine: code.map(Machine::new),
            rows: vec![Row::ZERO; rows],
            inputs_read,
            output_rows,
            input_registers: inputs / 4,
            vectors: Vectors::widest(),
        };
        executor.set_uniforms(&initial_uniforms(shader), &[]);
        executor
    }

    /// How many registers of input one invocation takes.
    pub fn input_registers(&self) -> usize {
        self.input_registers
    }

    /// How many registers of output one invocation gives.
    pub fn output_registers(&self) -> usize {
        self.output_rows.len() / 4
    }

    /// Starts a draw: takes the uniform registers from `p0` on and each sampler slot's texture unit, computes
    /// whatever depends on them alone, and refills the budget. Any that are left out are zero.
    pub fn set_uniforms(&mut self, registers: &[[f32; 4]], units: &[u32]) {
        self.interpreter.set_uniforms(registers, units);
        self.budget().spent_endlessly = 0;
        if let Some(machine) = &mut self.machine {
            machine.set_uniforms(registers, units, &mut self.rows);
        }
    }

    /// As [`set_uniforms`](Executor::set_uniforms), with the values that a store holds for this executor's stage.
    /// The store must be of the program that the shader came from.
    pub fn set_uniforms_from(&mut self, store: &UniformStore) {
        let stage = self.interpreter.shader.stage;
        self.set_uniforms(store.registers(stage), store.texture_units(stage));
    }

    /// Takes the bytes of one uniform block, which it keeps until they are set again.
    ///
    /// `index` counts [`Shader::uniform_blocks`] in order, used or not, and each element of an array as one. Only
    /// what the code can read is copied, which is nothing if there is no such block. Bytes that are left out are zero.
    pub fn set_block(&mut self, index: usize, bytes: &[u8]) {
        self.interpreter.set_block(index, bytes);
        if let Some(machine) = &mut self.machine {
            self.interpreter.block_parts.copy(index, bytes, machine.block_components());
        }
    }

    /// Sets and refills the budget, which starts as the default of
    /// [`Limits::executed_instructions`](crate::Limits::executed_instructions).
    ///
    /// Each group of invocations (a quad, or a batch of the SIMD engine) may spend all of it. A plain
    /// instruction costs 1 each time that it runs for the group, and slower ones, such as lookups, cost more.
    /// The groups in which a loop runs to the cap of 65,535 trips share one budget for the whole draw.
    pub fn set_budget(&mut self, instructions: u64) {
        self.interpreter.flow.budget = Budget::new(instructions);
        if let Some(machine) = &mut self.machine {
            machine.flow.budget = Budget::new(instructions);
        }
    }

    /// The budget of the engine that shades.
    fn budget(&mut self) -> &mut Budget {
        self.machine.as_mut().map_or(&mut self.interpreter.flow.budget, |machine| &mut machine.flow.budget)
    }

    /// Moves what the groups that ran a loop to its cap have spent to a total that all of a draw's executors
    /// share, and fails if that is over the budget.
    #[inline(always)]
    pub(crate) fn pool_spending(&mut self, total: &AtomicU64) -> Result<(), ShadeError> {
        let budget = self.budget();
        match std::mem::take(&mut budget.spent_endlessly) {
            0 => Ok(()),
            spent => budget.check(total.fetch_add(spent, Ordering::Relaxed) + spent),
        }
    }

    /// Shades `count` vertices, whose registers follow one another in `inputs` and in `outputs`.
    /// It is quickest with 128 or more.
    pub fn shade_vertices(
        &mut self,
        count: usize,
        inputs: &[[f32; 4]],
        outputs: &mut [[f32; 4]],
        textures: &dyn Textures,
    ) -> Result<(), ShadeError> {
        self.check_buffers(count, inputs, outputs)?;
        for first in (0..count).step_by(BATCH_SIZE) {
            let batch = first..count.min(first + BATCH_SIZE);
            self.shade_buffers(batch.clone(), first_invocations(batch.len()), inputs, outputs, textures)?;
        }
        Ok(())
    }

    /// Shades one quad of fragments for each byte of `coverage`. It is quickest with 32 or more, which
    /// need not be adjacent or of one triangle.
    ///
    /// A quad is four invocations in `inputs` and `outputs`: at (x, y), (x + 1, y), (x, y + 1) and
    /// (x + 1, y + 1). Bits 0 to 3 of its byte say which are covered, and discarding clears them. All four need
    /// inputs, for derivatives; the outputs of those whose bit ends up clear mean nothing.
    pub fn shade_quads(
        &mut self,
        coverage: &mut [u8],
        inputs: &[[f32; 4]],
        outputs: &mut [[f32; 4]],
        textures: &dyn Textures,
    ) -> Result<(), ShadeError> {
        self.check_buffers(coverage.len().saturating_mul(4), inputs, outputs)?;
        for (quads, first) in coverage.chunks_mut(BATCH_SIZE / 4).zip((0..).step_by(BATCH_SIZE)) {
            let covered = quads.iter().rfold(0, |mask, &quad| mask << 4 | Invocations::from(quad & 15));
            let live =
                self.shade_buffers(first..first + 4 * quads.len(), covered, inputs, outputs, textures)?;
            for (index, quad) in quads.iter_mut().enumerate() {
                *quad = (live >> (4 * index)) as u8 & 15;
            }
        }
        Ok(())
    }

    /// Prepares to step through one invocation, with the current uniforms. `inputs` hold one vertex, or the
    /// four fragments of a quad, among which `invocation` chooses. Choosing any other is [`ShadeError::ShortBuffer`].
    pub fn stepper<'a>(
        &self,
        inputs: &[[f32; 4]],
        invocation: usize,
        textures: &'a dyn Textures,
    ) -> Result<Stepper<'a>, ShadeError> {
        let invocations = if self.interpreter.shader.stage == Stage::Fragment { 4 } else { 1 };
        if invocation >= invocations || inputs.len() < invocations * self.input_registers {
            return Err(ShadeError::ShortBuffer);
        }
        let mut interpreter = self.interpreter.clone();
        interpreter.start(1 << invocation, |member, register, component| {
            inputs[member % invocations * self.input_registers + register][component]
        });
        Ok(Stepper { kinds: RegisterKinds::new(&interpreter), interpreter, textures, invocation })
    }

    fn check_buffers(
        &self,
        count: usize,
        inputs: &[[f32; 4]],
        outputs: &[[f32; 4]],
    ) -> Result<(), ShadeError> {
        let fits = |buffer: &[[f32; 4]], registers: usize| buffer.len() >= count.saturating_mul(registers);
        let both_fit = fits(inputs, self.input_registers) && fits(outputs, self.output_registers());
        if both_fit { Ok(()) } else { Err(ShadeError::ShortBuffer) }
    }

    fn shade_buffers(
        &mut self,
        invocations: std::ops::Range<usize>,
        live: Invocations,
        inputs: &[[f32; 4]],
        outputs: &mut [[f32; 4]],
        textures: &dyn Textures,
    ) -> Result<Invocations, ShadeError> {
        let stride = 4 * self.input_registers;
        let inputs = &inputs.as_flattened()[invocations.start * stride..invocations.end * stride];
        for &input in &self.inputs_read {
            for (value, registers) in self.rows[input].iter_mut().zip(inputs.chunks_exact(stride)) {
                *value = registers[input];
            }
        }
        let live = self.shade_rows(live, textures)?;
        let stride = self.output_rows.len();
        let outputs = &mut outputs.as_flattened_mut()[invocations.start * stride..invocations.end * stride];
        for (output, &row) in self.output_rows.iter().enumerate() {
            for (value, registers) in self.rows[row].iter().zip(outputs.chunks_exact_mut(stride)) {
                registers[output] = *value;
            }
        }
        Ok(live)
    }

    /// The input components that must be filled in, as register * 4 + component. The others are never read.
    pub fn inputs_read(&self) -> &[usize] {
        &self.inputs_read
    }

    /// Where the next batch's inputs go, by register * 4 + component. Shading leaves them as they are.
    pub fn input_rows(&mut self) -> &mut [Row] {
        &mut self.rows[..4 * self.input_registers]
    }

    /// One component of an output of the last batch, by register * 4 + component.
    ///
    /// # Panics
    /// If the register is not below [`output_registers`](Executor::output_registers).
    #[inline(always)]
    pub fn output_row(&self, output: usize) -> &Row {
        &self.rows[self.output_rows[output]]
    }

    /// Shades the batch in the input rows. `live` has a bit for each invocation that is wanted, the first in bit 0, and
    /// the result is those that did not discard. The outputs of the others mean nothing.
    ///
    /// Each four fragments are a quad, as in [`shade_quads`](Executor::shade_quads), and all four need inputs if any is live.
    pub fn shade_rows(&mut self, live: u128, textures: &dyn Textures) -> Result<u128, ShadeError> {
        if let Some(machine) = &mut self.machine {
            let survivors = machine.run(self.vectors, &mut self.rows, live, textures)?;
            return machine.flow.budget.finish_group().map(|()| survivors);
        }
        let mut survivors = 0;
        for first in (0..BATCH_SIZE).step_by(4).filter(|first| live >> first & 15 != 0) {
            let input = |invocation: usize, register: usize, c: usize| {
                self.rows[4 * register + c][first + invocation]
            };
            self.interpreter.start(live >> first & 15, input);
            while self.interpreter.step(textures)?.is_some() {}
            self.interpreter.flow.budget.finish_group()?;
            survivors |= self.interpreter.flow.live << first;
            for (output, &row) in self.output_rows.iter().enumerate() {
                let quad = self.interpreter.outputs[output / 4].map(|register| register[output % 4]);
                self.rows[row][first..first + 4].copy_from_slice(&quad);
            }
        }
        Ok(survivors)
    }
}

/// Copies what fits, and zeroes the rest.
fn copy_padded<T: Copy + Default>(to: &mut [T], from: &[T]) {
    let (copied, rest) = to.split_at_mut(from.len().min(to.len()));
    copied.copy_from_slice(&from[..copied.len()]);
    rest.fill(T::default());
}
