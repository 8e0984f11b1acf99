//! Each opcode that a plain ARB profile lacks, or defines more weakly, in terms of those that it has.
//!
//! Every expansion writes its destination last, since a source may be the same register.

use super::builder::Builder;
use super::hints::Hints;
use super::operand::{Sink, lane, lanes_read, magnitude, negated};
use crate::il::{Instruction, Mask, Opcode, Opcode::*, Selector, Source};
use std::f32::consts::TAU;

/// Larger than any value that a vertex program's selects carry, and finite when doubled.
const HUGE: f32 = (1u128 << 126) as f32;
/// `sin(TAU * u) / u` on -0.25..=0.25 in powers of `u * u`, highest first.
const SINE: [f32; 5] = [39.759_827, -76.581_17, 81.602_48, -41.341_68, TAU];
const XYZ: Mask = Mask::first(3);

impl Builder {
    /// Translates one of the shader's instructions, whose operands are already ARB's.
    pub fn translate(&mut self, to: Sink, instruction: &Instruction, hints: Hints) {
        let [a, b, _] = instruction.sources;
        match instruction.opcode {
            _ if to.saturate && self.is_vertex() => {
                let raw = self.scratch(to.mask);
                self.translate(raw, instruction, hints);
                let [zero, one] = [0.0, 1.0].map(|bound| self.pool.number(bound));
                self.put(raw, Max, &[raw.read(), zero]);
                self.put(Sink { saturate: false, ..to }, Min, &[raw.read(), one]);
            }
            // ARB_fragment_program, section 3.11.6.2: TXP is undefined unless w is positive.
            Txp if !hints.non_negative => {
                let mask = lanes_read(instruction, 0) & XYZ;
                let scale = self.compute(mask, Rcp, &[lane(a, 3)]);
                self.put(scale, Mul, &[scale.read(), a]);
                self.lookup(to, Tex, scale.read(), instruction);
            }
            Tex | Txb | Txp => self.lookup(to, instruction.opcode, a, instruction),
            Arl => self.put(to, Flr, &[a]),
            Trunc if hints.non_negative => self.put(to, Flr, &[a]),
            Pow if !hints.non_negative => self.signed_power(to, lane(a, 0), lane(b, 0)),
            Div => self.divide(to, a, b, hints),
            Mad | Lrp | Dp2 | Dp3 | Dp4 | Dph if hints.invariant => self.unfused(to, instruction),
            Scs | Xpd => self.with_zero_lanes(to, instruction.opcode, a, b),
            opcode => self.put(to, opcode, instruction.sources()),
        }
    }

    /// Whether the IL fuses these steps depends on their other uses, and a driver may round a fused one less.
    fn unfused(&mut self, to: Sink, instruction: &Instruction) {
        let [a, b, mut c] = instruction.sources;
        let terms = lanes_read(instruction, 0);
        let products = self.compute(terms, Mul, &[a, b]);
        if instruction.opcode == Lrp {
            let one = self.pool.number(1.0);
            let rest = self.compute(terms, Sub, &[one, a]);
            self.put(rest, Mul, &[rest.read(), c]);
            c = rest.read();
        }
        if matches!(instruction.opcode, Mad | Lrp) {
            return self.put(to, Add, &[products.read(), c]);
        }
        let mut addends: Vec<Source> = terms.iter().skip(1).map(|term| lane(products.read(), term)).collect();
        addends.extend((instruction.opcode == Dph).then(|| lane(b, 3)));
        for (index, &addend) in addends.iter().enumerate() {
            let sum = if index + 1 == addends.len() { to } else { products.only(Mask::X) };
            self.put(sum, Add, &[lane(products.read(), 0), addend]);
        }
    }

    fn lookup(&mut self, to: Sink, opcode: Opcode, coordinate: Source, original: &Instruction) {
        let Instruction { sampler, target, .. } = *original;
        self.push(Instruction { sampler, target, ..to.instruction(opcode, &[coordinate]) });
    }

    /// Appends an operation, expanded if the profile lacks it.
    pub fn put(&mut self, to: Sink, opcode: Opcode, sources: &[Source]) {
        self.scoped(|builder| builder.expand(to, opcode, sources));
    }

    /// Computes some lanes into a new scratch register.
    pub fn compute(&mut self, mask: Mask, opcode: Opcode, sources: &[Source]) -> Sink {
        let to = self.scratch(mask);
        self.put(to, opcode, sources);
        to
    }

