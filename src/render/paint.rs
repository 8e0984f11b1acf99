//! Painting a band of the picture: rasterising the triangles that reach it, shading, and storing the colours.

use super::color::convert;
use super::last_colors::LastColors;
use super::non_finite::Marks;
use super::{Draw, Frame, Image, NonFinitePixels, RenderError};
use crate::Stage;
use crate::exec::{Executor, ShadeError};
use crate::raster::Batch;
use crate::raster::geometry::{Primitive, View};
use crate::raster::pixels::{Pixels, Words};
use crate::raster::scan::{BAND_ROWS, Needs, Scanner};
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

/// Some rows of an image, which one thread paints.
#[derive(Debug)]
pub struct Band<'a> {
    /// Top row first.
    pixels: &'a mut [[u8; 4]],
    width: usize,
    /// Counted from the bottom of the picture.
    rows: Range<u16>,
}

impl Band<'_> {
    pub(super) fn split(image: &mut Image) -> impl ExactSizeIterator<Item = Band<'_>> {
        let width = image.size[0] as usize;
        image.rgba.as_chunks_mut().0.rchunks_mut(width * BAND_ROWS).enumerate().rev().map(
            move |(index, pixels)| {
                let first = index * BAND_ROWS;
                Band { rows: first as u16..(first + pixels.len() / width) as u16, pixels, width }
            },
        )
    }
}

/// One thread's executor, and the batch of quads that it is gathering from any number of triangles.
#[derive(Debug)]
pub struct Painter<'a> {
    draw: &'a Draw,
    triangles: View<'a>,
    spent_endlessly: &'a AtomicU64,
    non_finite: &'a Mutex<Option<NonFinitePixels>>,
    executor: Executor,
    scanner: Scanner,
    colors: Words,
    last_colors: LastColors,
    marks: Marks,
}

impl<'a> Painter<'a> {
    pub(super) fn new(
        Frame { draw, outputs, geometry, spent_endlessly, non_finite }: &'a Frame<'_>,
    ) -> Painter<'a> {
        let needs = Needs { depths: false, distinct_pixels: !draw.program.last_colors().is_empty() };
        Painter {
            draw,
            triangles: geometry.view(outputs),
            spent_endlessly,
            non_finite,
            executor: draw.fragment.clone(),
            scanner: Scanner::new(&draw.program, &draw.fragment, needs),
            colors: Words::ZERO,
            last_colors: LastColors::new(&draw.program, draw.size[0]),
            marks: Marks::default(),
        }
    }

    /// Clears a band of this painter's frame, and draws the triangles on it. Gives its bytes, top row first.
    ///
    /// # Panics
    /// If the band is of a picture of another width.
    pub fn paint<'i>(&mut self, mut band: Band<'i>) -> Result<&'i [u8], RenderError> {
        assert_eq!(band.width, self.draw.size[0] as usize, "the band must be of this frame");
        band.pixels.fill([0; 4]);
        self.paint_until(None, &mut band).map_err(|error| RenderError::Shade(Stage::Fragment, error))?;
        if let Some(found) = self.marks.count() {
            let mut total = self.non_finite.lock().expect("no painter panicked");
            *total = Some(total.map_or(found, |total| total.with(found)));
        }
        Ok(band.pixels.as_flattened())
    }

    /// Paints the triangles before `end`, or all of them.
    fn paint_until(&mut self, end: Option<&Primitive>, band: &mut Band<'_>) -> Result<(), ShadeError> {
        let Painter {
            draw, triangles, spent_endlessly, executor, scanner, colors, last_colors, marks, ..
        } = self;
        let mut pixels =
            Pixels::downward(band.pixels.as_flattened_mut(), band.width, usize::from(band.rows.end - 1));
        last_colors.clear(band.rows.start);
        marks.clear(band.width, band.rows.clone());
        let mut shade = |batch: &Batch, executor: &mut Executor| {
            last_colors.read(batch, executor, colors);
            let live = executor.shade_rows(batch.covered(), draw.textures())?;
            executor.pool_spending(spent_endlessly)?;
            last_colors.write(batch, live, executor, colors);
            if let Some(output) = draw.bindings.color.filter(|_| live != 0) {
                let is_finite = convert(output, executor, colors);
                pixels.store(executor.vectors, batch, colors, live);
                if !(is_finite && marks.is_empty()) {
                    marks.store(output, executor, batch, live, colors);
                }
            }
            Ok(())
        };
        scanner.start();
        scanner.scan(*triangles, band.rows.clone(), end, executor, &mut shade)?;
        scanner.finish(executor, &mut shade)
    }

    /// The input registers of the quad around a pixel, for the last triangle that covers it.
    pub(super) fn quad_inputs(&mut self, [x, y]: [u32; 2]) -> Result<Option<Vec<[f32; 4]>>, ShadeError> {
        let Some(triangle) = self.triangles.last_at(x, y as u16) else { return Ok(None) };
        let (corner, width) = ([x & !1, y & !1], self.draw.size[0] as usize);
        if !self.draw.program.last_colors().is_empty() {
            let rows = corner[1] as u16..corner[1] as u16 + 2;
            self.paint_until(
                Some(triangle),
                &mut Band { pixels: &mut vec![[0; 4]; 2 * width], width, rows },
            )?;
        }
        let quad = self.scanner.gather_quad(self.triangles, triangle, corner, &mut self.executor);
        self.last_colors.read(quad, &mut self.executor, &mut self.colors);
        let registers = self.executor.input_rows().as_chunks::<4>().0;
        let of =
            |invocation: usize| registers.iter().map(move |rows| rows.each_ref().map(|row| row[invocation]));
        Ok(Some((0..4).flat_map(of).collect()))
    }
}
