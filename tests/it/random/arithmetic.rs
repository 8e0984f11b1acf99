//! The evaluator's operators, constructors and built-in functions, which refuse to round.

use super::tree::{Base, Kind, Program, Type};

/// Numbers are multiples of `1 / GRID` below `LARGEST`: 21 bits, which leaves room for sums in any order.
const GRID: f64 = 256.0;
const LARGEST: f64 = 8192.0;

/// The program rounds, or does something that the language leaves open.
pub struct NoAnswer;

/// What a unit's texture holds at some coordinates. Units are from 1, so it is never 0, 0, 0, 1, and
/// every channel tells them apart.
pub fn texel(unit: f64, s: f64, t: f64) -> [f64; 4] {
    [s + unit, t - unit, s - t + unit, unit + 1.0]
}

fn exact(value: f64) -> Result<f64, NoAnswer> {
    if value.abs() < LARGEST && (value * GRID).fract() == 0.0 { Ok(value) } else { Err(NoAnswer) }
}

fn dot(a: impl Iterator<Item = f64>, b: impl Iterator<Item = f64>) -> Result<f64, NoAnswer> {
    a.zip(b).map(|(a, b)| exact(a * b)).sum::<Result<f64, NoAnswer>>().and_then(exact)
}

/// One component of something that gives 32-bit integers.
fn integer(name: &str, kind: Kind, operands: &[f64]) -> Result<f64, NoAnswer> {
    let whole: Vec<i64> = operands.iter().map(|&value| value as i64).collect();
    Ok(kind.wrap(match (name, &whole[..]) {
        ("floatBitsToInt" | "floatBitsToUint", _) if operands[0] != 0.0 => {
            (operands[0] as f32).to_bits().into()
        }
        ("-", [a]) => -a,
        ("~", [a]) => !a,
        ("+", [a, b]) => a + b,
        ("-", [a, b]) => a - b,
        ("*", [a, b]) => a.wrapping_mul(*b),
        ("/", [a, b]) if *b != 0 && (*a, *b) != (i32::MIN.into(), -1) => a / b,
        ("%", [a, b]) if *a >= 0 && *b > 0 => a % b,
        ("&", [a, b]) => a & b,
        ("|", [a, b]) => a | b,
        ("^", [a, b]) => a ^ b,
        ("<<", [a, b @ 0..32]) => a << b,
        (">>", [a, b @ 0..32]) => a >> b,
        ("abs", [a]) => a.abs(),
        ("sign", [a]) => a.signum(),
        ("min", [a, b]) => *a.min(b),
        ("max", [a, b]) => *a.max(b),
        ("clamp", [a, low, high]) if low <= high => *a.clamp(low, high),
        _ => return Err(NoAnswer),
    }))
}

/// The matrix holds small whole numbers, so that no way of working it out rounds.
fn determinant(matrix: &[f64]) -> Result<f64, NoAnswer> {
    if matrix.iter().any(|value| value.fract() != 0.0 || value.abs() > 20.0) {
        return Err(NoAnswer);
    }
    let size = matrix.len().isqrt();
    (0..size).try_fold(f64::from(size == 0), |sum, row| {
        let minor: Vec<f64> =
            (size..size * size).filter(|at| at % size != row).map(|at| matrix[at]).collect();
        Ok(sum + [1.0, -1.0][row % 2] * matrix[row] * determinant(&minor)?)
    })
}

/// An operator or function that works component by component.
fn component(name: &str, kind: Kind, operands: &[f64]) -> Result<f64, NoAnswer> {
    exact(match (name, operands) {
        ("-", [a]) => -a,
        ("!" | "not", [a]) => 1.0 - a,
        ("+", [a, b]) => a + b,
        ("-", [a, b]) => a - b,
        ("*" | "matrixCompMult", [a, b]) => a * b,
        ("/", [a, b]) if kind == Kind::Int => (a / b).trunc(),
        ("/", [a, b]) => a * exact(1.0 / b)?,
        ("<" | "lessThan", [a, b]) => f64::from(a < b),
        ("<=" | "lessThanEqual" | "step", [a, b]) => f64::from(a <= b),
        (">" | "greaterThan", [a, b]) => f64::from(a > b),
        (">=" | "greaterThanEqual", [a, b]) => f64::from(a >= b),
        ("equal", [a, b]) => f64::from(a == b),
        ("^^" | "notEqual", [a, b]) => f64::from(a != b),
        ("abs", [a]) => a.abs(),
        ("sign", [a]) => f64::from(*a > 0.0) - f64::from(*a < 0.0),
        ("sqrt", [a]) => a.sqrt(),
        ("floor", [a]) => a.floor(),
        ("ceil", [a]) => a.ceil(),
        ("trunc", [a]) => a.trunc(),
        ("roundEven", [a]) => a.round_ties_even(),
        ("isnan" | "isinf", _) => 0.0,
        ("intBitsToFloat" | "uintBitsToFloat", [a]) => f32::from_bits(*a as i64 as u32).into(),
        ("fract", [a]) => a - a.floor(),
        ("mod", [a, b]) => a - b * (a * exact(1.0 / b)?).floor(),
        ("min", [a, b]) => a.min(*b),
        ("max", [a, b]) => a.max(*b),
        ("clamp", [a, low, high]) if low <= high => a.clamp(*low, *high),
        ("mix", [a, b, t]) => exact(a * (1.0 - t))? + exact(b * t)?,
        _ => f64::NAN,
    })
}

