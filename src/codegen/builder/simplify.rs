//! The builder's algebra.
//!
//! No rule looks at how a value is used, so the same expression gives the same bits in every shader. A rule that can
//! change a result asks for [`Effort::Relaxed`], and is listed under "Rounding" in `docs/code-generator.md`.

use super::{Builder, Effort};
use crate::codegen::ssa::{Accuracy, Operands, Producer, Scalar, UNUSED, Vector, all_lanes};
use crate::il::{DataType, Mask, Opcode, eval};

/// What a rewrite builds may be rewritten in turn. Usually that ends at once, as the operands have been simplified
/// already. But one lane of a chain such as `v *= vec2(2.0, x)`, repeated, can be rewritten link by link all the way back.
/// This bound keeps that from taking quadratic time, or all of the stack.
const MAX_REWRITE_DEPTH: u32 = 16;

/// The greatest magnitude that each precision guarantees (GLSL ES 1.00, section 4.5.2).
const MAX_LOW: f32 = 2.0;
const MAX_MEDIUM: f32 = (1 << 14) as f32;
const MAX_HIGH: f32 = (1_u64 << 62) as f32;

/// Whether it is a power of two, of either sign, whose reciprocal is one too. Scaling by it does not round.
fn is_power_of_two(value: f32) -> bool {
    const FRACTION: u32 = (1 << (f32::MANTISSA_DIGITS - 1)) - 1;
    value.is_normal() && value.recip().is_normal() && value.to_bits() & FRACTION == 0
}

fn is_one(scalar: Scalar) -> bool {
    scalar == Scalar::ONE
}

/// The comparison that holds exactly when another does not. Those that order floats have none, because of NaN.
fn opposite_of(comparison: Opcode) -> Option<Opcode> {
    use Opcode::*;
    let pair = [[Seq, Sne], [Ieq, Ine], [Ilt, Ige], [Ult, Uge]]
        .into_iter()
        .find(|pair| pair.contains(&comparison))?;
    pair.into_iter().find(|&other| other != comparison)
}

impl Builder {
    /// A scalar that already holds the result of one lane, if there is one.
    pub(super) fn reduce(&mut self, opcode: Opcode, [a, b, c]: [Scalar; 3]) -> Option<Scalar> {
        use Opcode::*;
        if let Some(first) = self.graph.bits(a) {
            if opcode == Cmp {
                return Some(if first.float() < 0.0 { b } else { c });
            }
            // An operand that the opcode does not have is the constant zero.
            if let (Some(second), Some(third)) = (self.graph.bits(b), self.graph.bits(c)) {
                return Some(
                    self.constant(eval::portable(opcode, eval::scalar(opcode, [first, second, third]))),
                );
            }
        }
        if self.effort == Effort::Plain {
            return None;
        }
        let relaxed = self.effort == Effort::Relaxed;
        Some(match opcode {
            Add if b.is_either_zero() => a,
            Add if a.is_either_zero() => b,
            Mul | Div if is_one(b.unmodified()) => a.negated_if(b.is_negated()),
            Mul if is_one(a.unmodified()) => b.negated_if(a.is_negated()),
            Mul if relaxed && (a.is_either_zero() || b.is_either_zero()) => Scalar::ZERO,
            Min | Max if a == b => a,
            Max if b.is_either_zero() && self.facts(a).is_unit => a,
            Min if is_one(b) && self.facts(a).is_unit => a,
            Flr | Trunc if self.facts(a).is_whole => a,
            Sne if b.is_either_zero() && self.is_truth(a) => a,
            Seq if is_one(b) && self.is_truth(a) => a,
            Cmp if b == c => b,
            Rsq if relaxed && self.is_square_of_unit_vector(a) => Scalar::ONE,
            Pow if is_one(b) => a,
            Pow if b.is_either_zero() => Scalar::ONE,
            Lrp if relaxed && (is_one(a) || b == c) => b,
            Lrp if relaxed && a.is_either_zero() => c,
            _ if opcode.source_type(0) == DataType::Integer => return self.reduce_integers(opcode, a, b),
            _ => return None,
        })
    }

    /// As [`Builder::reduce`], for clamping to 0..=1.
    pub(super) fn reduce_saturation(&mut self, scalar: Scalar) -> Option<Scalar> {
        match self.graph.float(scalar) {
            Some(value) => Some(self.float(eval::saturate(value))),
            None => self.facts(scalar).is_unit.then_some(scalar),
        }
    }

