//! Framebuffer fetch: what one band's draw buffers hold, for a fragment shader that reads them.
//!
//! Each is RGBA8 and cleared to zero, like the picture, whether or not it is the one that becomes the picture.

use super::color::convert;
use crate::exec::wide::Invocations;
use crate::exec::{Executor, Format};
use crate::raster::Batch;
use crate::raster::output::ColorOutput;
use crate::raster::pixels::{Pixels, Words};
use crate::raster::scan::BAND_ROWS;
use crate::{LastColor, Program, ScalarKind};

/// The draw buffer that one input register reads.
#[derive(Debug)]
struct Buffer {
    register: usize,
    format: Format,
    /// What writes it, if anything does.
    output: Option<ColorOutput>,
    /// The band's, top row first. There is a column more than the picture has if its width is odd.
    bytes: Vec<u8>,
}

#[derive(Debug)]
pub(super) struct LastColors {
    buffers: Vec<Buffer>,
    width: usize,
    /// The highest row that a band that starts where this one does can have.
    top: usize,
}

impl LastColors {
    pub fn new(program: &Program, width: u32) -> LastColors {
        let width = width.next_multiple_of(2) as usize;
        let buffer = |last: &LastColor| Buffer {
            register: last.register,
            format: match last.ty.kind() {
                ScalarKind::Int => Format::Rgba8i,
                ScalarKind::Uint => Format::Rgba8ui,
                _ => Format::Rgba8,
            },
            output: ColorOutput::at(program, last.location),
            bytes: vec![0; 4 * BAND_ROWS * width],
        };
        LastColors { buffers: program.last_colors().iter().map(buffer).collect(), width, top: 0 }
    }

    /// Starts the band with this lowest row.
    pub fn clear(&mut self, first_row: u16) {
        self.top = usize::from(first_row) + BAND_ROWS - 1;
        self.buffers.iter_mut().for_each(|buffer| buffer.bytes.fill(0));
    }

    /// Gives a batch's invocations what their pixels hold.
    #[inline]
    pub fn read(&mut self, batch: &Batch, executor: &mut Executor, words: &mut Words) {
        for Buffer { register, format, bytes, .. } in &mut self.buffers {
            Pixels::downward(bytes, self.width, self.top).load(executor.vectors, batch, words);
            let rows = &mut executor.input_rows()[4 * *register..];
            for invocation in batch.spans().iter().flat_map(|span| span.invocations()) {
                for (row, channel) in rows.iter_mut().zip(format.decode(&words.0[invocation].to_le_bytes())) {
                    row[invocation] = channel;
                }
            }
        }
    }

    /// Stores the colours of the live invocations in an executor's last batch.
    #[inline]
    pub fn write(&mut self, batch: &Batch, live: Invocations, executor: &Executor, words: &mut Words) {
        for Buffer { output, bytes, .. } in &mut self.buffers {
            let Some(output) = *output else { continue };
            convert(output, executor, words);
            Pixels::downward(bytes, self.width, self.top).store(executor.vectors, batch, words, live);
        }
    }
}
