//! What is known of one scalar: its value, whether neighbouring pixels agree on it, and whether it has been set.

use super::number::Number;
use crate::check::tree::{FunctionId, VariableId};
use crate::diagnostic::Span;

/// A reading of the walk's clock.
pub(super) type Time = u32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub number: Number,
    /// It can differ between the pixels of one primitive.
    pub varies: bool,
    pub gap: Option<Gap>,
}

/// A scalar that was not set. Its copies, and whatever is computed from it, have the same gap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub variable: VariableId,
    /// Which of the variable's cells.
    pub cell: u16,
    pub extent: Extent,
    /// The first expression that read it.
    pub read: Option<Read>,
    /// The variable is an `out` parameter, and this function returned without setting it.
    pub left_by: Option<FunctionId>,
    /// Where the [`Mixtures`] have the other variables' gaps that were computed into the same value.
    pub others: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Extent {
    /// It is there on every path.
    Always,
    /// It is there on some of the paths that met at this time.
    Sometimes(Time, Fork),
    /// Arithmetic was done on what was unset on every path. No later condition makes that right.
    Computed,
}

/// Where some paths parted.
pub(super) type Fork = Span;

#[derive(Clone, Copy, Debug)]
pub(super) struct Read {
    pub span: Span,
    /// Where the paths parted, if some of them had set the scalar.
    pub fork: Option<Fork>,
}

impl Cell {
    pub fn constant(value: f32) -> Cell {
        Cell { number: Number::constant(value), varies: false, gap: None }
    }

    /// A constant that varies if any of these does.
    pub fn varying_as<'c>(cells: impl IntoIterator<Item = &'c Cell>) -> Cell {
        Cell { varies: cells.into_iter().any(|cell| cell.varies), ..Cell::constant(0.0) }
    }

    pub fn guarded(self, guard: Time) -> Cell {
        Cell { gap: self.gap.filter(|gap| !gap.is_excused(guard)), ..self }
    }

    pub fn read_at(mut self, span: Span) -> Cell {
        if let Some(gap) = &mut self.gap {
            gap.read = gap.read.or(Some(Read { span, fork: gap.fork() }));
        }
        self
    }
}

/// A cell has room for one gap. When arithmetic brings several together, the rest are kept here, in linked lists.
/// A link is `None` once it has been taken.
#[derive(Default)]
pub(super) struct Mixtures(Vec<Option<Link>>);

struct Link {
    gap: Gap,
    earlier: Option<u32>,
}

impl Mixtures {
    /// What arithmetic makes of these cells, but for its number.
    pub fn compute<'c>(&mut self, cells: impl IntoIterator<Item = &'c Cell> + Clone) -> Cell {
        let computed = |gap: Gap| {
            if gap.extent == Extent::Always { Gap { extent: Extent::Computed, ..gap } } else { gap }
        };
        let gaps = cells.clone().into_iter().filter_map(|cell| cell.gap).map(computed);
        let gap = gaps.reduce(|first, second| {
            let is_surer = second.extent == Extent::Computed && first.extent != Extent::Computed;
            let (kept, other) = if is_surer { (second, first) } else { (first, second) };
            if other.variable == kept.variable && [None, kept.others].contains(&other.others) {
                return kept;
            }
            self.0.push(Some(Link { gap: other, earlier: kept.others }));
            Gap { others: Some(self.0.len() as u32 - 1), ..kept }
        });
        Cell { gap, ..Cell::varying_as(cells) }
    }

    /// The gaps in these cells. Those that are kept here are given only once.
    pub fn take(&mut self, cells: &[Cell]) -> Vec<Gap> {
        let mut gaps: Vec<_> = cells.iter().filter_map(|cell| cell.gap).collect();
        let mut waiting: Vec<_> = gaps.iter().filter_map(|gap| gap.others).collect();
        while let Some(index) = waiting.pop() {
            if let Some(Link { gap, earlier }) = self.0[index as usize].take() {
                waiting.extend(gap.others.into_iter().chain(earlier));
                gaps.push(gap);
            }
        }
        gaps
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

impl Gap {
    /// Whether a condition that was tested at this time could be keeping it away, as the second `if` does in
    /// `if (a) x = 1.0; if (a) y = x;`.
    pub fn is_excused(&self, guard: Time) -> bool {
        matches!(self.extent, Extent::Sometimes(since, _) if since < guard)
    }

    /// Where the paths parted, if it is on only some of them.
    pub fn fork(&self) -> Option<Fork> {
        if let Extent::Sometimes(_, fork) = self.extent { Some(fork) } else { None }
    }

    /// What is left of the gaps of two paths when they meet. The time of the meeting is still to be filled in.
    pub fn join(first: Option<Gap>, second: Option<Gap>, fork: Fork) -> Option<Gap> {
        let both = || first.into_iter().chain(second);
        let telling = both().max_by_key(|gap| {
            (gap.extent == Extent::Computed, gap.extent != Extent::Always, gap.read.is_some())
        })?;
        match telling.extent == Extent::Always && both().count() == 1 {
            true => Some(Gap { extent: Extent::Sometimes(0, fork), ..telling }),
            false => Some(telling),
        }
    }
}
