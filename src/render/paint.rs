//! From triangles to pixels: gathering quads into batches, shading them, and storing their colours.

use super::geometry::{Geometry, LONGEST_SIDE, Triangle};
use super::interpolate::{Interpolator, Planes};
use super::last_colors::{LastColors, Run};
use super::{Draw, Frame, Image, RenderError};
use crate::Stage;
use crate::exec::wide::{BATCH_SIZE, Invocations, Row, first_invocations};
use crate::exec::{Executor, ShadeError};
use std::ops::Range;
use std::sync::atomic::AtomicU64;

const BAND_ROWS: usize = 16;
/// The pixels of a squarish batch take the same branches more often than those of a long one.
const BRANCHING_TILE_WIDTH: u32 = 16;
/// The two invocations in the lower row of each quad: the lowest two of every four bits.
const LOWER_ROWS: Invocations = Invocations::MAX / 15 * 0b0011;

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

    /// The index in `pixels` of a pixel of the picture.
    #[inline(always)]
    fn index_of(&self, x: u32, y: u16) -> usize {
        usize::from(self.rows.end - 1 - y) * self.width + x as usize
    }
}

/// The pixels that a triangle covers in rows `y` and `y + 1`.
#[derive(Default)]
struct QuadRow {
    y: u16,
    lower: Range<u32>,
    upper: Range<u32>,
    /// Those of the quads that hold them.
    columns: Range<u32>,
}

impl QuadRow {
    #[inline(always)]
    fn new(geometry: &Geometry, triangle: &Triangle, y: u16) -> QuadRow {
        let (lower, upper) = (geometry.columns(triangle, y), geometry.columns(triangle, y + 1));
        let both = match (lower.is_empty(), upper.is_empty()) {
            (true, true) => 0..0,
            (true, false) => upper.clone(),
            (false, true) => lower.clone(),
            (false, false) => lower.start.min(upper.start)..lower.end.max(upper.end),
        };
        QuadRow { y, lower, upper, columns: both.start & !1..both.end.next_multiple_of(2) }
    }
}

/// Quads side by side in the picture, and in the batch.
#[derive(Clone, Debug)]
struct Span {
    invocations: Range<usize>,
    /// The index in the band of its lower left pixel.
    index: usize,
}

impl Span {
    /// Where it lies among the quads of a band of this width.
    fn run(&self, width: usize) -> Run {
        let (row, column) = (self.index / width / 2, self.index % width / 2);
        (self.invocations.clone(), 4 * (row * width.div_ceil(2) + column))
    }
}

/// One thread's executor, and the batch of quads that it is gathering from any number of triangles.
#[derive(Debug)]
pub struct Painter<'a> {
    draw: &'a Draw,
    geometry: &'a Geometry,
    spent_endlessly: &'a AtomicU64,
    executor: Executor,
    interpolator: Interpolator,
    /// A triangle is painted in strips of this width, each a row of quads at a time.
    tile_width: u32,
    spans: Vec<Span>,
    covered: Invocations,
    /// The invocations in use, and those among them that have their inputs.
    gathered: usize,
    interpolated: usize,
    colors: Row<[u8; 4]>,
    /// If the shader reads them. A batch then holds one triangle's quads, so that none lies over another.
    last_colors: Option<LastColors>,
}

impl<'a> Painter<'a> {
    pub(super) fn new(Frame { draw, geometry, spent_endlessly }: &'a Frame<'_>) -> Painter<'a> {
        let branches = draw.program.il(Stage::Fragment).instructions().iter().any(|i| i.opcode.ends_block());
        Painter {
            draw,
            geometry,
            spent_endlessly,
            executor: draw.fragment.clone(),
            interpolator: Interpolator::new(&draw.program, draw.fragment.inputs_read()),
            tile_width: if branches { BRANCHING_TILE_WIDTH } else { LONGEST_SIDE },
            spans: Vec::with_capacity(BATCH_SIZE / 4),
            covered: 0,
            gathered: 0,
            interpolated: 0,
            colors: Row([[0; 4]; BATCH_SIZE]),
            last_colors: LastColors::new(
                &draw.program,
                BAND_ROWS * draw.size[0].next_multiple_of(2) as usize,
            ),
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
        Ok(band.pixels.as_flattened())
    }

