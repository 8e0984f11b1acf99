//! GL's per-fragment operations, on the caller's memory.

/// Sets each invocation in some chunks of a row to a formula of the same invocation in other rows.
macro_rules! each_invocation {
    ($chunks:expr, $target:expr, $($name:ident = $row:expr),* => $formula:expr) => {
        for chunk in $chunks.clone() {
            $(let $name = *$row.chunk(chunk);)*
            let mut result = [Default::default(); CHUNK];
            for invocation in 0..CHUNK {
                $(let $name = $name[invocation];)*
                result[invocation] = $formula;
            }
            *$target.chunk_mut(chunk) = result;
            keep_chunks_apart();
        }
    };
}

mod color;
mod depth_stencil;
mod framebuffer;
mod operations;

pub use framebuffer::{AttachError, Framebuffer, MAX_DRAW_BUFFERS};
pub use operations::{Blend, Equation, Factor, Operations, Stencil, StencilOp};

use super::Batch;
use super::output::ColorOutput;
use crate::exec::{Executor, ShadeError, Textures};
use crate::il::File;
use crate::{BuiltIn, Program, ScalarKind, Stage};
use color::Colors;
use depth_stencil::Tests;

/// Shades one program's fragments, and merges them into a [`Framebuffer`]. Doing so allocates nothing.
#[derive(Clone, Debug)]
pub struct Merger {
    program: Program,
    /// Each draw buffer that the shader gives floats, with the output that holds them.
    outputs: Vec<(usize, ColorOutput)>,
    /// The output register of `gl_FragDepth`, if the shader assigns to it.
    depth: Option<usize>,
    /// How many input and output registers the fragment stage has.
    registers: [usize; 2],
    tests: Box<Tests>,
    colors: Box<Colors>,
}

impl Merger {
    /// One for a program's draws.
    pub fn new(program: &Program) -> Merger {
        let outputs =
            (0..MAX_DRAW_BUFFERS).filter_map(|index| Some((index, ColorOutput::at(program, index as u32)?)));
        Merger {
            program: program.clone(),
            outputs: outputs.filter(|(_, output)| output.ty.kind() == ScalarKind::Float).collect(),
            depth: program.built_in(BuiltIn::FragDepth).filter(|_| program.flags().writes_depth),
            registers: [File::Input, File::Output]
                .map(|file| program.il(Stage::Fragment).register_count(file)),
            tests: Box::new(Tests::new()),
            colors: Box::new(Colors::new()),
        }
    }

    /// Tests, shades, blends and stores a batch that a [`Rasteriser`](super::Rasteriser) gave with `fragment`.
    ///
    /// A fragment is shaded only if that can change the framebuffer. If shading fails nothing is written. It fails
    /// with [`ShadeError::ShortBuffer`] if `fragment` has too few registers to be this program's.
    pub fn shade(
        &mut self,
        operations: &Operations,
        framebuffer: &mut Framebuffer<'_>,
        batch: &Batch,
        fragment: &mut Executor,
        textures: &dyn Textures,
    ) -> Result<(), ShadeError> {
        if fragment.input_registers() < self.registers[0] || fragment.output_registers() < self.registers[1] {
            return Err(ShadeError::ShortBuffer);
        }
        let (vectors, discards) = (fragment.vectors, self.program.flags().discards);
        let mut shaded = batch.covered();
        if self.depth.is_none() {
            let passed = self.tests.run(vectors, operations, framebuffer, batch, batch.depths());
            // One that fails may still change the stencil buffer, unless the shader discards it.
            if !discards || operations.stencil.is_none() {
                let has_color =
                    operations.color_mask != [false; 4] && framebuffer.colors.iter().any(Option::is_some);
                shaded = if discards || has_color { passed } else { 0 };
            }
        }
        let mut kept = batch.covered();
        if shaded != 0 {
            for last in self.program.last_colors() {
                let buffer = framebuffer.colors.get(last.location as usize).and_then(Option::as_ref);
                self.colors.fetch(vectors, buffer, batch, &mut fragment.input_rows()[4 * last.register..]);
            }
            kept &= fragment.shade_rows(shaded, textures)? | !shaded;
        }
        if let Some(register) = self.depth {
            self.tests.run(vectors, operations, framebuffer, batch, fragment.output_row(4 * register));
        }
        let passed = self.tests.write(vectors, operations, framebuffer, batch, kept);
        if passed & shaded != 0 {
            for &(index, output) in &self.outputs {
                if let Some(buffer) = &mut framebuffer.colors[index] {
                    self.colors.write(vectors, operations, buffer, batch, output.channels(fragment), passed);
                }
            }
        }
        Ok(())
    }
}
