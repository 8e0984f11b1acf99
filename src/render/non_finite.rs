//! Counts the pixels whose colour has a NaN or an infinity, which their bytes do not show.

use crate::exec::Executor;
use crate::exec::wide::{BATCH_SIZE, Invocations, Row};
use crate::raster::Batch;
use crate::raster::output::ColorOutput;
use crate::raster::pixels::{Pixels, Words};
use std::ops::Range;

/// The pixels of a picture whose last colour had a NaN or an infinity in some channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NonFinitePixels {
    /// How many there are.
    pub count: u64,
    /// The leftmost in the lowest row that has any, as [`Draw::trace_pixel`](super::Draw::trace_pixel) takes it.
    pub first: [u32; 2],
}

impl NonFinitePixels {
    pub(super) fn with(self, other: NonFinitePixels) -> NonFinitePixels {
        let first = std::cmp::min_by_key(self.first, other.first, |&[x, y]| (y, x));
        NonFinitePixels { count: self.count + other.count, first }
    }
}

/// Which pixels of one band are not finite. A later triangle may paint over them.
#[derive(Debug, Default)]
pub(super) struct Marks {
    /// Laid out as the band is, with 1 for such a pixel. Empty until there is one, so most bands pay nothing.
    pixels: Vec<[u8; 4]>,
    width: usize,
    rows: Range<u16>,
}

impl Marks {
    pub fn clear(&mut self, width: usize, rows: Range<u16>) {
        self.pixels.clear();
        (self.width, self.rows) = (width, rows);
    }

    pub fn is_empty(&self) -> bool {
        self.pixels.is_empty()
    }

    /// Marks or unmarks the pixels of the live invocations in an executor's last batch.
    #[inline(never)]
    pub fn store(
        &mut self,
        output: ColorOutput,
        executor: &Executor,
        batch: &Batch,
        live: Invocations,
        words: &mut Words,
    ) {
        let [red, green, blue, alpha] = output.channels(executor);
        executor.vectors.run(
            #[inline(always)]
            || {
                for (index, word) in words.0[..BATCH_SIZE].iter_mut().enumerate() {
                    let is_finite = |row: &Row| row.0[index].is_finite();
                    *word =
                        u32::from(!(is_finite(red) & is_finite(green) & is_finite(blue) & is_finite(alpha)));
                }
            },
        );
        // An invocation that is not stored, such as one outside its triangle, may be all that was not finite.
        let is_marked = |invocation: usize| words.0[invocation] != 0 && live >> invocation & 1 != 0;
        if self.is_empty() && !(0..BATCH_SIZE).any(is_marked) {
            return;
        }
        self.pixels.resize(self.width * self.rows.len(), [0; 4]);
        let mut pixels =
            Pixels::downward(self.pixels.as_flattened_mut(), self.width, usize::from(self.rows.end - 1));
        pixels.store(executor.vectors, batch, words, live);
    }

    pub fn count(&self) -> Option<NonFinitePixels> {
        let count: u32 = self.pixels.iter().map(|&pixel| u32::from_le_bytes(pixel)).sum();
        let mut rows = self.pixels.rchunks(self.width).zip(self.rows.clone()).filter(|_| count > 0);
        let first =
            rows.find_map(|(row, y)| Some([row.iter().position(|pixel| pixel[0] != 0)? as u32, y.into()]))?;
        Some(NonFinitePixels { count: count.into(), first })
    }
}