    /// Paints the triangles before `end`, or all of them.
    fn paint_until(&mut self, end: Option<&Triangle>, band: &mut Band<'_>) -> Result<(), ShadeError> {
        self.start_batch();
        self.last_colors.iter_mut().for_each(LastColors::clear);
        self.executor.vectors.run(
            #[inline(always)]
            || self.paint_triangles(end, band),
        )
    }

    #[inline(always)]
    fn paint_triangles(&mut self, end: Option<&Triangle>, band: &mut Band<'_>) -> Result<(), ShadeError> {
        let mut quad_rows: [QuadRow; BAND_ROWS / 2] = Default::default();
        for triangle in self.geometry.triangles_in(band.rows.clone()) {
            if end.is_some_and(|end| std::ptr::eq(end, triangle)) {
                break;
            }
            let planes = Planes::new(self.geometry, triangle);
            let rows = triangle.rows.start.max(band.rows.start) & !1..triangle.rows.end.min(band.rows.end);
            let quad_rows = &mut quad_rows[..rows.len().div_ceil(2)];
            let (mut left, mut right) = (u32::MAX, 0);
            for (row, y) in quad_rows.iter_mut().zip(rows.step_by(2)) {
                *row = QuadRow::new(self.geometry, triangle, y);
                if !row.columns.is_empty() {
                    (left, right) = (left.min(row.columns.start), right.max(row.columns.end));
                }
            }
            while left < right {
                for row in &*quad_rows {
                    let mut columns =
                        row.columns.start.max(left)..row.columns.end.min(left + self.tile_width);
                    while !columns.is_empty() {
                        columns.start +=
                            self.gather(row, columns.clone(), band.index_of(columns.start, row.y));
                        if self.gathered == BATCH_SIZE {
                            self.interpolate(&planes);
                            self.shade(band)?;
                        }
                    }
                }
                left += self.tile_width;
            }
            self.interpolate(&planes);
            if self.last_colors.is_some() {
                self.shade(band)?;
            }
        }
        self.shade(band)
    }

    fn start_batch(&mut self) {
        self.spans.clear();
        (self.covered, self.gathered, self.interpolated) = (0, 0, 0);
    }

    /// Adds as many of these columns' quads as fit in the batch. Gives the number of columns taken.
    #[inline(always)]
    fn gather(&mut self, row: &QuadRow, columns: Range<u32>, index: usize) -> u32 {
        let (first, x) = (self.gathered, columns.start);
        let taken = (columns.end - x).min((BATCH_SIZE - first) as u32 / 2);
        let left_of = |column: u32| {
            let pixels = column.saturating_sub(x).min(taken) as usize;
            first_invocations(first + pixels / 2 * 4 + pixels % 2)
        };
        let invocations_of = |pixels: &Range<u32>| left_of(pixels.end) & !left_of(pixels.start) & LOWER_ROWS;
        self.covered |= invocations_of(&row.lower) | invocations_of(&row.upper) << 2;
        self.gathered += 2 * taken as usize;
        self.spans.push(Span { invocations: first..self.gathered, index });
        self.interpolator.locate(first..self.gathered, x, row.y);
        taken
    }

    #[inline(always)]
    fn interpolate(&mut self, planes: &Planes<'_>) {
        if self.interpolated < self.gathered {
            self.interpolator.fill(planes, self.interpolated..self.gathered, self.executor.input_rows());
            self.interpolated = self.gathered;
        }
    }

