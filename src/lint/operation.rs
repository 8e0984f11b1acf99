//! What operators, constructors and built-in functions make of cells.

use super::Walker;
use super::cell::Cell;
use super::expression::Operand;
use super::number::{Interval, Number};
use crate::builtins::Operation::{self, *};
use crate::check::tree::Type;
use crate::{BasicType, ScalarKind};

impl Operand {
    /// A scalar stands for each component of a vector.
    pub fn lane(&self, lane: usize) -> Cell {
        self.cells[lane % self.cells.len()]
    }

    fn is_matrix(&self) -> bool {
        self.ty.basic().is_some_and(BasicType::is_matrix)
    }
}

impl Walker<'_, '_> {
    #[inline(never)]
    pub(super) fn apply(&mut self, operation: Operation, ty: Type, operands: &[Operand]) -> Vec<Cell> {
        let ty = ty.basic().expect("operations give basic types");
        if operation == Construct {
            return self.construct(ty, operands);
        }
        let whole = mixes_lanes(operation, ty, operands)
            .then(|| self.compute(operands.iter().flat_map(|it| &it.cells)));
        let lane = |lane| {
            let inputs: Vec<_> = operands.iter().map(|operand| operand.lane(lane)).collect();
            let numbers: Vec<_> = inputs.iter().map(|cell| cell.number).collect();
            let number = self.number(operation, ty.kind(), if whole.is_some() { &[] } else { &numbers });
            Cell { number, ..whole.unwrap_or_else(|| self.compute(&inputs)) }
        };
        (0..ty.components()).map(lane).collect()
    }

    fn construct(&mut self, ty: BasicType, operands: &[Operand]) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(ty.components());
        for operand in operands {
            let from = operand.ty.basic().expect("constructors take basic types").kind();
            let keeps_value = from == ty.kind() || ty.kind() == ScalarKind::Float;
            for &cell in &operand.cells {
                let number = if keeps_value { cell.number } else { self.memory.fresh(Interval::ANY) };
                cells.push(Cell { number, ..cell });
            }
        }
        let cell = |index: usize| {
            let (column, row) = (index / ty.rows(), index % ty.rows());
            match operands[0].ty.basic().filter(|_| operands.len() == 1) {
                Some(from) if from.is_matrix() && ty.is_matrix() => {
                    let is_given = column < from.columns() && row < from.rows();
                    if is_given {
                        cells[column * from.rows() + row]
                    } else {
                        Cell::constant(f32::from(column == row))
                    }
                }
                _ if cells.len() == 1 && ty.is_matrix() && column != row => Cell::constant(0.0),
                _ => cells[index % cells.len()],
            }
        };
        (0..ty.components()).map(cell).collect()
    }

    /// One component of a result, from the same component of each operand, or from none if it depends on others.
    fn number(&mut self, operation: Operation, kind: ScalarKind, operands: &[Number]) -> Number {
        let range = match (kind, operation, operands) {
            (ScalarKind::Bool, ..) => {
                let truth = truth(operation, operands);
                if let (None, &[a, b]) = (truth, operands) {
                    let Interval { low, high } = a.minus(b);
                    self.has_tested_end |= low == 0.0 || high == 0.0;
                }
                truth.map_or(Interval::UNIT, |it| Interval::point(it.into()))
            }
            (ScalarKind::Float, Add, [a, b]) if a.range.only().is_some() => return b.shifted(a.range),
            (ScalarKind::Float, Add, [a, b]) => return a.shifted(b.range),
            (ScalarKind::Float, Subtract, [a, b]) if a.range.only().is_none() => {
                return a.shifted(b.range.negated());
            }
            (ScalarKind::Float, ..) => range(operation, operands),
            // Integers wrap.
            _ => Interval::ANY,
        };
        self.memory.fresh(range)
    }
}

/// Whether a component of the result depends on other components of the operands than its own.
fn mixes_lanes(operation: Operation, ty: BasicType, operands: &[Operand]) -> bool {
    match operation {
        Multiply => operands.iter().any(Operand::is_matrix) && operands.iter().all(|it| it.cells.len() > 1),
        Length | Distance | Dot | Cross | Normalize | FaceForward | Reflect | Refract => true,
        OuterProduct | Transpose | Inverse | UnpackSnorm | UnpackUnorm | UnpackHalf => true,
        _ => operands.iter().any(|operand| operand.cells.len() > ty.components()),
    }
}

fn range(operation: Operation, operands: &[Number]) -> Interval {
    match (operation, operands) {
        (Negate, [a]) => a.range.negated(),
        (Subtract, &[a, b]) => a.minus(b),
        (Multiply, [a, b]) if a == b && a.is_one_value() => a.range.absolute().times(a.range.absolute()),
        (Multiply, [a, b]) => a.range.times(b.range),
        (Divide, [a, b]) => match (a.range.only(), b.range.only()) {
            (Some(a), Some(b)) => Interval::point(a / b),
            _ => a.range.times(b.range.reciprocal()),
        },
        (Abs, [a]) => a.range.absolute(),
        (Min, [a, b]) => a.range.min(b.range),
        (Max, [a, b]) => a.range.max(b.range),
        (Clamp, [a, low, high]) => a.range.max(low.range).min(high.range),
        (Sin | Cos, _) => Interval { low: -1.0, high: 1.0 },
        (Fract | Step | SmoothStep, _) => Interval::UNIT,
        (Length | Distance | Sqrt | InverseSqrt | Exp | Exp2 | Pow | Fwidth, _) => Interval::NOT_NEGATIVE,
        _ => Interval::ANY,
    }
}

fn truth(operation: Operation, operands: &[Number]) -> Option<bool> {
    let (a, b) = match *operands {
        [a] if operation == Not => return Some(a.range.only()? == 0.0),
        [a, b] => (a, b),
        _ => return None,
    };
    let Interval { low, high } = a.minus(b);
    let decide = |holds: bool, fails: bool| (holds || fails).then_some(holds);
    let is_equal = decide(low == 0.0 && high == 0.0, low > 0.0 || high < 0.0);
    match operation {
        Less => decide(high < 0.0, low >= 0.0),
        LessEqual => decide(high <= 0.0, low > 0.0),
        Greater => decide(low > 0.0, high <= 0.0),
        GreaterEqual => decide(low >= 0.0, high < 0.0),
        Equal => is_equal,
        NotEqual | Xor => is_equal.map(|is_equal| !is_equal),
        _ => None,
    }
}
