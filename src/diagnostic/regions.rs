//! The parts of a source in which pragmas have set the levels of warnings.

use super::{Span, Warnings};
use std::collections::BTreeMap;

/// The regions by where they start. One may lie inside another, as a line does in an included file.
#[derive(Clone, Default)]
pub(super) struct Regions(BTreeMap<u32, Region>);

#[derive(Clone)]
struct Region {
    end: u32,
    /// Where the region that holds this one starts.
    outer: Option<u32>,
    levels: Warnings,
}

impl Regions {
    /// The levels of the region that starts where this span does. Regions are made in the order of the source.
    pub fn levels_mut(&mut self, Span { start, end }: Span) -> &mut Warnings {
        let outer = self.holding(start).map(|(&start, _)| start).next();
        &mut self.0.entry(start).or_insert(Region { end, outer, levels: Warnings::default() }).levels
    }

    pub fn end(&mut self, start: u32, end: u32) {
        self.0.entry(start).and_modify(|region| region.end = end);
    }

    /// The levels that hold at a byte, innermost first.
    pub fn around(&self, offset: u32) -> impl Iterator<Item = &Warnings> {
        self.holding(offset).map(|(_, region)| &region.levels)
    }

    fn holding(&self, offset: u32) -> impl Iterator<Item = (&u32, &Region)> {
        let last = self.0.range(..=offset).next_back();
        std::iter::successors(last, |(_, region)| self.0.get_key_value(&region.outer?))
            .filter(move |(_, region)| offset < region.end)
    }
}
