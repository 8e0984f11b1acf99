//! Two floats in the halves of a `uint`, the first in the low half (GLSL ES 3.00, section 8.4).

use super::machine::{Lanes, Machine, Vector};
use super::operation::Operation;
use crate::il::Opcode;

/// The 16-bit integers that stand for 1.
const SIGNED_ONE: f32 = i16::MAX as f32;
const UNSIGNED_ONE: f32 = u16::MAX as f32;

/// The integer nearest to `one` times the value, once that is within `least..=1`.
fn fixed_point<M: Machine>(m: &mut Lanes<M>, value: Vector<M>, least: f32, one: f32) -> Vector<M> {
    let value = m.with(Opcode::Max, value, least);
    let value = m.with(Opcode::Min, value, 1.0);
    let scaled = m.with(Opcode::Mul, value, one);
    let rounded = m.op(Opcode::Round, &[scaled]);
    m.op(Opcode::F2i, &[rounded])
}

pub(super) fn pack<M: Machine>(machine: &mut M, operation: Operation, pair: Vector<M>) -> M::Scalar {
    let m = &mut Lanes { machine, width: 2 };
    let halves = match operation {
        Operation::PackSnorm => {
            let signed = fixed_point(m, pair, -1.0, SIGNED_ONE);
            m.with_integer(Opcode::And, signed, u16::MAX.into())
        }
        Operation::PackUnorm => fixed_point(m, pair, 0.0, UNSIGNED_ONE),
        _ => m.op(Opcode::F2h, &[pair]),
    };
    m.once(|m| {
        let high = m.with_integer(Opcode::Shl, [halves[1]; 4], 16);
        m.op(Opcode::Or, &[halves, high])
    })[0]
}

pub(super) fn unpack<M: Machine>(machine: &mut M, operation: Operation, packed: M::Scalar) -> Vector<M> {
    let m = &mut Lanes { machine, width: 2 };
    if operation == Operation::UnpackHalf {
        let shifts = m.integers([0, 16, 0, 0]);
        let halves = m.op(Opcode::Ushr, &[[packed; 4], shifts]);
        return m.op(Opcode::H2f, &[halves]);
    }
    // Each half goes to the top, so that the shift back extends it.
    let shifts = m.integers([16, 0, 0, 0]);
    let raised = m.op(Opcode::Shl, &[[packed; 4], shifts]);
    let is_signed = operation == Operation::UnpackSnorm;
    let (shift, one) = if is_signed { (Opcode::Ishr, SIGNED_ONE) } else { (Opcode::Ushr, UNSIGNED_ONE) };
    let halves = m.with_integer(shift, raised, 16);
    let whole = m.op(Opcode::I2f, &[halves]);
    let value = m.with(Opcode::Div, whole, one);
    if is_signed { m.with(Opcode::Max, value, -1.0) } else { value }
}
