//! Framebuffer fetch: what one band's draw buffers hold, for a fragment shader that reads them.
//!
//! Each is RGBA8 and cleared to zero, like the picture, whether or not it is the one that becomes the picture.

use super::color::ColorOutput;
use crate::exec::wide::{BATCH_SIZE, Invocations, Row};
use crate::exec::{Executor, Format};
use crate::{LastColor, Program, ScalarKind};
use std::ops::Range;

/// The draw buffer that one input register reads.
#[derive(Debug)]
struct Buffer {
    register: usize,
    format: Format,
    /// What writes it, if anything does.
    output: Option<ColorOutput>,
    /// Four for each quad, in the order of its invocations. The quads go row by row.
    pixels: Vec<[u8; 4]>,
}

/// Some invocations of a batch, and the index in a [`Buffer`] of the first one's pixel. The others' follow it.
pub(super) type Run = (Range<usize>, usize);

#[derive(Debug)]
pub(super) struct LastColors(Vec<Buffer>);

impl LastColors {
    /// `None` unless the program fetches. `pixels` is how many are in the quads that cover a band.
    pub fn new(program: &Program, pixels: usize) -> Option<LastColors> {
        let buffer = |last: &LastColor| Buffer {
            register: last.register,
            format: match last.ty.kind() {
                ScalarKind::Int => Format::Rgba8i,
                ScalarKind::Uint => Format::Rgba8ui,
                _ => Format::Rgba8,
            },
            output: ColorOutput::at(program, last.location),
            pixels: vec![[0; 4]; pixels],
        };
        let buffers: Vec<_> = program.last_colors().iter().map(buffer).collect();
        (!buffers.is_empty()).then_some(LastColors(buffers))
    }

    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|buffer| buffer.pixels.fill([0; 4]));
    }

    /// Gives some invocations what their pixels hold.
    pub fn read(&self, (invocations, first): Run, rows: &mut [Row]) {
        for buffer in &self.0 {
            for (invocation, bytes) in invocations.clone().zip(&buffer.pixels[first..]) {
                for (row, channel) in rows[4 * buffer.register..].iter_mut().zip(buffer.format.decode(bytes))
                {
                    row[invocation] = channel;
                }
            }
        }
    }

    /// Stores the colours of the live invocations in an executor's last batch.
    pub fn write(&mut self, runs: impl Iterator<Item = Run> + Clone, live: Invocations, executor: &Executor) {
        let mut colors = Row([[0; 4]; BATCH_SIZE]);
        for Buffer { output, pixels, .. } in &mut self.0 {
            let Some(output) = output else { continue };
            output.convert(executor, &mut colors);
            let places = runs.clone().flat_map(|(invocations, first)| invocations.zip(first..));
            for (invocation, place) in places.filter(|(invocation, _)| live >> invocation & 1 != 0) {
                pixels[place] = colors[invocation];
            }
        }
    }
}
