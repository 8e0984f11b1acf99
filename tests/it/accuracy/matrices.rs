//! Linear algebra, for every shape of matrix.

use super::{ANY, TIGHT, UNIT, VECTORS, of_300};
use esslc::BasicType::{self, *};

const MATRICES: [BasicType; 9] = [Mat2, Mat2x3, Mat2x4, Mat3x2, Mat3, Mat3x4, Mat4x2, Mat4x3, Mat4];

fn matrix(columns: usize, rows: usize) -> BasicType {
    MATRICES[3 * (columns - 2) + rows - 2]
}

/// The components of a matrix, from its value at each column and row.
fn cells(columns: usize, rows: usize, at: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    (0..columns * rows).map(|place| at(place / rows, place % rows)).collect()
}

/// `inner` is the number of columns of `a` and of rows of `b`.
fn product(a: &[f64], b: &[f64], inner: usize) -> Vec<f64> {
    let rows = a.len() / inner;
    cells(b.len() / inner, rows, |column, row| {
        (0..inner).map(|k| a[k * rows + row] * b[column * inner + k]).sum()
    })
}

fn cofactor(m: &[f64], size: usize, column: usize, row: usize) -> f64 {
    let minor = cells(size - 1, size - 1, |c, r| {
        m[(c + usize::from(c >= column)) * size + r + usize::from(r >= row)]
    });
    determinant(&minor, size - 1) * if (column + row).is_multiple_of(2) { 1.0 } else { -1.0 }
}

fn determinant(m: &[f64], size: usize) -> f64 {
    if size == 0 { 1.0 } else { (0..size).map(|row| m[row] * cofactor(m, size, 0, row)).sum() }
}

#[test]
fn products() {
    for ty in MATRICES {
        let (columns, rows) = (ty.columns(), ty.rows());
        let (across, down) = (VECTORS[columns - 1], VECTORS[rows - 1]);
        let check = |call, arguments: [BasicType; 2], result, inner| {
            of_300(call, &arguments, result)
                .is_close(&[UNIT, UNIT], TIGHT, &|v| product(&v[0], &v[1], inner));
        };
        check("a * b", [ty, across], down, columns);
        check("a * b", [down, ty], across, rows);
        check("outerProduct(a, b)", [down, across], ty, 1);
        let width = 2 + (columns + rows) % 3;
        check("a * b", [ty, matrix(width, columns)], matrix(width, rows), columns);
    }
}

#[test]
fn transposes_and_corners() {
    for ty in MATRICES {
        let (columns, rows) = (ty.columns(), ty.rows());
        let turned = matrix(rows, columns);
        of_300("transpose(a)", &[ty], turned)
            .is_close(&[ANY], 0.0, &|v| cells(rows, columns, |c, r| v[0][r * rows + c]));
        // The result's type is put round each call as a constructor.
        of_300("a", &[ty], turned).is_close(&[ANY], 0.0, &|v| {
            cells(
                rows,
                columns,
                |c, r| if c < columns && r < rows { v[0][c * rows + r] } else { f64::from(c == r) },
            )
        });
    }
}

#[test]
fn determinants_and_inverses() {
    for size in 2..=4 {
        let ty = matrix(size, size);
        of_300("determinant(a)", &[ty], Float).is_close(&[UNIT], TIGHT, &|v| vec![determinant(&v[0], size)]);
        of_300("inverse(a)", &[ty], ty).is_close(&[UNIT], TIGHT, &|v| match determinant(&v[0], size) {
            nearly_singular if nearly_singular.abs() < 0.25 => vec![],
            whole => cells(size, size, |column, row| cofactor(&v[0], size, row, column) / whole),
        });
    }
}
