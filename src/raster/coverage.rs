//! Which pixels a primitive covers: the fill rule, and the diamond-exit rule. In any row they lie side by side.
//!
//! Coordinates are snapped, and all arithmetic on them is exact but for one division, which cannot cross a whole number.

use super::{MAX_SIDE, SUBPIXEL_BITS};
use std::ops::Range;

/// Positions are snapped to this many steps a pixel.
pub(super) const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;
const WHOLE: f64 = SUBPIXELS as f64;
const HALF: f64 = WHOLE / 2.0;

/// The first column or row whose centre is at a snapped coordinate, or past it.
#[inline(always)]
pub(super) fn first_pixel_from(coordinate: i32) -> i32 {
    (coordinate + SUBPIXELS / 2 - 1) >> SUBPIXEL_BITS
}

#[inline(always)]
pub(super) fn within(pixels: Range<i32>, bounds: &Range<u32>) -> Range<u32> {
    let inside = |edge: i32| edge.max(bounds.start as i32).min(bounds.end as i32) as u32;
    inside(pixels.start)..inside(pixels.end)
}

/// Where an edge that is not level is at height `y`, in pixels from `origin`.
#[inline(always)]
fn crossing([x0, y0]: [f64; 2], [x1, y1]: [f64; 2], y: f64, origin: f64) -> f64 {
    ((x0 - origin) * (y1 - y0) + (y - y0) * (x1 - x0)) / (WHOLE * (y1 - y0))
}

#[inline(always)]
fn centre(pixel: i32) -> f64 {
    f64::from(pixel) * WHOLE + HALF
}

pub(super) enum Outline {
    /// A point's columns.
    Square(Range<i32>),
    Line(Line),
    /// The corners, from the lowest to the highest.
    Triangle([[f64; 2]; 3]),
}

/// Coverage is found for this many rows at once.
pub(super) const ROWS: usize = 8;

impl Outline {
    /// Where its pixels start, and where they end, in the rows from `first` on. It has none outside `rows` or
    /// `columns`, and a row without any runs from [`MAX_SIDE`] to 0.
    #[inline(always)]
    pub fn columns(&self, first: u32, rows: &Range<u32>, columns: &Range<u32>) -> [[u32; ROWS]; 2] {
        let [starts, ends] = match *self {
            Outline::Square(ref square) => [[square.start; ROWS], [square.end; ROWS]],
            Outline::Line(ref line) => line.rows_from(first as i32),
            Outline::Triangle(corners) => triangle_rows(corners, first as i32),
        };
        let [mut inside_starts, mut inside_ends] = [[0; ROWS]; 2];
        for index in 0..ROWS {
            let (row, pixels) = (first + index as u32, within(starts[index]..ends[index], columns));
            let has_any = (row >= rows.start) & (row < rows.end) & (pixels.start < pixels.end);
            inside_starts[index] = if has_any { pixels.start } else { MAX_SIDE };
            inside_ends[index] = if has_any { pixels.end } else { 0 };
        }
        [inside_starts, inside_ends]
    }
}

/// A pixel whose centre is on an edge belongs to the triangle to the right of that edge, or above it, so it is drawn
/// just once. The rows that the triangle does not reach get any numbers.
#[inline(always)]
fn triangle_rows([low, middle, high]: [[f64; 2]; 3], first: i32) -> [[i32; ROWS]; 2] {
    let [mut starts, mut ends] = [[0; ROWS]; 2];
    for index in 0..ROWS {
        let y = centre(first) + index as f64 * WHOLE;
        let either = |below: f64, above: f64| if y < middle[1] { below } else { above };
        let from = [either(low[0], middle[0]), either(low[1], middle[1])];
        let to = [either(middle[0], high[0]), either(middle[1], high[1])];
        let long = to_signed_whole(crossing(low, high, y, HALF).ceil());
        let short = to_signed_whole(crossing(from, to, y, HALF).ceil());
        (starts[index], ends[index]) = (long.min(short), long.max(short));
    }
    [starts, ends]
}

