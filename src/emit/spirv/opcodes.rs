//! What each opcode is in SPIR-V, with the corner cases that Vulkan leaves open put back.

use super::Writer;
use super::module::{Module, Value};
use crate::il::{Opcode, Sampling};
use spirv::{Capability, GlslStd450Op as Glsl, Op};

pub(super) enum Translation {
    Arithmetic(Arithmetic),
    Lookup(Sampling),
    /// The function takes the instruction's index, and writes all of it.
    Flow(fn(&mut Writer, usize)),
}

/// How to get an opcode's result from the lanes that it reads. The result has the lanes that are written if
/// the opcode works lane by lane, one number if it replicates, and otherwise all four lanes.
pub(super) enum Arithmetic {
    /// One core instruction.
    Core(Op),
    /// One function of the GLSL instruction set.
    Function(Glsl),
    /// A comparison, as 1 or 0.
    Comparison(Op),
    /// One core instruction, from integers to floats.
    ToFloats(Op),
    Steps(fn(&mut Module, &[Value]) -> Value),
    /// The result is joined from parts. The function also gets the numbers 0 and 1.
    Parts(fn(&mut Module, &[Value], [Value; 2]) -> Vec<Value>),
}

/// This match has no catch-all arm, so that a new opcode does not compile until it has a translation.
pub(super) fn translation(opcode: Opcode) -> Translation {
    use Arithmetic::*;
    use Opcode::*;
    let arithmetic = match opcode {
        Add => Core(Op::FAdd),
        Mul => Core(Op::FMul),
        Sub => Core(Op::FSub),
        Iadd => Core(Op::IAdd),
        Imul => Core(Op::IMul),
        Isub => Core(Op::ISub),
        And => Core(Op::BitwiseAnd),
        Not => Core(Op::Not),
        Or => Core(Op::BitwiseOr),
        Xor => Core(Op::BitwiseXor),

        I2f => ToFloats(Op::ConvertSToF),
        U2f => ToFloats(Op::ConvertUToF),

        Abs => Function(Glsl::FAbs),
        Arl | Flr => Function(Glsl::Floor),
        Cos => Function(Glsl::Cos),
        Ex2 => Function(Glsl::Exp2),
        Frc => Function(Glsl::Fract),
        Lg2 => Function(Glsl::Log2),
        Max => Function(Glsl::NMax),
        Min => Function(Glsl::NMin),
        Sin => Function(Glsl::Sin),
        Sqrt => Function(Glsl::Sqrt),
        Ssg => Function(Glsl::FSign),
        Trunc => Function(Glsl::Trunc),
        Round => Function(Glsl::RoundEven),
        Iabs => Function(Glsl::SAbs),
        Imax => Function(Glsl::SMax),
        Imin => Function(Glsl::SMin),
        Issg => Function(Glsl::SSign),
        Umax => Function(Glsl::UMax),
        Umin => Function(Glsl::UMin),

        Seq => Comparison(Op::FOrdEqual),
        Sge => Comparison(Op::FOrdGreaterThanEqual),
        Sgt => Comparison(Op::FOrdGreaterThan),
        Sle => Comparison(Op::FOrdLessThanEqual),
        Slt => Comparison(Op::FOrdLessThan),
        Sne => Comparison(Op::FUnordNotEqual),
        Ieq => Comparison(Op::IEqual),
        Ige => Comparison(Op::SGreaterThanEqual),
        Ilt => Comparison(Op::SLessThan),
        Ine => Comparison(Op::INotEqual),
        Uge => Comparison(Op::UGreaterThanEqual),
        Ult => Comparison(Op::ULessThan),

        Mov | Swz => Steps(|_, operands| operands[0]),
        Sfl => Steps(|module, operands| module.splat(0.0, operands[0].width)),
        Str => Steps(|module, operands| module.splat(1.0, operands[0].width)),
        Cmp => Steps(|module, operands| module.select_by_sign(operands[0], operands[1], operands[2])),
        Ddx => Steps(|module, operands| module.derivative(Op::DPdxFine, operands[0])),
        Ddy => Steps(|module, operands| module.derivative(Op::DPdyFine, operands[0])),
        Div => Steps(|module, operands| module.divide(operands[0], operands[1])),
        Dp2 | Dp3 | Dp4 => Steps(|module, operands| module.dot(operands[0], operands[1])),
        Dph => Steps(|module, operands| module.homogeneous_dot(operands[0], operands[1])),
        Lrp => Steps(|module, operands| module.interpolate(operands[0], operands[1], operands[2])),
        Mad => Steps(|module, operands| module.multiply_add(operands[0], operands[1], operands[2])),
        Pow => Steps(|module, operands| module.power(operands[0], operands[1])),
        Rcp => Steps(|module, operands| module.reciprocal(operands[0])),
        Rsq => Steps(|module, operands| module.reciprocal_root(operands[0])),

        Idiv => Steps(|module, operands| module.signed_division(operands[0], operands[1], false)),
        Imod => Steps(|module, operands| module.signed_division(operands[0], operands[1], true)),
        Udiv => Steps(|module, operands| module.unsigned_division(Op::UDiv, operands[0], operands[1])),
        Umod => Steps(|module, operands| module.unsigned_division(Op::UMod, operands[0], operands[1])),
        Shl => Steps(|module, operands| module.shift(Op::ShiftLeftLogical, operands[0], operands[1])),
        Ishr => Steps(|module, operands| module.shift(Op::ShiftRightArithmetic, operands[0], operands[1])),
        Ushr => Steps(|module, operands| module.shift(Op::ShiftRightLogical, operands[0], operands[1])),
        F2i => Steps(|module, operands| {
            module.saturating_conversion(Op::ConvertFToS, operands[0], i32::MIN as f32, i32::MAX as u32)
        }),
        F2u => Steps(|module, operands| {
            module.saturating_conversion(Op::ConvertFToU, operands[0], 0.0, u32::MAX)
        }),
        F2h => Steps(|module, operands| module.float_to_half(operands[0])),
        H2f => Steps(|module, operands| module.half_to_float(operands[0])),

        Dst => Parts(|module, operands, [_, one]| module.distance_parts(operands[0], operands[1], one)),
        Exp => Parts(|module, operands, [_, one]| module.exponential_parts(operands[0], one)),
        Log => Parts(|module, operands, [_, one]| module.logarithm_parts(operands[0], one)),
        Scs => Parts(|module, operands, [zero, _]| {
            vec![module.call(Glsl::Cos, operands), module.call(Glsl::Sin, operands), zero, zero]
        }),
        Xpd => Parts(|module, operands, [zero, _]| vec![module.call(Glsl::Cross, operands), zero]),

        Tex | Txb | Txb2 | Txd | Txf | Txl | Txp | Txq => {
            return Translation::Lookup(opcode.sampling().expect("it is a lookup"));
        }

        Scc => return Translation::Flow(|writer, index| writer.set_whole_condition(index)),
        Kil => return Translation::Flow(|writer, index| writer.discard(index)),
        If => return Translation::Flow(|writer, index| writer.begin_branch(index)),
        Else => return Translation::Flow(|writer, index| writer.begin_other_arm(index)),
        EndIf => return Translation::Flow(|writer, index| writer.end_branch(index)),
        Rep | Loop => return Translation::Flow(|writer, index| writer.begin_loop(index)),
        EndRep | EndLoop => return Translation::Flow(|writer, index| writer.end_loop(index)),
        Brk => return Translation::Flow(|writer, index| writer.break_loop(index)),
        Cont => return Translation::Flow(|writer, index| writer.continue_loop(index)),
        Cal => return Translation::Flow(|writer, index| writer.call_routine(index)),
        Ret => return Translation::Flow(|writer, index| writer.leave_routine(index)),
    };
    Translation::Arithmetic(arithmetic)
}

