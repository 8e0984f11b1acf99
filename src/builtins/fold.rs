//! Operations on constants, with the results that the IL would give.

use super::{Machine, Operation, Value, apply};
use crate::BasicType;
use crate::bits::Bits;
use crate::il::{Opcode, eval};

struct Constants;

fn whole(opcode: Opcode, a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
    eval::vector(opcode, [a, b, b].map(|source| source.map(Bits::from)))
        .map(|it| eval::portable(opcode, it).float())
}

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
            let sources =
                [0, 1, 2].map(|index| operands.get(index).map_or(0.0, |operand| operand[lane]).into());
            *result = eval::portable(opcode, eval::scalar(opcode, sources)).float();
        }
        result
    }

    fn dot(&mut self, width: usize, a: [f32; 4], b: [f32; 4]) -> f32 {
        whole([Opcode::Dp2, Opcode::Dp3, Opcode::Dp4][width - 2], a, b)[0]
    }

    fn cross(&mut self, a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
        whole(Opcode::Xpd, a, b)
    }
}

/// Evaluates a well-typed operation into `out`, which has room for exactly a `ty`.
pub(crate) fn fold(operation: Operation, ty: BasicType, operands: &[Value<f32>], out: &mut [f32]) {
    apply(&mut Constants, operation, ty, operands, out);
}
