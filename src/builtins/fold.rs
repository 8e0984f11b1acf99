//! Operations on constants, with the results that the IL would give.

use super::{Machine, Operation, Value, apply};
use crate::BasicType;
use crate::il::{Opcode, eval};

struct Constants;

impl Machine for Constants {
    type Lane = f32;

    fn constant(&mut self, value: f32) -> f32 {
        value
    }

    fn negate(&mut self, lane: f32) -> f32 {
        -lane
    }

    fn absolute(&mut self, lane: f32) -> f32 {
        lane.abs()
    }

    fn lanewise(&mut self, opcode: Opcode, width: usize, operands: &[[f32; 4]]) -> [f32; 4] {
        let mut result = [0.0; 4];
        for (lane, result) in result[..width].iter_mut().enumerate() {
            let [a, b, c] = [0, 1, 2].map(|place| operands.get(place).map_or(0.0, |operand| operand[lane]));
            *result = eval::scalar(opcode, a, b, c);
        }
        result
    }

    fn dot(&mut self, width: usize, a: [f32; 4], b: [f32; 4]) -> f32 {
        eval::vector([Opcode::Dp2, Opcode::Dp3, Opcode::Dp4][width - 2], [a, b, b])[0]
    }

    fn cross(&mut self, a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
        eval::vector(Opcode::Xpd, [a, b, b])
    }
}

/// Evaluates a well-typed operation into `out`, which has room for exactly a `ty`.
pub(crate) fn fold(operation: Operation, ty: BasicType, operands: &[Value<f32>], out: &mut [f32]) {
    apply(&mut Constants, operation, ty, operands, out);
}
