//! The arithmetic opcodes in SPIR-V, with the corner cases that Vulkan leaves open put back.

use super::module::{Module, Value};
use crate::il::Opcode;
use spirv::{Capability, GlslStd450Op as Glsl, Op};

impl Module {
    /// An opcode's result from the lanes that it reads: those written if it works lane by lane,
    /// one number if it replicates, and all four otherwise.
    pub fn arithmetic(&mut self, opcode: Opcode, operands: &[Value]) -> Value {
        use Opcode::*;
        let [a, b, c] = [0, 1, 2].map(|place| operands[place.min(operands.len() - 1)]);
        let width = a.width;
        match opcode {
            Mov | Swz => a,
            Abs => self.call(Glsl::FAbs, operands),
            Arl | Flr => self.call(Glsl::Floor, operands),
            Cos => self.call(Glsl::Cos, operands),
            Ex2 => self.call(Glsl::Exp2, operands),
            Frc => self.call(Glsl::Fract, operands),
            Lg2 => self.call(Glsl::Log2, operands),
            Max => self.call(Glsl::NMax, operands),
            Min => self.call(Glsl::NMin, operands),
            Sin => self.call(Glsl::Sin, operands),
            Sqrt => self.call(Glsl::Sqrt, operands),
            Ssg => self.call(Glsl::FSign, operands),
            Trunc => self.call(Glsl::Trunc, operands),
            Add => self.lanewise(Op::FAdd, operands),
            Mul => self.lanewise(Op::FMul, operands),
            Sub => self.lanewise(Op::FSub, operands),
            Seq => self.set(Op::FOrdEqual, a, b),
            Sge => self.set(Op::FOrdGreaterThanEqual, a, b),
            Sgt => self.set(Op::FOrdGreaterThan, a, b),
            Sle => self.set(Op::FOrdLessThanEqual, a, b),
            Slt => self.set(Op::FOrdLessThan, a, b),
            Sne => self.set(Op::FUnordNotEqual, a, b),
            Sfl | Str => self.splat(f32::from(opcode == Str), width),
            // `OpDot` may add in any order, and another module may spell the same sum step by step.
            Dp2 | Dp3 | Dp4 if self.uncontracted => {
                let products = self.lanewise(Op::FMul, &[a, b]);
                (1..width).fold(self.pick(products, &[0]), |sum, lane| {
                    let product = self.pick(products, &[lane]);
                    self.lanewise(Op::FAdd, &[sum, product])
                })
            }
            Dp2 | Dp3 | Dp4 => self.float_op(Op::Dot, 1, &[a.id, b.id]),
            Div => self.divide(a, b),
            Pow => self.power(a, b),
            Ddx | Ddy => {
                self.require(Capability::DerivativeControl);
                self.lanewise(if opcode == Ddx { Op::DPdxFine } else { Op::DPdyFine }, operands)
            }
            Cmp => {
                let negative = self.compare_with(Op::FOrdLessThan, a, 0.0);
                self.select(negative, b, c)
            }
            Mad => {
                let product = self.lanewise(Op::FMul, &[a, b]);
                self.lanewise(Op::FAdd, &[product, c])
            }
            Lrp => {
                let one = self.splat(1.0, width);
                let rest = self.lanewise(Op::FSub, &[one, a]);
                let second = self.lanewise(Op::FMul, &[rest, c]);
                self.arithmetic(Mad, &[a, b, second])
            }
            Rcp => {
                let one = self.splat(1.0, width);
                self.lanewise(Op::FDiv, &[one, a])
            }
            Rsq => {
                let magnitude = self.call(Glsl::FAbs, operands);
                self.call(Glsl::InverseSqrt, &[magnitude])
            }
            Dph => {
                let one = self.splat(1.0, 1);
                let point = self.join(&[a, one]);
                self.arithmetic(Dp4, &[point, b])
            }
            _ => self.four_results(opcode, a, b),
        }
    }

