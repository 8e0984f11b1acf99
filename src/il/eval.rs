//! Runs the opcodes' formulas on single values, for constant folding and the reference interpreter alike.

use super::{DataType, FormulaUser, Opcode, Shape, Test};
use crate::bits::Bits;
use std::array::from_fn;

struct OneLane([Bits; 3]);

impl FormulaUser for OneLane {
    type Output = Bits;

    fn scalar(self, formula: impl Fn([Bits; 3]) -> Bits) -> Bits {
        formula(self.0)
    }

    fn vector(self, _: impl Fn([[f32; 4]; 3]) -> [f32; 4]) -> Bits {
        unreachable!("the opcode does not work on single lanes")
    }
}

struct AllLanes {
    sources: [[Bits; 4]; 3],
    is_lanewise: bool,
}

impl FormulaUser for AllLanes {
    type Output = [Bits; 4];

    fn scalar(self, formula: impl Fn([Bits; 3]) -> Bits) -> [Bits; 4] {
        let lane = |lane: usize| formula(self.sources.map(|source| source[lane]));
        if self.is_lanewise { from_fn(lane) } else { [lane(0); 4] }
    }

    fn vector(self, formula: impl Fn([[f32; 4]; 3]) -> [f32; 4]) -> [Bits; 4] {
        formula(self.sources.map(|source| source.map(Bits::float))).map(Bits::from)
    }
}

/// One lane of a lanewise opcode, or the result of one that reads only x.
pub(crate) fn scalar(opcode: Opcode, sources: [Bits; 3]) -> Bits {
    opcode.with_formula(OneLane(sources)).expect("the opcode is arithmetic")
}

/// All four lanes of any arithmetic opcode.
pub(crate) fn vector(opcode: Opcode, sources: [[Bits; 4]; 3]) -> [Bits; 4] {
    let is_lanewise = matches!(opcode.shape(), Shape::Lanewise(_));
    opcode.with_formula(AllLanes { sources, is_lanewise }).expect("the opcode is arithmetic")
}

/// An opcode's result as a constant, which is the same on every platform. What is only copied keeps its bits.
pub(crate) fn portable(opcode: Opcode, result: Bits) -> Bits {
    if result.float().is_nan() && opcode.result_type() == DataType::Float { Bits::NAN } else { result }
}

/// The `_SAT` suffix.
pub(crate) fn saturate(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

/// Whether one lane of the condition code passes a test.
pub(crate) fn passes(test: Test, value: f32) -> bool {
    match test {
        Test::False => false,
        Test::Less => value < 0.0,
        Test::Equal => value == 0.0,
        Test::LessEqual => value <= 0.0,
        Test::Greater => value > 0.0,
        Test::NotEqual => value != 0.0,
        Test::GreaterEqual => value >= 0.0,
        Test::True => true,
    }
}
