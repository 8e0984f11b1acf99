//! Linear algebra.

use super::machine::{Lanes, Machine, Value, Vector};

fn columns<Scalar: Copy>(matrix: &Value<Scalar>) -> [[Scalar; 4]; 4] {
    [0, 1, 2, 3].map(|column| matrix.column(column))
}

fn transposed<Scalar: Copy>(vectors: [[Scalar; 4]; 4]) -> [[Scalar; 4]; 4] {
    [0, 1, 2, 3].map(|lane| vectors.map(|vector| vector[lane]))
}

/// Fills a matrix that has `rows` rows.
fn store<Scalar: Copy>(columns: [[Scalar; 4]; 4], rows: usize, out: &mut [Scalar]) {
    out.chunks_mut(rows).zip(columns).for_each(|(out, column)| out.copy_from_slice(&column[..rows]));
}

/// Sets `out[i]` to the sum over `k` below `count`, in order, of `terms[k][i] * weights[k]`.
/// Dot products or multiply-adds give the same bits, so take whichever needs fewer moves.
fn combine<M: Machine>(
    machine: &mut M,
    count: usize,
    terms: [Vector<M>; 4],
    weights: Vector<M>,
    out: &mut [M::Scalar],
) {
    let (width, across) = (out.len(), transposed(terms));
    let moves = |vectors: &[Vector<M>], width: usize| -> usize {
        vectors.iter().map(|vector| machine.cost_to_gather(&vector[..width])).sum()
    };
    let by_terms = moves(&terms[..count], width);
    if by_terms > 0 && moves(&across[..width], count) < by_terms {
        out.iter_mut().zip(across).for_each(|(out, factors)| *out = machine.dot(count, factors, weights));
        return;
    }
    let mut m = Lanes { machine, width };
    let start = m.mul(terms[0], [weights[0]; 4]);
    let sum = (1..count).fold(start, |sum, term| m.mad(terms[term], [weights[term]; 4], sum));
    out.copy_from_slice(&sum[..width]);
}

/// `matrix * right`, for a vector or a matrix. Starting from the last column makes `M * vec4(p, 1.0)` three `MAD`s.
pub(super) fn transform<M: Machine>(
    machine: &mut M,
    matrix: &Value<M::Scalar>,
    right: &Value<M::Scalar>,
    out: &mut [M::Scalar],
) {
    let count = matrix.ty.columns();
    let backwards = [1, 2, 3, 4].map(|step| count.saturating_sub(step));
    let terms = backwards.map(|column| matrix.column(column));
    for (column, out) in out.chunks_mut(matrix.ty.rows()).enumerate() {
        let vector = right.column(column);
        combine(machine, count, terms, backwards.map(|row| vector[row]), out);
    }
}

/// `vector * matrix`.
pub(super) fn row_times<M: Machine>(
    machine: &mut M,
    vector: &Value<M::Scalar>,
    matrix: &Value<M::Scalar>,
    out: &mut [M::Scalar],
) {
    combine(machine, matrix.ty.rows(), transposed(columns(matrix)), vector.column(0), out);
}

pub(super) fn outer_product<M: Machine>(
    machine: &mut M,
    column: &Value<M::Scalar>,
    row: &Value<M::Scalar>,
    out: &mut [M::Scalar],
) {
    let width = column.ty.rows();
    for (out, &factor) in out.chunks_mut(width).zip(row.scalars) {
        out.copy_from_slice(&Lanes { machine, width }.mul(column.column(0), [factor; 4])[..width]);
    }
}

pub(super) fn transpose<Scalar: Copy>(matrix: &Value<Scalar>, out: &mut [Scalar]) {
    store(transposed(columns(matrix)), matrix.ty.columns(), out);
}

/// `a*b - c*d`.
fn difference_of_products<M: Machine>(m: &mut Lanes<M>, [a, b, c, d]: [Vector<M>; 4]) -> Vector<M> {
    let (kept, taken) = (m.mul(a, b), m.mul(c, d));
    m.sub(kept, taken)
}

/// The twelve 2 by 2 minors of a 4 by 4 matrix's left and right halves, as four vectors of three: for each half the
/// cross product of its columns, and then for each half the minors that take in the last row.
fn minors<M: Machine>(m: &mut Lanes<M>, [a, b, c, d]: [Vector<M>; 4]) -> [Vector<M>; 4] {
    let [s, t] = [(a, b), (c, d)].map(|(first, second)| m.machine.cross(first, second));
    let [u, v] = [(a, b), (c, d)]
        .map(|(first, second)| difference_of_products(m, [first, [second[3]; 4], second, [first[3]; 4]]));
    [s, t, u, v]
}

fn determinant_from_minors<M: Machine>(m: &mut Lanes<M>, [s, t, u, v]: [Vector<M>; 4]) -> M::Scalar {
    let (first, second) = (m.dot(s, v), m.dot(t, u));
    m.once(|m| m.add(first, second))[0]
}

pub(super) fn determinant<M: Machine>(machine: &mut M, matrix: &Value<M::Scalar>) -> M::Scalar {
    let all @ [a, b, c, _] = columns(matrix);
    let m = &mut Lanes { machine, width: 3 };
    match matrix.ty.rows() {
        2 => m.once(|m| difference_of_products(m, [a, [b[1]; 4], b, [a[1]; 4]]))[0],
        3 => {
            let normal = m.machine.cross(b, c);
            m.dot(a, normal)[0]
        }
        _ => {
            let minors = minors(m, all);
            determinant_from_minors(m, minors)
        }
    }
}

/// The adjugate over the determinant. A singular matrix gives infinities and NaNs.
pub(super) fn inverse<M: Machine>(machine: &mut M, matrix: &Value<M::Scalar>, out: &mut [M::Scalar]) {
    let (all @ [a, b, c, d], size) = (columns(matrix), matrix.ty.rows());
    let m = &mut Lanes { machine, width: 3 };
    let (mut rows, determinant) = match size {
        2 => {
            let (minus_a, minus_b) = (m.neg(a), m.neg(b));
            let rows = [[b[1], minus_b[0], b[0], b[0]], [minus_a[1], a[0], a[0], a[0]], c, d];
            (rows, determinant(m.machine, matrix))
        }
        3 => {
            let [x, y, z] = [(b, c), (c, a), (a, b)].map(|(first, second)| m.machine.cross(first, second));
            ([x, y, z, d], m.dot(a, x)[0])
        }
        _ => {
            let minors @ [s, t, u, v] = minors(m, all);
            // A row comes from the other column of its own half, and the minors of the other half.
            let (minus_a, minus_c) = (m.neg(a), m.neg(c));
            let rows =
                [(b, v, t), (minus_a, v, t), (d, u, s), (minus_c, u, s)].map(|(column, lower, upper)| {
                    let crossed = m.machine.cross(column, lower);
                    let [x, y, z, _] = m.mad(upper, [column[3]; 4], crossed);
                    let along = m.dot(column, upper)[0];
                    [x, y, z, m.machine.negate(along)]
                });
            (rows, determinant_from_minors(m, minors))
        }
    };
    m.width = size;
    rows[..size].iter_mut().for_each(|row| *row = m.div(*row, [determinant; 4]));
    store(transposed(rows), size, out);
}