    fn expand(&mut self, to: Sink, opcode: Opcode, sources: &[Source]) {
        let [a, b, c] = [0, 1, 2].map(|index| sources[index.min(sources.len() - 1)]);
        let mask = to.mask;
        match opcode {
            Mov if a.absolute && a.negate == 0 => self.put(to, Abs, &[a]),
            Abs | Rsq if a.absolute => self.put(to, opcode, &[Source { absolute: false, ..a }]),
            Sfl | Str => {
                let truth = self.pool.number(f32::from(opcode == Str));
                self.put(to, Mov, &[truth]);
            }
            Sgt => self.put(to, Slt, &[b, a]),
            Sle => self.put(to, Sge, &[b, a]),
            Seq | Sne => {
                let [at_least, at_most] = [[a, b], [b, a]].map(|pair| self.compute(mask, Sge, &pair).read());
                if opcode == Seq {
                    return self.put(to, Mul, &[at_least, at_most]);
                }
                let one = self.pool.number(1.0);
                self.put(to, Mad, &[negated(at_least), at_most, one]);
            }
            Ssg => {
                let zero = self.pool.number(0.0);
                let signs = [[zero, a], [a, zero]].map(|pair| self.compute(mask, Slt, &pair).read());
                self.put(to, Sub, &signs);
            }
            Trunc => {
                let whole = self.compute(mask, Flr, &[magnitude(a)]).read();
                self.put(to, Cmp, &[a, negated(whole), whole]);
            }
            Dp2 => {
                let products = self.compute(Mask::first(2), Mul, &[a, b]).read();
                self.put(to, Add, &[lane(products, 0), lane(products, 1)]);
            }
            // `a * RSQ(a)` would be NaN at 0.
            Sqrt => {
                let inverse = self.scratch(mask);
                self.each_lane(inverse, Rsq, a);
                self.each_lane(to, Rcp, inverse.read());
            }
            // ARBvp's own EXP and LOG give about ten bits, and ARBfp has neither.
            Exp | Log => self.exponent_parts(to, opcode, lane(a, 0)),
            Cmp if self.is_vertex() => self.select(to, a, b, c),
            Lrp if self.is_vertex() => {
                let one = self.pool.number(1.0);
                let rest = self.compute(mask, Sub, &[one, a]);
                self.put(rest, Mul, &[rest.read(), c]);
                self.put(to, Mad, &[a, b, rest.read()]);
            }
            Sin | Cos if self.is_vertex() => self.wave(to, a, if opcode == Sin { -0.25 } else { 0.0 }),
            _ => self.push(to.instruction(opcode, sources)),
        }
    }

    /// A scalar opcode on each lane, once for lanes that read the same component.
    fn each_lane(&mut self, to: Sink, opcode: Opcode, a: Source) {
        let mut left = to.mask;
        while let Some(first) = left.iter().next() {
            let alike = left.filter(|other| a.swizzle[other] == a.swizzle[first]);
            self.put(to.only(alike), opcode, &[lane(a, first)]);
            left -= alike;
        }
    }

    /// `test < 0 ? a : b` by `MIN` and `MAX`. Multiplying by 0 and 1 would let an untaken infinity in.
    fn select(&mut self, to: Sink, test: Source, a: Source, b: Source) {
        let [zero, span, low] = [0.0, 2.0 * HUGE, -HUGE].map(|value| self.pool.number(value));
        let bound = self.compute(to.mask, Slt, &[test, zero]);
        self.put(bound, Mad, &[bound.read(), span, low]);
        let first = self.compute(to.mask, Min, &[a, bound.read()]);
        self.put(bound, Min, &[b, negated(bound.read())]);
        self.put(to, Max, &[first.read(), bound.read()]);
    }

    /// `41 * RCP(41)` is below 1. So where it would show, the nearest whole number is tried first.
    fn divide(&mut self, to: Sink, a: Source, b: Source, hints: Hints) {
        let mask = to.mask;
        let quotient = self.scratch(mask);
        let written_or_first =
            [0, 1, 2, 3].map(|lane| if mask.contains(lane) { lane } else { mask.lowest() });
        let divisors = self.pool.value(b).map(|all| written_or_first.map(|lane| all[lane]));
        let is_power_of_two = |value: &f32| value.to_bits() << 9 == 0;
        let is_scaling = divisors.is_some_and(|divisors| divisors.iter().all(is_power_of_two));
        // In another program the divisor may share a temporary, and the driver's `RCP` may round otherwise.
        let reciprocal = match divisors.filter(|_| is_scaling || !hints.invariant) {
            Some(divisors) => self.pool.vector(divisors.map(f32::recip)),
            None => {
                self.each_lane(quotient, Rcp, b);
                quotient.read()
            }
        };
        if !hints.exact || is_scaling {
            return self.put(to, Mul, &[a, reciprocal]);
        }
        self.put(quotient, Mul, &[a, reciprocal]);
        let half = self.pool.number(0.5);
        let whole = self.compute(mask, Add, &[quotient.read(), half]);
        self.put(whole, Flr, &[whole.read()]);
        let remainder = self.compute(mask, Mad, &[negated(whole.read()), b, a]);
        self.put(remainder, Abs, &[remainder.read()]);
        self.put(to, Cmp, &[negated(remainder.read()), quotient.read(), whole.read()]);
    }

