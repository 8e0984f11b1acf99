//! From primitives to batches: walking each primitive's rows, and gathering the quads that it touches.

use super::coverage::ROWS;
use super::geometry::{Primitive, View};
use super::interpolate::Interpolator;
use super::planes::Planes;
use super::{Batch, MAX_SIDE, Span};
use crate::exec::wide::{BATCH_SIZE, Invocations};
use crate::exec::{Executor, ShadeError};
use crate::{Program, Stage};
use std::ops::Range;

/// A primitive is walked in bands of this many rows.
pub(crate) const BAND_ROWS: usize = 16;
/// The pixels of a squarish batch take the same branches more often than those of a long one.
const BRANCHING_TILE_WIDTH: u32 = 16;
/// The pixels of the longest span. The map of a batch's pixels is a square with this side, which wraps around.
const SPAN_WIDTH: usize = BATCH_SIZE / 2;

/// Entry `n` is the invocations of the first `n` pixels in the lower row of a span that starts a batch.
static LOWER_ROW: [Invocations; SPAN_WIDTH + 1] = {
    let (mut table, mut count) = ([0; SPAN_WIDTH + 1], 0);
    while count < SPAN_WIDTH {
        table[count + 1] = table[count] | 1 << (count / 2 * 4 + count % 2);
        count += 1;
    }
    table
};

pub(crate) type Shade<'a> = dyn FnMut(&Batch, &mut Executor) -> Result<(), ShadeError> + 'a;

/// Which of a [`Batch`]'s promises its user relies on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Needs {
    pub depths: bool,
    pub distinct_pixels: bool,
}

/// The pixels that a primitive covers in rows `y` and `y + 1`.
#[derive(Clone, Debug, Default)]
struct QuadRow {
    y: u32,
    lower: Range<u32>,
    upper: Range<u32>,
    /// The columns of the quads that hold them.
    columns: Range<u32>,
}

impl QuadRow {
    #[inline(always)]
    fn new(y: u32, lower: Range<u32>, upper: Range<u32>) -> QuadRow {
        let columns = lower.start.min(upper.start) & !1..(lower.end.max(upper.end) + 1) & !1;
        QuadRow { y, lower, upper, columns }
    }

    /// The invocations that are covered in a span of these columns, counted from its first.
    #[inline(always)]
    fn coverage(&self, x: u32, width: u32) -> Invocations {
        let left_of = |column: u32| LOWER_ROW[(column.saturating_sub(x).min(width) as usize).min(SPAN_WIDTH)];
        let invocations_of = |pixels: &Range<u32>| left_of(pixels.end) & !left_of(pixels.start);
        invocations_of(&self.lower) | invocations_of(&self.upper) << 2
    }
}

/// The batch of quads that is being gathered, from any number of primitives.
#[derive(Clone, Debug)]
pub(crate) struct Scanner {
    needs: Needs,
    interpolator: Interpolator,
    /// A band is walked in strips of this width, each a row of quads at a time.
    tile_width: u32,
    batch: Batch,
    /// How many of its invocations have their inputs. They are those of earlier primitives.
    interpolated: usize,
    /// For each row of quads, the pixels that the batch covers. Far ones share a bit, which only ends a batch early.
    taken: [Invocations; SPAN_WIDTH / 2],
}

impl Scanner {
    pub fn new(program: &Program, fragment: &Executor, needs: Needs) -> Scanner {
        let branches = program.il(Stage::Fragment).instructions().iter().any(|i| i.opcode.ends_block());
        Scanner {
            needs,
            interpolator: Interpolator::new(program, fragment.inputs_read()),
            tile_width: if branches { BRANCHING_TILE_WIDTH } else { MAX_SIDE },
            batch: Batch::new(),
            interpolated: 0,
            taken: [0; SPAN_WIDTH / 2],
        }
    }

    /// Starts with an empty batch.
    #[inline(always)]
    pub fn start(&mut self) {
        if self.needs.distinct_pixels {
            self.batch.spans.iter().for_each(|span| self.taken[span.y as usize % SPAN_WIDTH / 2] = 0);
        }
        self.batch.spans.clear();
        (self.batch.len, self.batch.covered, self.batch.back_facing, self.interpolated) = (0, 0, 0, 0);
    }

    /// Shades what has been gathered.
    #[inline(always)]
    pub fn finish(&mut self, fragment: &mut Executor, shade: &mut Shade<'_>) -> Result<(), ShadeError> {
        let result = if self.batch.covered == 0 { Ok(()) } else { shade(&self.batch, fragment) };
        self.start();
        result
    }