    /// Builds the result of the lanes of `mask` in a cheaper way, if there is one.
    #[inline]
    pub(super) fn rewrite(&mut self, opcode: Opcode, mask: Mask, operands: &Operands) -> Option<Vector> {
        if self.effort == Effort::Plain || self.rewrite_depth == MAX_REWRITE_DEPTH {
            return None;
        }
        self.rewrite_depth += 1;
        let rewritten = self.apply_rules(opcode, mask, operands);
        self.rewrite_depth -= 1;
        rewritten
    }

    fn apply_rules(&mut self, opcode: Opcode, mask: Mask, [a, b, c]: &Operands) -> Option<Vector> {
        use Opcode::*;
        let relaxed = self.effort == Effort::Relaxed;
        let is_zero = |vector: &Vector| all_lanes(vector, mask, Scalar::is_either_zero);
        match opcode {
            // `min(x, 1)` saturates if `x` is never negative, and so does `max(1 - x, 0)`.
            Min if relaxed && all_lanes(b, mask, is_one) && self.is_never_negative(a, mask) => {
                Some(self.saturate(mask, *a))
            }
            Max if relaxed && is_zero(b) && self.is_never_above_one(a, mask) => Some(self.saturate(mask, *a)),
            // `min(max(x, 0), 1)` saturates.
            Min if all_lanes(b, mask, is_one) => {
                let ([x, low, _], accuracy) = self.made_by(Max, a, mask)?;
                is_zero(&low).then(|| self.absorbing(accuracy, |this| this.saturate(mask, x)))
            }
            // So does `max(min(x, 1), 0)`, except that it takes NaN to 1 and not to 0.
            Max if relaxed && is_zero(b) => {
                let ([x, high, _], accuracy) = self.made_by(Min, a, mask)?;
                all_lanes(&high, mask, is_one)
                    .then(|| self.absorbing(accuracy, |this| this.saturate(mask, x)))
            }
            // `!(x == y)` is `x != y`, and so on.
            Seq if is_zero(b) => {
                let comparison = self.graph[a[mask.lowest()].node()?].lanewise_opcode()?;
                let opposite = opposite_of(comparison)?;
                let (operands, accuracy) = self.made_by(comparison, a, mask)?;
                Some(self.absorbing(accuracy, |this| this.compute(opposite, mask, operands)))
            }
            // `x / 4` is `x * 0.25`.
            Div if self.all_constants(b, mask, is_power_of_two) => {
                let reciprocal = self.binary(Div, mask, [Scalar::ONE; 4], *b);
                let accuracy = self.accuracy_to_hold(&reciprocal, mask);
                Some(self.absorbing(accuracy, |this| this.binary(Mul, mask, *a, reciprocal)))
            }
            // `1 / sqrt(x)`. `RSQ` takes an instruction for each lane, so only a single lane gains.
            Div if relaxed && !mask.has_several() && all_lanes(a, mask, is_one) => {
                let (operands, accuracy) = self.made_by(Sqrt, b, mask)?;
                Some(self.absorbing(accuracy, |this| this.compute(Rsq, mask, operands)))
            }
            Mul if relaxed && self.all_constants(b, mask, f32::is_normal) => self.fold_factor(mask, a, b),
            Pow if relaxed => self.expand_power(mask, *a, b),
            // `t*b + (1 - t)*0`.
            Lrp if relaxed && is_zero(c) => Some(self.binary(Mul, mask, *a, *b)),
            Lrp if relaxed => self.factor_blend(mask, *a, b, c),
            // `ARL` rounds down itself. That differs from `TRUNC` only below zero, where an index is clamped anyway.
            Arl => {
                let (unrounded, _) = (self.made_by(Trunc, a, mask).or_else(|| self.made_by(Flr, a, mask)))
                    .or_else(|| self.made_by(F2i, &self.made_by(I2f, a, mask)?.0[0], mask))?;
                Some(self.compute(Arl, mask, unrounded))
            }
            _ if opcode.source_type(0) == DataType::Integer => self.rewrite_integers(opcode, mask, a, b),
            _ => None,
        }
    }

    /// The operands and the accuracy of the one node of this opcode that makes a vector, if that has no modifiers.
    pub(super) fn made_by(
        &self,
        opcode: Opcode,
        vector: &Vector,
        mask: Mask,
    ) -> Option<(Operands, Accuracy)> {
        let Producer { id, first, operands } = self.graph.producer(vector, mask, opcode)?;
        (!first.has_modifiers()).then_some((operands, self.graph[id].accuracy))
    }

    /// Whether each lane of `mask` is a constant for which something holds.
    fn all_constants(&self, vector: &Vector, mask: Mask, holds: impl Fn(f32) -> bool) -> bool {
        all_lanes(vector, mask, |scalar| self.graph.float(scalar).is_some_and(&holds))
    }

