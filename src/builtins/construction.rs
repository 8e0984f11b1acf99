//! Constructors of basic types, and the conversions that they make (section 5.4).

use super::machine::{Lanes, Machine, Value, Vector};
use crate::bits::Encoding;
use crate::il::Opcode;
use crate::language::Dialect;
use crate::{BasicType, ScalarKind};

/// Converts lanes that hold `from` to hold `to`. A float outside an integer type's range gives the nearest integer.
fn convert<M: Machine>(
    m: &mut Lanes<M>,
    dialect: Dialect,
    lanes: Vector<M>,
    from: ScalarKind,
    to: ScalarKind,
) -> Vector<M> {
    use Encoding::*;
    let opcode = match (dialect.encoding(from), dialect.encoding(to)) {
        _ if from == to => return lanes,
        (Float, _) if to == ScalarKind::Bool => return m.with(Opcode::Sne, lanes, 0.0),
        (_, _) if to == ScalarKind::Bool => return m.with_integer(Opcode::Ine, lanes, 0),
        (Float, Float) if from == ScalarKind::Float => Opcode::Trunc,
        (Float, Float) | (Signed | Unsigned, Signed | Unsigned) => return lanes,
        (Float, Unsigned) if from == ScalarKind::Float => Opcode::F2u,
        // Between `int` and `uint` the bits are kept, however the `int` is held.
        (Float, _) => Opcode::F2i,
        (Unsigned, Float) if to == ScalarKind::Float => Opcode::U2f,
        (_, Float) => Opcode::I2f,
    };
    m.op(opcode, &[lanes])
}

pub(super) fn construct<M: Machine>(
    machine: &mut M,
    dialect: Dialect,
    ty: BasicType,
    operands: &[Value<M::Scalar>],
    out: &mut [M::Scalar],
) {
    if let [only] = operands
        && ty.is_matrix()
        && (only.ty.is_matrix() || only.scalars.len() == 1)
    {
        // A scalar fills the diagonal. A matrix fills the corner that it covers, and the identity the rest.
        let from = only.ty;
        let diagonal = if from.is_matrix() {
            machine.constant(1.0)
        } else {
            convert(&mut Lanes { machine, width: 1 }, dialect, only.column(0), from.kind(), ty.kind())[0]
        };
        for (index, lane) in out.iter_mut().enumerate() {
            *lane = match (index / ty.rows(), index % ty.rows()) {
                (column, row) if from.is_matrix() && column < from.columns() && row < from.rows() => {
                    only.scalars[column * from.rows() + row]
                }
                (column, row) if column == row => diagonal,
                _ => machine.constant(0.0),
            };
        }
        return;
    }
    let mut filled = 0;
    for operand in operands {
        for column in 0..operand.ty.columns() {
            let width = operand.ty.rows().min(out.len() - filled);
            if width > 0 {
                let m = &mut Lanes { machine, width };
                let lanes = convert(m, dialect, operand.column(column), operand.ty.kind(), ty.kind());
                out[filled..filled + width].copy_from_slice(&lanes[..width]);
                filled += width;
            }
        }
    }
    // Only a lone scalar leaves components unfilled, and it stands for them all.
    let first = out[0];
    out[filled..].fill(first);
}