/// An operator or a built-in function, on operands with these types and values.
pub fn apply(
    program: &Program,
    name: &str,
    ty: Type,
    operands: &[(Type, Vec<f64>)],
) -> Result<Vec<f64>, NoAnswer> {
    let (a, b) = (&operands[0].1, &operands[operands.len() - 1].1);
    // The columns of the left operand of a product, which are the rows of the right.
    let inner = match (operands[0].0.base, operands[operands.len() - 1].0.base) {
        (Base::Matrix(inner, _), _) | (_, Base::Matrix(_, inner)) => Some(inner),
        _ => None,
    };
    Ok(match (name, inner) {
        ("==", _) => vec![f64::from(a == b)],
        ("!=", _) => vec![f64::from(a != b)],
        ("any", _) => vec![f64::from(a.contains(&1.0))],
        ("all", _) => vec![f64::from(!a.contains(&0.0))],
        ("dot", _) => vec![dot(a.iter().copied(), b.iter().copied())?],
        ("determinant", _) => vec![exact(determinant(a)?)?],
        ("transpose", Some(columns)) => {
            (0..a.len()).map(|at| a[at % columns * (a.len() / columns) + at / columns]).collect()
        }
        ("outerProduct", _) => {
            b.iter().flat_map(|b| a.iter().map(move |a| exact(a * b))).collect::<Result<_, _>>()?
        }
        ("texture2D", _) => texel(a[0], b[0], b[1]).map(exact).into_iter().collect::<Result<_, _>>()?,
        ("cross", _) => {
            let parts = [(1, 2), (2, 0), (0, 1)]
                .map(|(i, j)| dot([a[i], -a[j]].into_iter(), [b[j], b[i]].into_iter()));
            parts.into_iter().collect::<Result<_, _>>()?
        }
        ("*", Some(size)) if a.len() > 1 && b.len() > 1 => {
            let rows = a.len() / size;
            let cells = b.chunks(size).flat_map(|column| (0..rows).map(move |row| (row, column)));
            cells
                .map(|(row, column)| dot(a[row..].iter().step_by(rows).copied(), column.iter().copied()))
                .collect::<Result<_, _>>()?
        }
        _ => {
            let at = |place: usize| {
                operands.iter().map(|(_, values)| values[place.min(values.len() - 1)]).collect::<Vec<_>>()
            };
            let each = if ty.kind().is_integer() && program.is_extended() { integer } else { component };
            (0..program.components(ty))
                .map(|place| each(name, ty.kind(), &at(place)))
                .collect::<Result<_, _>>()?
        }
    })
}

fn convert(value: f64, from: Kind, to: Kind) -> Result<f64, NoAnswer> {
    match to {
        Kind::Float if f64::from(value as f32) != value => Err(NoAnswer),
        Kind::Uint if from == Kind::Float && value < 0.0 => Err(NoAnswer),
        Kind::Int | Kind::Uint if from == Kind::Float && value.abs() >= f64::from(i32::MAX) => Err(NoAnswer),
        Kind::Float => Ok(value),
        Kind::Int | Kind::Uint => Ok(to.wrap(value as i64)),
        Kind::Bool => Ok(f64::from(value != 0.0)),
    }
}

pub fn construct(ty: Type, count: usize, operands: &[(Type, Vec<f64>)]) -> Result<Vec<f64>, NoAnswer> {
    let given = operands.iter().flat_map(|(from, values)| {
        values
            .iter()
            .map(|&value| if ty.is_basic() { convert(value, from.kind(), ty.kind()) } else { Ok(value) })
    });
    let given: Vec<f64> = given.collect::<Result<_, _>>()?;
    let cells = |rows: usize| (0..count).map(move |place| (place / rows, place % rows));
    Ok(match (ty.base, operands[0].0.base) {
        _ if !ty.is_basic() => given,
        (Base::Matrix(_, height), Base::Matrix(columns, rows)) => cells(height)
            .map(|(column, row)| {
                if column < columns && row < rows {
                    given[column * rows + row]
                } else {
                    f64::from(column == row)
                }
            })
            .collect(),
        (Base::Matrix(_, rows), _) if given.len() == 1 => {
            cells(rows).map(|(column, row)| if column == row { given[0] } else { 0.0 }).collect()
        }
        _ => given.into_iter().cycle().take(count).collect(),
    })
}