/// A line makes one fragment, its *root*, at each step along its major axis. A wide one repeats that up the minor axis.
#[derive(Clone)]
pub(super) struct Line {
    /// 0 for x, and 1 for y.
    pub major: usize,
    pub width: i32,
    /// Those of the line through the roots, each as its minor coordinate and then its major one.
    ends: [[f64; 2]; 2],
    /// The pixels along the major axis whose diamonds it leaves.
    steps: Range<i32>,
}

impl Line {
    pub fn new(mut ends: [[i32; 2]; 2], width: i32) -> Line {
        let length = |axis: usize| (ends[1][axis] - ends[0][axis]).abs();
        let major = usize::from(length(1) > length(0));
        ends.iter_mut().for_each(|end| end[1 - major] -= (width - 1) * SUBPIXELS / 2);
        let is_forward = ends[0][major] < ends[1][major];
        // The diamonds that the line has left on reaching a point, and those that it has not, meet at this pixel's edge.
        let [from, to] = ends.map(|[x, y]| {
            // GL moves each end by (-e, -e * e), so that none is on a diamond's edge. Here those are 2 and 1.
            let (moved, pixel) = ([4 * x - 2, 4 * y - 1], 4 * SUBPIXELS);
            let offsets = moved.map(|coordinate| coordinate.rem_euclid(pixel) - pixel / 2);
            let is_in_diamond = offsets[0].abs() + offsets[1].abs() < pixel / 2;
            moved[major].div_euclid(pixel)
                + i32::from(if is_in_diamond { !is_forward } else { offsets[major] > 0 })
        });
        let steps = match ends[0] == ends[1] {
            true => 0..0,
            false if is_forward => from..to,
            false => to..from,
        };
        Line { major, width, ends: ends.map(|end| [end[1 - major].into(), end[major].into()]), steps }
    }

    /// The root's place on the minor axis, at one step.
    pub fn root(&self, step: i32) -> i32 {
        let [from, to] = self.ends;
        let minor = crossing(from, to, centre(step), 0.0);
        // Between two pixels, moving the ends takes it to the lower, unless it is x-major and rises.
        let rises = self.major == 0 && (to[0] - from[0]) * (to[1] - from[1]) > 0.0;
        if rises { minor.floor() as i32 } else { (minor.ceil() - 1.0) as i32 }
    }

    pub fn rows(&self) -> Range<i32> {
        if self.major == 1 || self.steps.is_empty() {
            return self.steps.clone();
        }
        let (first, last) = (self.root(self.steps.start), self.root(self.steps.end - 1));
        first.min(last)..first.max(last) + self.width
    }

    #[inline(never)]
    fn rows_from(&self, first: i32) -> [[i32; ROWS]; 2] {
        let rows: [Range<i32>; ROWS] = std::array::from_fn(|index| self.columns(first + index as i32));
        [rows.each_ref().map(|row| row.start), rows.map(|row| row.end)]
    }

    fn columns(&self, row: i32) -> Range<i32> {
        if self.major == 1 {
            let root = self.root(row);
            return root..root + self.width;
        }
        let [from, to] = self.ends.map(|[y, x]| [x, y]);
        if from[1] == to[1] {
            return self.steps.clone();
        }
        let [a, b] = [row + 1 - self.width, row + 1].map(|edge| {
            let column = crossing(from, to, f64::from(edge) * WHOLE, HALF).ceil() as i32;
            column.max(self.steps.start).min(self.steps.end)
        });
        a.min(b)..a.max(b)
    }
}

/// The nearest whole number, for one that fits. Unlike `as`, it is two instructions, which vectorise.
#[inline(always)]
pub(super) fn to_signed_whole(value: f64) -> i32 {
    (value + 1.5 * (1_u64 << 52) as f64).to_bits() as i32
}
