//! The builder's algebra for 32-bit integers. Arithmetic wraps, so every rule here is exact.

use super::Builder;
use crate::codegen::ssa::{Accuracy, Scalar, UNUSED, Vector, all_lanes, lanes_where};
use crate::il::{Mask, Opcode};

impl Builder {
    /// The same bits in the lanes of `mask`, fit to be used as integers. A bit cast is free, unless its float has a
    /// modifier: an integer source can have none, and the passes do not keep the sign of a negated zero.
    #[inline(never)]
    pub fn as_integers(&mut self, mask: Mask, mut vector: Vector) -> Vector {
        let modified = mask & lanes_where(&vector, Scalar::has_modifiers);
        let constants = modified & lanes_where(&vector, Scalar::is_constant);
        for lane in constants {
            vector[lane] = self.constant(self.graph.bits(vector[lane]).expect("it is a constant"));
        }
        let copied = modified - constants;
        if !copied.is_empty() {
            let copy = self.absorbing(Accuracy::Exact, |this| {
                this.number(Opcode::Mov, copied, &[vector, UNUSED, UNUSED])
            });
            copied.iter().for_each(|lane| vector[lane] = copy[lane]);
        }
        vector
    }

    /// The same values, for arithmetic on floats. To that the least integer is only -0, which the rules know as a zero.
    #[cold]
    pub(super) fn as_floats(&self, vector: Vector) -> Vector {
        let is_least_integer = |scalar: Scalar| Some(scalar.unmodified()) == self.least_integer;
        vector.map(|scalar| {
            if is_least_integer(scalar) { Scalar::ZERO.negated().modified_like(scalar) } else { scalar }
        })
    }

    fn integer(&self, scalar: Scalar) -> Option<u32> {
        self.graph.bits(scalar).map(u32::from)
    }

    /// As [`Builder::reduce`], for an opcode whose sources are integers.
    #[inline(never)]
    pub(super) fn reduce_integers(&mut self, opcode: Opcode, a: Scalar, b: Scalar) -> Option<Scalar> {
        use Opcode::*;
        Some(match (opcode, self.integer(a), self.integer(b)) {
            (Iadd | Isub | Or | Xor | Shl | Ishr | Ushr | Umax, _, Some(0))
            | (Imul | Idiv | Udiv, _, Some(1))
            | (And, _, Some(u32::MAX)) => a,
            (Iadd | Or | Xor, Some(0), _) | (Imul, Some(1), _) => b,
            (Imul | And | Umin | Ult, _, Some(0)) | (Imul | And | Shl | Ishr | Ushr, Some(0), _) => {
                Scalar::ZERO
            }
            (Uge, _, Some(0)) => Scalar::ONE,
            (And | Or | Imin | Imax | Umin | Umax, ..) if a == b => a,
            (Isub | Xor | Ine | Ilt | Ult, ..) if a == b => Scalar::ZERO,
            (Ieq | Ige | Uge, ..) if a == b => Scalar::ONE,
            // `bool(int(t))` and `float(int(t))`, of a truth value.
            (Ine, _, Some(0)) | (I2f | U2f, ..) => match self.graph.definition(a)? {
                (F2i | F2u, [truth, ..]) if self.is_truth(truth) => truth,
                _ => return None,
            },
            _ => return None,
        })
    }

    /// As [`Builder::rewrite`], for an opcode whose sources are integers.
    #[inline(never)]
    pub(super) fn rewrite_integers(
        &mut self,
        opcode: Opcode,
        mask: Mask,
        a: &Vector,
        b: &Vector,
    ) -> Option<Vector> {
        use Opcode::*;
        let is_power_of_two = |scalar| self.integer(scalar).is_some_and(u32::is_power_of_two);
        match opcode {
            _ if !all_lanes(b, mask, Scalar::is_constant) => None,
            Udiv if all_lanes(b, mask, is_power_of_two) => {
                let shift = self.map_constants(b, mask, u32::ilog2);
                Some(self.binary(Ushr, mask, *a, shift))
            }
            Umod if all_lanes(b, mask, is_power_of_two) => {
                let low_bits = self.map_constants(b, mask, |divisor| divisor - 1);
                Some(self.binary(And, mask, *a, low_bits))
            }
            // `(x >> 5) << 5` clears the low bits, and so does `(x >> 5) * 32`.
            Shl | Imul if let Some(cleared) = self.clear_low_bits(opcode, mask, a, b) => Some(cleared),
            // `(x + 1) + 2` is `x + 3`, and likewise for the other associative operations.
            Iadd | Imul | And | Or | Xor => {
                let ([x, inner, _], _) = self.made_by(opcode, a, mask)?;
                let folded = all_lanes(&inner, mask, Scalar::is_constant)
                    .then(|| self.binary(opcode, mask, inner, *b))?;
                Some(self.binary(opcode, mask, x, folded))
            }
            _ => None,
        }
    }

    /// Undoes a shift to the right, by `Shl` or `Imul` with the constants `b`, as one `And`.
    fn clear_low_bits(&mut self, opcode: Opcode, mask: Mask, a: &Vector, b: &Vector) -> Option<Vector> {
        let ([x, shifts, _], _) =
            self.made_by(Opcode::Ushr, a, mask).or_else(|| self.made_by(Opcode::Ishr, a, mask))?;
        let undoing = |shift: u32| if opcode == Opcode::Shl { shift } else { 1 << shift };
        let is_undone = |lane: usize| {
            self.integer(shifts[lane])
                .is_some_and(|shift| shift < 32 && self.integer(b[lane]) == Some(undoing(shift)))
        };
        mask.iter().all(is_undone).then(|| {
            let high_bits = self.map_constants(&shifts, mask, |shift| u32::MAX << shift);
            self.binary(Opcode::And, mask, x, high_bits)
        })
    }

    /// A function of each lane of `mask`, all of which are constants.
    fn map_constants(&mut self, constants: &Vector, mask: Mask, function: fn(u32) -> u32) -> Vector {
        let mut results = UNUSED;
        for lane in mask {
            let value = self.integer(constants[lane]).expect("it is a constant");
            results[lane] = self.constant(function(value).into());
        }
        results
    }
}
