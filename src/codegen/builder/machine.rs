//! Lets the definitions of the operators and built-in functions, in `builtins`, build nodes.

use super::{Builder, Effort};
use crate::bits::Bits;
use crate::builtins::Machine;
use crate::codegen::ssa::{Node, Op, Scalar, UNUSED, Vector, is_one_source};
use crate::il::{Mask, Opcode, eval};

impl Machine for Builder {
    type Scalar = Scalar;

    fn constant(&mut self, value: f32) -> Scalar {
        self.float(value)
    }

    fn bits(&mut self, bits: Bits) -> Scalar {
        Builder::constant(self, bits)
    }

    fn negate(&mut self, scalar: Scalar) -> Scalar {
        scalar.negated()
    }

    fn absolute(&mut self, scalar: Scalar) -> Scalar {
        if self.facts(scalar.unmodified()).is_unit { scalar.unmodified() } else { scalar.absolute() }
    }

    fn lanewise(&mut self, opcode: Opcode, width: usize, operands: &[Vector]) -> Vector {
        let operands = [0, 1, 2].map(|index| operands.get(index).copied().unwrap_or(UNUSED));
        self.compute(opcode, Mask::first(width), operands)
    }

    fn dot(&mut self, width: usize, mut a: Vector, mut b: Vector) -> Scalar {
        if self.least_integer.is_some() {
            (a, b) = (self.as_floats(a), self.as_floats(b));
        }
        // Terms with a factor of zero drop out, and the others move up.
        let mut terms = 0;
        for lane in 0..width {
            if self.effort < Effort::Relaxed || !(a[lane].is_either_zero() || b[lane].is_either_zero()) {
                (a[terms], b[terms]) = (a[lane], b[lane]);
                terms += 1;
            }
        }
        // `DPH` supplies the 1 of a point such as `vec4(position, 1.0)`, which saves gathering it.
        let is_point = |it: &Vector| it[3] == Scalar::ONE && !is_one_source(it, Mask::ALL);
        let (opcode, a, b) = match terms {
            0 => return Scalar::ZERO,
            1 => return self.on_scalars(Opcode::Mul, a[0], b[0]),
            4 if is_point(&b) => (Opcode::Dph, b, a),
            4 if is_point(&a) => (Opcode::Dph, a, b),
            _ => (Opcode::dot_product(terms), a, b),
        };
        self.across_lanes(opcode, terms, Mask::X, a, b)[0]
    }

    fn cross(&mut self, a: Vector, b: Vector) -> Vector {
        self.across_lanes(Opcode::Xpd, 3, Mask::first(3), a, b)
    }

    /// One `MOV` for each source but the first.
    fn cost_to_gather(&self, scalars: &[Scalar]) -> usize {
        let needs_own_source = |&index: &usize| {
            !scalars[..index].iter().any(|earlier| earlier.shares_source_with(scalars[index]))
        };
        (1..scalars.len()).filter(needs_own_source).count()
    }
}

impl Builder {
    /// Applies an opcode whose result, in the lanes of `mask`, depends on the first `width` lanes of two operands.
    fn across_lanes(&mut self, opcode: Opcode, width: usize, mask: Mask, a: Vector, b: Vector) -> Vector {
        if let Some(a) = self.constant_lanes(&a, width)
            && let Some(b) = self.constant_lanes(&b, width)
        {
            return eval::vector(opcode, [a, b, b])
                .map(|result| self.constant(eval::portable(opcode, result)));
        }
        self.number_node(Node::new(Op::Alu(opcode), mask, [a, b, UNUSED])).vector()
    }

    /// The values of the first `width` lanes, if they are all constants.
    fn constant_lanes(&self, vector: &Vector, width: usize) -> Option<[Bits; 4]> {
        let mut values = [Bits::ZERO; 4];
        for (value, &scalar) in values.iter_mut().zip(&vector[..width]) {
            *value = self.graph.bits(scalar)?;
        }
        Some(values)
    }
}