impl Arithmetic {
    pub fn apply(self, module: &mut Module, operands: &[Value]) -> Value {
        match self {
            Arithmetic::Core(op) => module.lanewise(op, operands),
            Arithmetic::Function(function) => module.call(function, operands),
            Arithmetic::Comparison(op) => {
                let holds = module.compare(op, operands[0], operands[1]);
                module.truths_as_floats(holds)
            }
            Arithmetic::ToFloats(op) => module.float_op(op, operands[0].width, &[operands[0].id]),
            Arithmetic::Steps(steps) => steps(module, operands),
            Arithmetic::Parts(parts) => {
                let numbers = [0.0, 1.0].map(|value| module.splat(value, 1));
                let parts = parts(module, operands, numbers);
                module.join(&parts)
            }
        }
    }
}

impl Module {
    fn select_by_sign(&mut self, test: Value, if_negative: Value, otherwise: Value) -> Value {
        let is_negative = self.compare_with(Op::FOrdLessThan, test, 0.0);
        self.select(is_negative, if_negative, otherwise)
    }

    pub fn derivative(&mut self, op: Op, value: Value) -> Value {
        self.require(Capability::DerivativeControl);
        self.lanewise(op, &[value])
    }

    fn dot(&mut self, a: Value, b: Value) -> Value {
        if !self.uncontracted {
            return self.float_op(Op::Dot, 1, &[a.id, b.id]);
        }
        // `OpDot` may add in any order, and another module may spell the same sum step by step.
        let products = self.lanewise(Op::FMul, &[a, b]);
        (1..a.width).fold(self.pick(products, &[0]), |sum, lane| {
            let product = self.pick(products, &[lane]);
            self.lanewise(Op::FAdd, &[sum, product])
        })
    }

