//! Operations on constants, with the results that the IL would give.

use super::comparison::compare;
use super::definitions::apply;
use super::machine::{Machine, Value};
use super::operation::Operation;
use crate::BasicType;
use crate::bits::{Bits, Encoding};
use crate::il::{Opcode, eval};
use crate::language::Dialect;

/// The machine whose scalars are constants.
struct Constants;

/// Evaluates an opcode that reads two whole vectors.
fn on_vectors(opcode: Opcode, a: [Bits; 4], b: [Bits; 4]) -> [Bits; 4] {
    eval::vector(opcode, [a, b, b]).map(|result| eval::portable(opcode, result))
}

impl Machine for Constants {
    type Scalar = Bits;

    fn constant(&mut self, value: f32) -> Bits {
        value.into()
    }

    fn bits(&mut self, bits: Bits) -> Bits {
        bits
    }

    fn negate(&mut self, scalar: Bits) -> Bits {
        // Folding gives only the one NaN, `Bits::NAN`, so a NaN keeps its sign.
        if scalar.float().is_nan() { scalar } else { scalar.negated() }
    }

    fn absolute(&mut self, scalar: Bits) -> Bits {
        scalar.absolute()
    }

    fn lanewise(&mut self, opcode: Opcode, width: usize, operands: &[[Bits; 4]]) -> [Bits; 4] {
        let mut result = [Bits::ZERO; 4];
        for (lane, result) in result[..width].iter_mut().enumerate() {
            let sources =
                [0, 1, 2].map(|index| operands.get(index).map_or(Bits::ZERO, |operand| operand[lane]));
            *result = eval::portable(opcode, eval::scalar(opcode, sources));
        }
        result
    }

    fn dot(&mut self, width: usize, a: [Bits; 4], b: [Bits; 4]) -> Bits {
        on_vectors(Opcode::dot_product(width), a, b)[0]
    }

    fn cross(&mut self, a: [Bits; 4], b: [Bits; 4]) -> [Bits; 4] {
        on_vectors(Opcode::Xpd, a, b)
    }
}

/// Evaluates a well-typed operation into `out`, which has room for exactly a `ty`.
pub(crate) fn fold(
    dialect: Dialect,
    operation: Operation,
    ty: BasicType,
    operands: &[Value<Bits>],
    out: &mut [Bits],
) {
    apply(&mut Constants, dialect, operation, ty, operands, out);
}

/// Whether two constants of one type are equal. `encodings` has an entry for each component.
pub(crate) fn are_equal(encodings: &[Encoding], a: &[Bits], b: &[Bits]) -> bool {
    compare(&mut Constants, Operation::Equal, encodings, a, b) == Bits::from(true)
}

#[test]
fn negating_changes_the_sign_of_everything_but_a_nan() {
    let operand = [Bits::NAN, Bits::ZERO, Bits::from(f32::INFINITY), Bits::from(-1.0)];
    let operands = [Value { ty: BasicType::Vec4, scalars: &operand }];
    let mut result = [Bits::ZERO; 4];
    fold(Dialect::default(), Operation::Negate, BasicType::Vec4, &operands, &mut result);
    assert_eq!(result, [Bits::NAN, Bits::from(-0.0), Bits::from(f32::NEG_INFINITY), Bits::from(1.0)]);
    // `ceil` ends in a negation.
    fold(Dialect::default(), Operation::Ceil, BasicType::Vec4, &operands, &mut result);
    assert_eq!(result[0], Bits::NAN);
}