    /// `mix(x * k, y * k, t)` is `mix(x, y, t) * k`, for a constant `k` of at least 1.
    fn factor_blend(&mut self, mask: Mask, t: Vector, b: &Vector, c: &Vector) -> Option<Vector> {
        let ([x, k, _], first_accuracy) = self.made_by(Opcode::Mul, b, mask)?;
        let ([y, other_k, _], second_accuracy) = self.made_by(Opcode::Mul, c, mask)?;
        let is_common = mask.iter().all(|lane| k[lane].is_constant() && k[lane] == other_k[lane]);
        // The new blend is smaller than the result, so it cannot overflow. But `lowp` would lose its low bits.
        let accuracy = first_accuracy.max(second_accuracy).max(Accuracy::Medium);
        (is_common && self.all_constants(&k, mask, |it| it.abs() >= 1.0)).then(|| {
            self.absorbing(accuracy, |this| {
                let blend = this.compute(Opcode::Lrp, mask, [t, x, y]);
                this.binary(Opcode::Mul, mask, blend, k)
            })
        })
    }

    /// A small constant power, without `POW`.
    fn expand_power(&mut self, mask: Mask, base: Vector, exponents: &Vector) -> Option<Vector> {
        let exponent = self.graph.float(exponents[mask.lowest()])?;
        if !self.all_constants(exponents, mask, |other| other == exponent) {
            return None;
        }
        match exponent {
            0.5 => Some(self.unary(Opcode::Sqrt, mask, base)),
            2.0 => Some(self.binary(Opcode::Mul, mask, base, base)),
            // `POW` takes an instruction for each lane, so two products are as short only if there are several.
            3.0 | 4.0 if mask.has_several() => {
                let square = self.binary(Opcode::Mul, mask, base, base);
                Some(self.binary(Opcode::Mul, mask, square, if exponent == 3.0 { base } else { square }))
            }
            _ => None,
        }
    }

    /// Multiplies `value` by a constant `factor`, if `value` is itself `x * k` or `x + k` for a constant `k`.
    ///
    /// The first becomes `x * (k*factor)`. The second becomes `x*factor + (k*factor)`, which fuses into one `MAD`;
    /// but only if the factor is a power of two, as otherwise the sum could lose far more than its last bit.
    fn fold_factor(&mut self, mask: Mask, value: &Vector, factor: &Vector) -> Option<Vector> {
        let product = self.graph.producer(value, mask, Opcode::Mul);
        let is_product = product.is_some();
        let Producer { id, first, operands: [x, k, _] } =
            product.or_else(|| self.graph.producer(value, mask, Opcode::Add))?;
        let rounds_little = is_product || self.all_constants(factor, mask, is_power_of_two);
        if first.is_absolute() || !rounds_little || !all_lanes(&k, mask, Scalar::is_constant) {
            return None;
        }
        let factor = factor.map(|factor| factor.negated_if(first.is_negated()));
        let folded = self.binary(Opcode::Mul, mask, k, factor);
        if !self.all_constants(&folded, mask, f32::is_normal) {
            return None;
        }
        let accuracy = self.graph[id].accuracy.max(self.accuracy_to_hold(&folded, mask));
        if is_product {
            return Some(self.absorbing(accuracy, |this| this.binary(Opcode::Mul, mask, x, folded)));
        }
        // `x * factor` is a new value, which may be out of range where the result is not. So it is never `lowp`, and
        // the constant that it differs from the result by must be well within a float's range.
        let is_in_range = self.all_constants(&folded, mask, |value| value.abs() <= MAX_HIGH);
        is_in_range.then(|| {
            self.absorbing(accuracy.max(Accuracy::Medium), |this| {
                // Not through `compute`: if `x` is such a sum too, to go on into it would gain nothing.
                let scaled = this.number(Opcode::Mul, mask, &[x, factor, UNUSED]);
                this.binary(Opcode::Add, mask, scaled, folded)
            })
        })
    }

    /// The coarsest accuracy whose range holds some constants that a rewrite has made.
    fn accuracy_to_hold(&self, constants: &Vector, mask: Mask) -> Accuracy {
        let are_within =
            |max: f32| self.all_constants(constants, mask, |it| (max.recip()..=max).contains(&it.abs()));
        if are_within(MAX_LOW) {
            Accuracy::Low
        } else if are_within(MAX_MEDIUM) {
            Accuracy::Medium
        } else {
            Accuracy::High
        }
    }
}