    /// Gathers the fragments in some rows, of the primitives before `end` or of all. The last batch may be unfinished.
    pub fn scan(
        &mut self,
        view: View<'_>,
        rows: Range<u16>,
        end: Option<&Primitive>,
        fragment: &mut Executor,
        shade: &mut Shade<'_>,
    ) -> Result<(), ShadeError> {
        fragment.vectors.run(
            #[inline(always)]
            || {
                let mut band: [QuadRow; BAND_ROWS / 2] = Default::default();
                for primitive in view.primitives_in(rows.clone()) {
                    if end.is_some_and(|end| std::ptr::eq(end, primitive)) {
                        break;
                    }
                    let rows =
                        primitive.rows.start.max(rows.start).into()..primitive.rows.end.min(rows.end).into();
                    self.scan_primitive(view, primitive, rows, &mut band, fragment, shade)?;
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn scan_primitive(
        &mut self,
        view: View<'_>,
        primitive: &Primitive,
        rows: Range<u32>,
        band: &mut [QuadRow; BAND_ROWS / 2],
        fragment: &mut Executor,
        shade: &mut Shade<'_>,
    ) -> Result<(), ShadeError> {
        let (outline, mut y) = (view.outline(primitive), rows.start & !1);
        while y < rows.end {
            let (count, mut left, mut right) =
                (((rows.end - y).div_ceil(2) as usize).min(BAND_ROWS / 2), MAX_SIDE, 0);
            for part in &mut band.as_chunks_mut::<{ ROWS / 2 }>().0[..count.div_ceil(ROWS / 2)] {
                let [starts, ends] = outline.columns(y, &rows, &view.geometry.bounds[0]);
                for (index, row) in part.iter_mut().enumerate() {
                    let (lower, upper) = (2 * index, 2 * index + 1);
                    *row = QuadRow::new(y, starts[lower]..ends[lower], starts[upper]..ends[upper]);
                    (left, right, y) = (left.min(row.columns.start), right.max(row.columns.end), y + 2);
                }
            }
            let band = &band[..count];
            if left >= right {
                continue;
            }
            let planes = Planes::new(view, primitive);
            let (mut next, mut x) = (0, 0);
            // Each time round gathers spans until the batch or the band ends, and then gives them their inputs.
            while left < right {
                let is_finished = loop {
                    let row = &band[next];
                    x = x.max(row.columns.start).max(left);
                    let end = row.columns.end.min(left + self.tile_width);
                    if x < end && !self.gather(row, &mut x, end, primitive.front_facing) {
                        break true;
                    }
                    (next, x) = (next + 1, 0);
                    if next == band.len() {
                        (next, left) = (0, left + self.tile_width);
                    }
                    if left >= right || self.batch.len == BATCH_SIZE {
                        break self.batch.len == BATCH_SIZE;
                    }
                };
                let new = self.interpolated..self.batch.len;
                if !new.is_empty() {
                    self.interpolated = new.end;
                    let depths = self.needs.depths.then_some(&mut self.batch.depths);
                    self.interpolator.fill(&planes, new, fragment.input_rows(), depths);
                }
                if is_finished {
                    self.finish(fragment, shade)?;
                }
            }
        }
        Ok(())
    }

    /// Adds as many of a row's quads from `x` to `end` as the batch can take, and moves `x` past them. Gives whether
    /// that was all.
    #[inline(always)]
    fn gather(&mut self, row: &QuadRow, x: &mut u32, end: u32, front_facing: bool) -> bool {
        let (first, batch) = (self.batch.len, &mut self.batch);
        let width = (end - *x).min((BATCH_SIZE - first) as u32 / 2);
        let coverage = row.coverage(*x, width);
        if self.needs.distinct_pixels {
            let (taken, pixels) =
                (&mut self.taken[row.y as usize % SPAN_WIDTH / 2], coverage.rotate_left(2 * *x));
            if self.interpolated > 0 && *taken & pixels != 0 {
                return false;
            }
            *taken |= pixels;
        }
        let coverage = coverage << (first % BATCH_SIZE);
        batch.covered |= coverage;
        batch.back_facing |= if front_facing { 0 } else { coverage };
        batch.len += 2 * width as usize;
        batch.spans.push(Span { x: *x, y: row.y, first: first as u32, quads: width / 2 });
        self.interpolator.locate(first..batch.len, *x, row.y);
        *x += width;
        *x == end
    }

    /// Makes a batch of just the quad with this lower left pixel, with a primitive's inputs whether or not it covers it.
    pub fn gather_quad(
        &mut self,
        view: View<'_>,
        primitive: &Primitive,
        [x, y]: [u32; 2],
        fragment: &mut Executor,
    ) -> &Batch {
        self.start();
        let row = QuadRow::new(y, x..x + 2, x..x + 2);
        self.gather(&row, &mut { x }, x + 2, primitive.front_facing);
        self.interpolator.fill(&Planes::new(view, primitive), 0..4, fragment.input_rows(), None);
        &self.batch
    }
}