    /// ARB's `POW` may go through a logarithm, where a negative base has no whole powers.
    fn signed_power(&mut self, to: Sink, base: Source, exponent: Source) {
        let known = self.pool.value(exponent).map(|values| values[0]);
        match known {
            Some(value) if value.fract() != 0.0 => return self.put(to, Pow, &[base, exponent]),
            Some(value) if value % 2.0 == 0.0 => return self.put(to, Pow, &[magnitude(base), exponent]),
            _ => {}
        }
        let power = lane(self.compute(Mask::X, Pow, &[magnitude(base), exponent]).read(), 0);
        let mut if_negative = negated(power);
        if known.is_none() {
            // Half the exponent has a fraction of 0 or 0.5, which gives a sign of 1 or -1.
            let [half, slope, one] = [0.5, -4.0, 1.0].map(|value| self.pool.number(value));
            let sign = self.compute(Mask::X, Mul, &[exponent, half]);
            self.put(sign, Frc, &[sign.read()]);
            self.put(sign, Mad, &[sign.read(), slope, one]);
            self.put(sign, Mul, &[sign.read(), power]);
            if_negative = lane(sign.read(), 0);
        }
        self.put(to, Cmp, &[base, if_negative, power]);
    }

    /// The cosine of `angle.x` plus `shift` turns, folded onto a quarter turn of the sine.
    fn wave(&mut self, to: Sink, angle: Source, shift: f32) {
        let [per_radian, shift, half, quarter] =
            [1.0 / TAU, shift, 0.5, 0.25].map(|value| self.pool.number(value));
        let turns = self.compute(Mask::X, Mad, &[angle, per_radian, shift]);
        let u = lane(turns.read(), 0);
        self.put(turns, Frc, &[u]);
        self.put(turns, Sub, &[u, half]);
        self.put(turns, Sub, &[magnitude(u), quarter]);
        let square = self.compute(Mask::X, Mul, &[u, u]).read();
        let (sum, mut so_far) = (self.scratch(Mask::X), self.pool.number(SINE[0]));
        for &coefficient in &SINE[1..] {
            let coefficient = self.pool.number(coefficient);
            self.put(sum, Mad, &[so_far, square, coefficient]);
            so_far = lane(sum.read(), 0);
        }
        self.put(to, Mul, &[so_far, u]);
    }

    /// ARB leaves undefined the lanes that are 0 in the IL, and its `SCS` takes only small angles.
    fn with_zero_lanes(&mut self, to: Sink, opcode: Opcode, a: Source, b: Source) {
        if opcode == Xpd && XYZ.covers(to.mask) {
            return self.put(to, Xpd, &[a, b]);
        }
        let result = self.scratch(XYZ);
        let mut swizzle = [Selector::X, Selector::Y, Selector::Z, Selector::Zero];
        if opcode == Xpd {
            self.put(result, Xpd, &[a, b]);
        } else {
            self.put(result.only(Mask::X), Cos, &[a]);
            self.put(result.only(Mask::only(1)), Sin, &[a]);
            swizzle[2] = Selector::Zero;
        }
        self.put(to, Swz, &[Source { swizzle, ..result.read() }]);
    }

    fn exponent_parts(&mut self, to: Sink, opcode: Opcode, a: Source) {
        let parts = self.scratch(XYZ);
        let [x, y, z] = [0, 1, 2].map(|index| parts.only(Mask::only(index)));
        let part = |index| lane(parts.read(), index);
        if opcode == Exp {
            self.put(x, Flr, &[a]);
            self.put(x, Ex2, &[part(0)]);
            self.put(y, Frc, &[a]);
            self.put(z, Ex2, &[a]);
        } else {
            self.put(z, Lg2, &[magnitude(a)]);
            self.put(x, Flr, &[part(2)]);
            self.put(y, Ex2, &[negated(part(0))]);
            self.put(y, Mul, &[part(1), magnitude(a)]);
        }
        let swizzle = [Selector::X, Selector::Y, Selector::Z, Selector::One];
        self.put(to, Swz, &[Source { swizzle, ..parts.read() }]);
    }
}
