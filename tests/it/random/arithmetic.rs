//! The evaluator's operators, constructors and built-in functions, which refuse to round.

use super::tree::{Base, Kind, Type};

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
    name: &str,
    ty: Type,
    count: usize,
    operands: &[(Type, Vec<f64>)],
) -> Result<Vec<f64>, NoAnswer> {
    let (a, b) = (&operands[0].1, &operands[operands.len() - 1].1);
    let matrix =
        operands.iter().find_map(|(ty, _)| if let Base::Matrix(size) = ty.base { Some(size) } else { None });
    Ok(match (name, matrix) {
        ("==", _) => vec![f64::from(a == b)],
        ("!=", _) => vec![f64::from(a != b)],
        ("any", _) => vec![f64::from(a.contains(&1.0))],
        ("all", _) => vec![f64::from(!a.contains(&0.0))],
        ("dot", _) => vec![dot(a.iter().copied(), b.iter().copied())?],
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
            (0..count).map(|place| component(name, ty.kind(), &at(place))).collect::<Result<_, _>>()?
        }
    })
}

pub fn construct(ty: Type, count: usize, operands: &[(Type, Vec<f64>)]) -> Vec<f64> {
    let given: Vec<f64> = operands.iter().flat_map(|(_, values)| values.clone()).collect();
    let cells = |size: usize| (0..count).map(move |place| (place / size, place % size));
    match (ty.base, operands[0].0.base) {
        (Base::Struct(_), _) => given,
        (Base::Matrix(size), Base::Matrix(from)) => {
            cells(size)
                .map(|(column, row)| {
                    if column.max(row) < from { given[column * from + row] } else { f64::from(column == row) }
                })
                .collect()
        }
        (Base::Matrix(size), _) if given.len() == 1 => {
            cells(size).map(|(column, row)| if column == row { given[0] } else { 0.0 }).collect()
        }
        _ => (given.into_iter().cycle().take(count))
            .map(|value| match ty.kind() {
                Kind::Float => value,
                Kind::Int => value.trunc(),
                Kind::Bool => f64::from(value != 0.0),
            })
            .collect(),
    }
}