    /// The opcodes whose lanes each have their own meaning.
    fn four_results(&mut self, opcode: Opcode, a: Value, b: Value) -> Value {
        let [zero, one] = [0.0, 1.0].map(|value| self.splat(value, 1));
        let parts = match opcode {
            Opcode::Xpd => vec![self.call(Glsl::Cross, &[a, b]), zero],
            Opcode::Scs => vec![self.call(Glsl::Cos, &[a]), self.call(Glsl::Sin, &[a]), zero, zero],
            Opcode::Dst => {
                let factors = [a, b].map(|pair| self.pick(pair, &[0]));
                vec![one, self.lanewise(Op::FMul, &factors), self.pick(a, &[1]), self.pick(b, &[1])]
            }
            Opcode::Exp => {
                let whole = self.call(Glsl::Floor, &[a]);
                vec![
                    self.call(Glsl::Exp2, &[whole]),
                    self.call(Glsl::Fract, &[a]),
                    self.call(Glsl::Exp2, &[a]),
                    one,
                ]
            }
            Opcode::Log => {
                let magnitude = self.call(Glsl::FAbs, &[a]);
                let logarithm = self.call(Glsl::Log2, &[magnitude]);
                let exponent = self.call(Glsl::Floor, &[logarithm]);
                let scale = self.call(Glsl::Exp2, &[exponent]);
                vec![exponent, self.lanewise(Op::FDiv, &[magnitude, scale]), logarithm, one]
            }
            _ => unreachable!("{opcode:?} is not arithmetic"),
        };
        self.join(&parts)
    }

    fn set(&mut self, comparison: Op, a: Value, b: Value) -> Value {
        let holds = self.compare(comparison, a, b);
        self.truths_as_floats(holds)
    }

    /// `NaN` gives the lower bound.
    pub fn clamp(&mut self, value: Value, highest: f32) -> Value {
        let [low, high] = [0.0, highest].map(|bound| self.splat(bound, value.width));
        self.call(Glsl::NClamp, &[value, low, high])
    }

    /// Vulkan's division may be 2.5 ulp out, and integer division and `mod` need whole quotients exact.
    fn divide(&mut self, a: Value, b: Value) -> Value {
        let quotient = self.lanewise(Op::FDiv, &[a, b]);
        let whole = self.call(Glsl::RoundEven, &[quotient]);
        // At half precision, the product could round to `a` by chance.
        let relaxed = std::mem::take(&mut self.relaxed);
        let product = self.lanewise(Op::FMul, &[whole, b]);
        self.relaxed = relaxed;
        let is_whole = self.compare(Op::FOrdEqual, product, a);
        self.select(is_whole, whole, quotient)
    }

    /// Vulkan's `Pow` takes neither a negative base nor `0^0`.
    fn power(&mut self, base: Value, exponent: Value) -> Value {
        let [half, one] = [0.5, 1.0].map(|value| self.splat(value, 1));
        let magnitude = self.call(Glsl::FAbs, &[base]);
        let halved = self.lanewise(Op::FMul, &[exponent, half]);
        let [fraction, parity] = [exponent, halved].map(|value| self.call(Glsl::Fract, &[value]));
        let is_whole = self.compare_with(Op::FOrdEqual, fraction, 0.0);
        let base_used = self.select(is_whole, magnitude, base);
        let power = self.call(Glsl::Pow, &[base_used, exponent]);
        let is_odd = self.compare_with(Op::FOrdEqual, parity, 0.5);
        let is_negative = self.compare_with(Op::FOrdLessThan, base, 0.0);
        let flips = self.compare(Op::LogicalAnd, is_odd, is_negative);
        let negated = self.lanewise(Op::FNegate, &[power]);
        let power = self.select(flips, negated, power);
        let is_zeroth = self.compare_with(Op::FOrdEqual, exponent, 0.0);
        self.select(is_zeroth, one, power)
    }
}