    #[inline(always)]
    fn shade(&mut self, band: &mut Band<'_>) -> Result<(), ShadeError> {
        let live = if self.covered == 0 {
            0
        } else if self.last_colors.is_some() {
            self.shade_fetching(band.width)?
        } else {
            self.executor.shade_rows(self.covered, self.draw.textures())?
        };
        self.executor.pool_spending(self.spent_endlessly)?;
        if let Some(color) = self.draw.bindings.color.filter(|_| live != 0) {
            color.convert(&self.executor, &mut self.colors);
            for span in &self.spans {
                store(
                    &self.colors[span.invocations.clone()],
                    live >> span.invocations.start,
                    span.index,
                    band,
                );
            }
        }
        self.start_batch();
        Ok(())
    }

    #[inline(never)]
    fn shade_fetching(&mut self, width: usize) -> Result<Invocations, ShadeError> {
        let last_colors = self.last_colors.as_mut().expect("the shader fetches");
        let runs = self.spans.iter().map(|span| span.run(width));
        runs.clone().for_each(|run| last_colors.read(run, self.executor.input_rows()));
        let live = self.executor.shade_rows(self.covered, self.draw.textures())?;
        last_colors.write(runs, live, &self.executor);
        Ok(live)
    }

    /// Gives the first quad of the input rows the colours that lie under a triangle, from this corner on.
    fn fetch_under(&mut self, triangle: &Triangle, x: u32, y: u16) -> Result<(), ShadeError> {
        let width = self.draw.size[0] as usize;
        let mut band = Band { pixels: &mut vec![[0; 4]; 2 * width], width, rows: y..y + 2 };
        self.paint_until(Some(triangle), &mut band)?;
        let quad = Span { invocations: 0..4, index: band.index_of(x, y) }.run(width);
        self.last_colors.iter().for_each(|colors| colors.read(quad.clone(), self.executor.input_rows()));
        Ok(())
    }

    /// The input registers of the quad around a pixel, for the last triangle that covers it.
    pub(super) fn quad_inputs(&mut self, [x, y]: [u32; 2]) -> Result<Option<Vec<[f32; 4]>>, ShadeError> {
        let (geometry, y) = (self.geometry, y as u16);
        let covers = |triangle: &&Triangle| geometry.columns(triangle, y).contains(&x);
        let Some(triangle) = geometry.triangles_in(y..y + 1).rfind(covers) else { return Ok(None) };
        if self.last_colors.is_some() {
            self.fetch_under(triangle, x & !1, y & !1)?;
        }
        self.interpolator.locate(0..4, x & !1, y & !1);
        self.interpolator.fill(&Planes::new(geometry, triangle), 0..4, self.executor.input_rows());
        let registers = self.executor.input_rows().as_chunks::<4>().0;
        let of =
            |invocation: usize| registers.iter().map(move |rows| rows.each_ref().map(|row| row[invocation]));
        Ok(Some((0..4).flat_map(of).collect()))
    }
}

/// Writes the live invocations of a span whose lower left pixel is at `index`.
#[inline(always)]
fn store(colors: &[[u8; 4]], live: Invocations, index: usize, band: &mut Band<'_>) {
    let all = first_invocations(colors.len());
    if live & all == all {
        let (upper, lower) = band.pixels[index - band.width..].split_at_mut(band.width);
        let quads = colors.as_flattened().as_chunks::<8>().0.as_chunks::<2>().0;
        let (lower, upper) =
            (lower.as_flattened_mut().as_chunks_mut().0, upper.as_flattened_mut().as_chunks_mut().0);
        for ((lower, upper), quad) in lower.iter_mut().zip(upper).zip(quads) {
            [*lower, *upper] = *quad;
        }
        return;
    }
    let live = live.to_le_bytes();
    for (number, quad) in colors.as_chunks::<4>().0.iter().enumerate() {
        let (live, lower) = (live[number / 2] >> (number % 2 * 4) & 15, index + 2 * number);
        if live == 15 {
            band.pixels[lower..lower + 2].copy_from_slice(&quad[..2]);
            band.pixels[lower - band.width..][..2].copy_from_slice(&quad[2..]);
        } else if live != 0 {
            for invocation in (0..4).filter(|invocation| live >> invocation & 1 != 0) {
                band.pixels[lower + invocation % 2 - invocation / 2 * band.width] = quad[invocation];
            }
        }
    }
}
