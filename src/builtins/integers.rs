//! Operations on the 32 bits of integers.

use super::machine::{Lanes, Machine, Value, Vector};
use super::operation::Operation::{self, *};
use crate::bits::Encoding;
use crate::il::Opcode;
use crate::language::Dialect;
use crate::{BasicType, ScalarKind};

/// Whether no float opcode can do it, so that an `int` which is held in a float has to be converted and back.
#[inline]
pub(super) fn needs_bits(operation: Operation) -> bool {
    matches!(operation, Remainder | BitAnd | BitOr | BitXor | Complement | ShiftLeft | ShiftRight | BitCast)
}

/// An operation on integers or vectors of them, or a bit cast to or from those.
#[inline(never)]
pub(super) fn apply<M: Machine>(
    m: &mut Lanes<M>,
    dialect: Dialect,
    operation: Operation,
    ty: BasicType,
    operands: &[Value<M::Scalar>],
) -> Vector<M> {
    let is_float_int =
        |ty: BasicType| ty.kind().is_integer() && dialect.encoding(ty.kind()) == Encoding::Float;
    let mut vectors = [operands[0].column(0); 3];
    for (vector, operand) in vectors.iter_mut().zip(operands) {
        *vector = operand.column(0);
        if is_float_int(operand.ty) {
            *vector = m.op(Opcode::F2i, &[*vector]);
        }
    }
    let result = on_bits(m, operation, operands[0].ty.kind() != ScalarKind::Uint, vectors);
    if is_float_int(ty) { m.op(Opcode::I2f, &[result]) } else { result }
}

fn on_bits<M: Machine>(
    m: &mut Lanes<M>,
    operation: Operation,
    is_signed: bool,
    [a, b, c]: [Vector<M>; 3],
) -> Vector<M> {
    use Opcode as Il;
    let by_sign = |signed, unsigned| if is_signed { signed } else { unsigned };
    match operation {
        BitCast => a,
        Negate => {
            let zero = m.integers([0; 4]);
            m.op(Il::Isub, &[zero, a])
        }
        Add => m.op(Il::Iadd, &[a, b]),
        Subtract => m.op(Il::Isub, &[a, b]),
        Multiply => m.op(Il::Imul, &[a, b]),
        Divide => m.op(by_sign(Il::Idiv, Il::Udiv), &[a, b]),
        Remainder => m.op(by_sign(Il::Imod, Il::Umod), &[a, b]),
        BitAnd => m.op(Il::And, &[a, b]),
        BitOr => m.op(Il::Or, &[a, b]),
        BitXor => m.op(Il::Xor, &[a, b]),
        Complement => m.op(Il::Not, &[a]),
        ShiftLeft => m.op(Il::Shl, &[a, b]),
        ShiftRight => m.op(by_sign(Il::Ishr, Il::Ushr), &[a, b]),
        Less => m.op(by_sign(Il::Ilt, Il::Ult), &[a, b]),
        Greater => m.op(by_sign(Il::Ilt, Il::Ult), &[b, a]),
        GreaterEqual => m.op(by_sign(Il::Ige, Il::Uge), &[a, b]),
        LessEqual => m.op(by_sign(Il::Ige, Il::Uge), &[b, a]),
        Equal => m.op(Il::Ieq, &[a, b]),
        NotEqual => m.op(Il::Ine, &[a, b]),
        Abs => m.op(Il::Iabs, &[a]),
        Sign => m.op(Il::Issg, &[a]),
        Min => m.op(by_sign(Il::Imin, Il::Umin), &[a, b]),
        Max => m.op(by_sign(Il::Imax, Il::Umax), &[a, b]),
        Clamp => {
            let raised = on_bits(m, Max, is_signed, [a, b, b]);
            on_bits(m, Min, is_signed, [raised, c, c])
        }
        _ => unreachable!("{operation:?} takes no integers"),
    }
}
