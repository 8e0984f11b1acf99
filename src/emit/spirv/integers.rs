//! Integer arithmetic, with the cases that Vulkan leaves undefined put back. Integers are held unsigned.

use super::module::{Module, Value};
use crate::ScalarKind::{Float, Uint};
use crate::bits::Bits;
use spirv::{GlslStd450Op as Glsl, Op};

const INFINITY: u32 = f32::INFINITY.to_bits();
/// The difference between the exponent biases of a float and a half, in a float's bits.
const HALF_BIAS: u32 = (127 - 15) << 23;
/// The bits of the least normal half, and of the half infinity.
const HALF_NORMAL: u32 = 0x0400;
const HALF_INFINITY: u32 = 0x7C00;
/// How many more bits a float's fraction has than a half's.
const HALF_SHIFT: u32 = 13;
/// How many of the least subnormal half make 1.
const HALF_STEPS: f32 = 16_777_216.0;

impl Module {
    fn like(&mut self, other: Value, number: u32) -> Value {
        self.constant(Uint, &[number; 4][..other.width])
    }

    fn with_number(&mut self, op: Op, a: Value, number: u32) -> Value {
        let number = self.like(a, number);
        self.lanewise(op, &[a, number])
    }

    fn compare_with_number(&mut self, op: Op, a: Value, number: u32) -> Value {
        let number = self.like(a, number);
        self.compare(op, a, number)
    }

    fn number_if(&mut self, truths: Value, number: u32, otherwise: Value) -> Value {
        let number = self.like(otherwise, number);
        self.select(truths, number, otherwise)
    }

    /// `UDiv` or `UMod`.
    pub fn unsigned_division(&mut self, op: Op, a: Value, b: Value) -> Value {
        let is_by_zero = self.compare_with_number(Op::IEqual, b, 0);
        let divisor = self.number_if(is_by_zero, 1, b);
        let result = self.lanewise(op, &[a, divisor]);
        self.number_if(is_by_zero, u32::MAX, result)
    }

    /// Vulkan defines no remainder of a negative number, so that comes from the quotient.
    pub fn signed_division(&mut self, a: Value, b: Value, wants_remainder: bool) -> Value {
        let is_by_zero = self.compare_with_number(Op::IEqual, b, 0);
        let is_least = self.compare_with_number(Op::IEqual, a, i32::MIN.cast_unsigned());
        let is_by_minus_one = self.compare_with_number(Op::IEqual, b, u32::MAX);
        let overflows = self.compare(Op::LogicalAnd, is_least, is_by_minus_one);
        let is_undefined = self.compare(Op::LogicalOr, is_by_zero, overflows);
        let divisor = self.number_if(is_undefined, 1, b);
        let mut result = self.lanewise(Op::SDiv, &[a, divisor]);
        if wants_remainder {
            let product = self.lanewise(Op::IMul, &[result, divisor]);
            result = self.lanewise(Op::ISub, &[a, product]);
        }
        self.number_if(is_by_zero, u32::MAX, result)
    }

    pub fn shift(&mut self, op: Op, a: Value, count: Value) -> Value {
        let count = self.with_number(Op::BitwiseAnd, count, 31);
        self.lanewise(op, &[a, count])
    }

    /// A float's bits without the sign, and whether it is a NaN. A driver may fold a comparison of floats away.
    fn magnitude_bits(&mut self, a: Value) -> (Value, Value) {
        let bits = self.cast(a, Uint);
        let magnitude = self.with_number(Op::BitwiseAnd, bits, !Bits::SIGN);
        (magnitude, self.compare_with_number(Op::UGreaterThan, magnitude, INFINITY))
    }

    /// `ConvertFToS` or `ConvertFToU`, for integers from `least` to `greatest`.
    pub fn saturating_conversion(&mut self, op: Op, a: Value, least: f32, greatest: u32) -> Value {
        // Neither greatest integer is a float, and each rounds up.
        let beyond = greatest as f32;
        let [low, high] = [least, beyond.next_down()].map(|bound| self.splat(bound, a.width));
        let within = self.call(Glsl::NClamp, &[a, low, high]);
        let converted = self.typed_op(op, Uint, a.width, &[within.id]);
        let is_beyond = self.compare_with(Op::FOrdGreaterThanEqual, a, beyond);
        let saturated = self.number_if(is_beyond, greatest, converted);
        let (_, is_nan) = self.magnitude_bits(a);
        self.number_if(is_nan, 0, saturated)
    }

    /// `PackHalf2x16` may round either way, and may flush.
    pub fn float_to_half(&mut self, a: Value) -> Value {
        let (magnitude, is_nan) = self.magnitude_bits(a);
        let kept = self.with_number(Op::ShiftRightLogical, magnitude, HALF_SHIFT);
        let parity = self.with_number(Op::BitwiseAnd, kept, 1);
        let rebiased = self.with_number(Op::ISub, magnitude, HALF_BIAS - ((1 << (HALF_SHIFT - 1)) - 1));
        let rounded = self.lanewise(Op::IAdd, &[rebiased, parity]);
        let (normal, infinity) =
            (self.with_number(Op::ShiftRightLogical, rounded, HALF_SHIFT), self.like(a, HALF_INFINITY));
        let normal = self.call(Glsl::UMin, &[normal, infinity]);

        let least_normal = HALF_BIAS + (HALF_NORMAL << HALF_SHIFT);
        let is_small = self.compare_with_number(Op::ULessThan, magnitude, least_normal);
        let zero = self.like(a, 0);
        let small = self.select(is_small, magnitude, zero);
        let (small, scale) = (self.cast(small, Float), self.splat(HALF_STEPS, a.width));
        let steps = self.lanewise(Op::FMul, &[small, scale]);
        let steps = self.call(Glsl::RoundEven, &[steps]);
        let subnormal = self.typed_op(Op::ConvertFToU, Uint, a.width, &[steps.id]);

        let (unsigned, bits) = (self.select(is_small, subnormal, normal), self.cast(a, Uint));
        let sign = self.with_number(Op::BitwiseAnd, bits, Bits::SIGN);
        let sign = self.with_number(Op::ShiftRightLogical, sign, 16);
        let half = self.lanewise(Op::BitwiseOr, &[sign, unsigned]);
        self.number_if(is_nan, 0x7E00, half)
    }

    /// `UnpackHalf2x16` may flush.
    pub fn half_to_float(&mut self, a: Value) -> Value {
        let magnitude = self.with_number(Op::BitwiseAnd, a, 0x7FFF);
        let widened = self.with_number(Op::ShiftLeftLogical, magnitude, HALF_SHIFT);
        let normal = self.with_number(Op::IAdd, widened, HALF_BIAS);
        let infinite = self.with_number(Op::BitwiseOr, widened, INFINITY);
        let steps = self.typed_op(Op::ConvertUToF, Float, a.width, &[magnitude.id]);
        let step = self.splat(1.0 / HALF_STEPS, a.width);
        let subnormal = self.lanewise(Op::FMul, &[steps, step]);
        let subnormal = self.cast(subnormal, Uint);

        let [is_small, is_finite] = [HALF_NORMAL, HALF_INFINITY]
            .map(|bound| self.compare_with_number(Op::ULessThan, magnitude, bound));
        let large = self.select(is_finite, normal, infinite);
        let unsigned = self.select(is_small, subnormal, large);
        let sign = self.with_number(Op::ShiftLeftLogical, a, 16);
        let sign = self.with_number(Op::BitwiseAnd, sign, Bits::SIGN);
        let bits = self.lanewise(Op::BitwiseOr, &[sign, unsigned]);
        self.cast(bits, Float)
    }
}