    fn homogeneous_dot(&mut self, a: Value, b: Value) -> Value {
        let one = self.splat(1.0, 1);
        let point = self.join(&[a, one]);
        self.dot(point, b)
    }

    pub fn multiply_add(&mut self, a: Value, b: Value, c: Value) -> Value {
        let product = self.lanewise(Op::FMul, &[a, b]);
        self.lanewise(Op::FAdd, &[product, c])
    }

    fn interpolate(&mut self, weight: Value, at_one: Value, at_zero: Value) -> Value {
        let one = self.splat(1.0, weight.width);
        let rest = self.lanewise(Op::FSub, &[one, weight]);
        let second = self.lanewise(Op::FMul, &[rest, at_zero]);
        self.multiply_add(weight, at_one, second)
    }

    fn reciprocal(&mut self, value: Value) -> Value {
        let one = self.splat(1.0, value.width);
        self.lanewise(Op::FDiv, &[one, value])
    }

    fn reciprocal_root(&mut self, value: Value) -> Value {
        let magnitude = self.call(Glsl::FAbs, &[value]);
        self.call(Glsl::InverseSqrt, &[magnitude])
    }

    /// `a` has the first source's y and z, and `b` the second's y and w.
    fn distance_parts(&mut self, a: Value, b: Value, one: Value) -> Vec<Value> {
        let factors = [a, b].map(|pair| self.pick(pair, &[0]));
        vec![one, self.lanewise(Op::FMul, &factors), self.pick(a, &[1]), self.pick(b, &[1])]
    }

    fn exponential_parts(&mut self, a: Value, one: Value) -> Vec<Value> {
        let whole = self.call(Glsl::Floor, &[a]);
        vec![self.call(Glsl::Exp2, &[whole]), self.call(Glsl::Fract, &[a]), self.call(Glsl::Exp2, &[a]), one]
    }

    fn logarithm_parts(&mut self, a: Value, one: Value) -> Vec<Value> {
        let magnitude = self.call(Glsl::FAbs, &[a]);
        let logarithm = self.call(Glsl::Log2, &[magnitude]);
        let exponent = self.call(Glsl::Floor, &[logarithm]);
        let scale = self.call(Glsl::Exp2, &[exponent]);
        vec![exponent, self.lanewise(Op::FDiv, &[magnitude, scale]), logarithm, one]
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
