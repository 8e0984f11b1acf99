//! The packing of GLSL ES 1.00, Appendix A.7, and of 3.00, section 11: rectangles into a grid four components wide.

use crate::BasicType;
use crate::il::{Element, Layout, Sharing, Variable};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// The room that one variable needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rectangle {
    pub rows: u32,
    pub width: u8,
    /// It shares rows only with those that have the same.
    pub sharing: Sharing,
}

impl Rectangle {
    /// The appendix gives a `mat2` two whole rows.
    pub fn of(ty: BasicType, length: Option<u32>) -> Rectangle {
        let width = if ty == BasicType::Mat2 { 4 } else { ty.rows() as u8 };
        Rectangle {
            rows: length.unwrap_or(1).saturating_mul(ty.columns() as u32),
            width,
            sharing: Sharing::default(),
        }
    }

    /// As section 11 counts it, where a matrix takes the room of the smallest square one that holds it.
    pub fn squared(ty: BasicType, length: Option<u32>) -> Rectangle {
        let side = ty.columns().max(ty.rows());
        Rectangle::of(if ty.is_matrix() { BasicType::matrix(side, side) } else { ty }, length)
    }
}

/// The room of a variable as it lies. A struct has whole rows.
pub(super) fn rectangle(layout: &Layout, variable: &Variable) -> Rectangle {
    match variable.ty.element {
        Element::Basic(basic, _) => Rectangle::of(basic, variable.ty.length),
        Element::Struct(_) => {
            Rectangle { rows: layout.size(variable.ty).registers, width: 4, sharing: Sharing::default() }
        }
    }
}

/// Takes the next rows, and gives the first.
pub(super) fn take(next: &mut u32, rows: u32) -> u32 {
    std::mem::replace(next, next.saturating_add(rows))
}

/// A rectangle's first row and column.
pub(super) type Corner = (u32, u8);

fn total_rows(rectangles: &[Rectangle]) -> u32 {
    rectangles.iter().fold(0, |total, rectangle| total.saturating_add(rectangle.rows))
}

/// Gives each rectangle rows of its own, in order, if there are enough, and otherwise packs them.
fn fit(rectangles: &[Rectangle], rows: u32) -> Option<Vec<Corner>> {
    if total_rows(rectangles) > rows {
        return pack(rectangles, rows);
    }
    let mut next = 0;
    Some(rectangles.iter().map(|rectangle| (take(&mut next, rectangle.rows), 0)).collect())
}

/// Fits the rectangles, with the first `count` of them at column x if there is room for that.
pub(super) fn fit_at_x(rectangles: &[Rectangle], count: usize, rows: u32) -> Option<Vec<Corner>> {
    let corners = fit(rectangles, rows)?;
    if corners[..count].iter().all(|&(_, column)| column == 0) {
        return Some(corners);
    }
    let mut widened = rectangles.to_vec();
    widened[..count].iter_mut().for_each(|rectangle| rectangle.width = rectangle.width.max(3));
    fit(&widened, rows).or(Some(corners))
}

/// Fits the rectangles in `rows` rows, or else in as few more as it can. Also says how many that was.
pub(super) fn fit_or_grow(rectangles: &[Rectangle], rows: u32) -> (Vec<Corner>, u32) {
    if let Some(corners) = fit(rectangles, rows) {
        return (corners, rows);
    }
    let (mut too_few, mut enough) = (rows, total_rows(rectangles));
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        match pack(rectangles, middle) {
            Some(_) => enough = middle,
            None => too_few = middle,
        }
    }
    (fit(rectangles, enough).expect("that many rows were found to be enough"), enough)
}

/// Gives the rectangles of each [`Sharing`] a band of rows, as few as will hold them.
fn pack(rectangles: &[Rectangle], rows: u32) -> Option<Vec<Corner>> {
    let kinds: BTreeSet<Sharing> = rectangles.iter().map(|rectangle| rectangle.sharing).collect();
    if kinds.len() <= 1 {
        return pack_band(rectangles, rows);
    }
    let (mut corners, mut end) = (vec![(0, 0); rectangles.len()], 0_u32);
    for sharing in kinds {
        let (indices, band): (Vec<usize>, Vec<Rectangle>) =
            rectangles.iter().copied().enumerate().filter(|(_, it)| it.sharing == sharing).unzip();
        let (within, needed) = fit_or_grow(&band, 0);
        for (index, (row, column)) in indices.into_iter().zip(within) {
            corners[index] = (end.saturating_add(row), column);
        }
        end = end.saturating_add(needed);
    }
    (end <= rows).then_some(corners)
}

fn pack_band(rectangles: &[Rectangle], rows: u32) -> Option<Vec<Corner>> {
    let mut order: Vec<usize> = (0..rectangles.len()).collect();
    order.sort_by_key(|&index| Reverse((rectangles[index].width, rectangles[index].rows)));
    // The free rows of each column, which always stay contiguous.
    let mut free = [0; 4].map(|top| top..rows);
    let mut corners = vec![(0, 0); rectangles.len()];
    for index in order {
        let Rectangle { rows, width, .. } = rectangles[index];
        let fits = |column: &usize| free[*column].len() >= rows as usize;
        let column = match width {
            1 => (0..4).filter(fits).min_by_key(|&column| free[column].len())?,
            2 => [0, 2].into_iter().find(fits)?,
            _ => Some(0).filter(fits)?,
        };
        let from_bottom = (width, column) == (2, 2);
        let first = if from_bottom { free[column].end - rows } else { free[column].start };
        for free in &mut free[column..column + usize::from(width)] {
            *free = if from_bottom { free.start..first } else { first + rows..free.end };
        }
        corners[index] = (first, column as u8);
    }
    Some(corners)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn packs_the_example_of_the_appendix() {
        let sizes = [(1, 4), (3, 3), (3, 2), (2, 2), (1, 2), (3, 1), (2, 1), (1, 1)];
        let rectangles = sizes.map(|(rows, width)| Rectangle { rows, width, sharing: Sharing::default() });
        let corners = [(0, 0), (1, 0), (4, 0), (6, 2), (7, 0), (1, 3), (4, 2), (4, 3)];
        assert_eq!(pack(&rectangles, 8).unwrap(), corners);
        assert_eq!(fit_or_grow(&rectangles, 2).1, 8);
    }

    proptest! {
        #[test]
        fn rectangles_never_overlap_or_mix(
            sizes in prop::collection::vec((1..5_u32, 1..5_u8, 0..3_u8), 0..24),
            kinds in 1..4_u8,
            rows in 0..20_u32,
        ) {
            let sharing = |kind| Sharing { kind: kind % kinds, ..Sharing::default() };
            let rectangles: Vec<_> =
                sizes.iter().map(|&(rows, width, kind)| Rectangle { rows, width, sharing: sharing(kind) }).collect();
            let (corners, rows) = fit_or_grow(&rectangles, rows);
            let mut grid = vec![[None; 4]; rows as usize];
            for (rectangle, (row, column)) in rectangles.iter().zip(corners) {
                for cells in &mut grid[row as usize..(row + rectangle.rows) as usize] {
                    prop_assert!(cells.iter().flatten().all(|&other| other == rectangle.sharing));
                    for cell in &mut cells[usize::from(column)..usize::from(column + rectangle.width)] {
                        prop_assert!(cell.replace(rectangle.sharing).is_none());
                    }
                }
            }
        }
    }
}
