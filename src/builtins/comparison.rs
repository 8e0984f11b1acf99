//! `==` and `!=`, which compare values of any type as wholes.

use super::machine::{Lanes, Machine, Value};
use super::operation::Operation;
use crate::BasicType;
use crate::bits::Encoding;
use crate::il::Opcode;

/// Bits do not tell whether floats are equal: the two zeros are, and a NaN is equal to nothing.
fn opcode(operation: Operation, encoding: Encoding) -> Opcode {
    match (operation == Operation::Equal, encoding == Encoding::Float) {
        (true, true) => Opcode::Seq,
        (false, true) => Opcode::Sne,
        (true, false) => Opcode::Ieq,
        (false, false) => Opcode::Ine,
    }
}

/// Applies `Equal` or `NotEqual` to two flattened values of one type. `encodings` has an entry for each component.
pub(crate) fn compare<M: Machine>(
    machine: &mut M,
    operation: Operation,
    encodings: &[Encoding],
    a: &[M::Scalar],
    b: &[M::Scalar],
) -> M::Scalar {
    if let ([a], [b]) = (a, b) {
        return machine.lanewise(opcode(operation, encodings[0]), 1, &[[*a; 4], [*b; 4]])[0];
    }
    let mut differences = [machine.constant(0.0); 4];
    let mut first = 0;
    for run in encodings[..a.len()].chunk_by(|one, next| one == next).flat_map(|run| run.chunks(4)) {
        let mut m = Lanes { machine, width: run.len() };
        let pair =
            [a, b].map(|all| Value { ty: BasicType::Vec4, scalars: &all[first..][..run.len()] }.column(0));
        let differs = m.op(opcode(Operation::NotEqual, run[0]), &pair);
        let count = m.dot(differs, differs);
        differences = m.once(|m| m.add(differences, count));
        first += run.len();
    }
    Lanes { machine, width: 1 }.with(opcode(operation, Encoding::Float), differences, 0.0)[0]
}
