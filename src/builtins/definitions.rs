//! Each operation, written once in IL opcodes, over constants or over the code generator's values.

use super::machine::{Lanes, Machine, Value, Vector};
use super::operation::Operation;
use super::{comparison, construction, hyperbolic, integers, matrices, packing, trigonometry};
use crate::bits::Encoding;
use crate::il::Opcode;
use crate::language::Dialect;
use crate::{BasicType, ScalarKind};
use std::f32::consts::{LN_2, LOG2_E, PI};

impl<M: Machine> Lanes<'_, M> {
    fn length(&mut self, a: Vector<M>) -> Vector<M> {
        if self.width == 1 {
            return self.abs(a);
        }
        let square = self.dot(a, a);
        self.once(|m| m.sqrt(square))
    }

    /// Counts the truth values that hold, and compares the count with a constant. Each is 0 or 1, so their
    /// dot product with themselves is the count.
    fn count(&mut self, truths: Vector<M>, comparison: Opcode, constant: f32) -> Vector<M> {
        let count = self.dot(truths, truths);
        self.once(|m| m.with(comparison, count, constant))
    }

    fn smoothstep(&mut self, [low, high, x]: [Vector<M>; 3]) -> Vector<M> {
        let (along, span) = (self.sub(x, low), self.sub(high, low));
        let t = self.div(along, span);
        let t = self.with(Opcode::Max, t, 0.0);
        let t = self.with(Opcode::Min, t, 1.0);
        let slope = self.with(Opcode::Mul, t, -2.0);
        let slope = self.with(Opcode::Add, slope, 3.0);
        let square = self.mul(t, t);
        self.mul(square, slope)
    }

    fn refract(&mut self, [incident, normal, eta]: [Vector<M>; 3]) -> Vector<M> {
        let cosine = self.dot(normal, incident);
        let k = self.once(|m| {
            let (cosine2, eta2) = (m.mul(cosine, cosine), m.mul(eta, eta));
            let sine2 = m.taken_from(1.0, cosine2);
            let bent = m.mul(eta2, sine2);
            m.taken_from(1.0, bent)
        });
        let along_normal = self.once(|m| {
            let root = m.sqrt(k);
            m.mad(eta, cosine, root)
        });
        let (straight, bend) = (self.mul(eta, incident), self.mul(along_normal, normal));
        let (refracted, zero) = (self.sub(straight, bend), self.splat(0.0));
        self.if_negative(k, zero, refracted)
    }

    /// One column of an operation that works column by column, on operands of a kind that is held in floats.
    #[inline]
    fn column(&mut self, operation: Operation, kind: ScalarKind, operands: &[Vector<M>]) -> Vector<M> {
        use {Opcode as Il, Operation::*};
        let [a, b, c] = [0, 1, 2].map(|index| operands[index.min(operands.len() - 1)]);
        match operation {
            Negate => self.neg(a),
            Not => self.with(Il::Seq, a, 0.0),
            Add => self.add(a, b),
            Subtract => self.sub(a, b),
            Multiply | MatrixCompMult => self.mul(a, b),
            Divide if kind == ScalarKind::Int => {
                let quotient = self.div(a, b);
                self.op(Il::Trunc, &[quotient])
            }
            Divide => self.div(a, b),
            Less => self.less(a, b),
            Greater => self.less(b, a),
            GreaterEqual => self.op(Il::Sge, &[a, b]),
            LessEqual | Step => self.op(Il::Sge, &[b, a]),
            Equal => self.op(Il::Seq, operands),
            NotEqual | Xor => self.op(Il::Sne, operands),
            Radians => self.with(Il::Mul, a, PI / 180.0),
            Degrees => self.with(Il::Mul, a, 180.0 / PI),
            Sin => self.op(Il::Sin, operands),
            Cos => self.op(Il::Cos, operands),
            Tan => {
                let (sine, cosine) = (self.op(Il::Sin, operands), self.op(Il::Cos, operands));
                self.div(sine, cosine)
            }
            Asin => trigonometry::asin(self, a),
            Acos => trigonometry::acos(self, a),
            Atan if operands.len() == 1 => trigonometry::atan(self, a),
            Atan => trigonometry::atan2(self, a, b),
            Sinh => hyperbolic::sinh(self, a),
            Cosh => hyperbolic::cosh(self, a),
            Tanh => hyperbolic::tanh(self, a),
            Asinh => hyperbolic::asinh(self, a),
            Acosh => hyperbolic::acosh(self, a),
            Atanh => hyperbolic::atanh(self, a),
            Pow => self.op(Il::Pow, operands),
            Exp => {
                let exponent = self.with(Il::Mul, a, LOG2_E);
                self.op(Il::Ex2, &[exponent])
            }
            Log => {
                let logarithm = self.op(Il::Lg2, operands);
                self.with(Il::Mul, logarithm, LN_2)
            }
            Exp2 => self.op(Il::Ex2, operands),
            Log2 => self.op(Il::Lg2, operands),
            Sqrt => self.sqrt(a),
            InverseSqrt => self.op(Il::Rsq, operands),
            Abs => self.abs(a),
            Sign => self.op(Il::Ssg, operands),
            Floor => self.floor(a),
            Trunc => self.op(Il::Trunc, operands),
            Round => self.op(Il::Round, operands),
            Ceil => {
                let mirrored = self.neg(a);
                let floor = self.floor(mirrored);
                self.neg(floor)
            }
            Fract => self.op(Il::Frc, operands),
            Mod => {
                let quotient = self.div(a, b);
                let whole = self.floor(quotient);
                let taken = self.mul(whole, b);
                self.sub(a, taken)
            }
            Min => self.min(a, b),
            Max => self.max(a, b),
            Clamp => {
                let raised = self.max(a, b);
                self.min(raised, c)
            }
            Mix => self.op(Il::Lrp, &[c, b, a]),
            Select => {
                let negative_if_true = self.neg(c);
                self.if_negative(negative_if_true, b, a)
            }
            SmoothStep => self.smoothstep([a, b, c]),
            IsNan => self.op(Il::Sne, &[a, a]),
            IsInf => {
                let magnitude = self.abs(a);
                self.with(Il::Seq, magnitude, f32::INFINITY)
            }
            Length => self.length(a),
            Distance => {
                let difference = self.sub(a, b);
                self.length(difference)
            }
            Dot => self.dot(a, b),
            Cross => self.machine.cross(a, b),
            Normalize if self.width == 1 => self.op(Il::Ssg, operands),
            Normalize => {
                let square = self.dot(a, a);
                let scale = self.once(|m| m.op(Il::Rsq, &[square]));
                self.mul(a, scale)
            }
            FaceForward => {
                let (facing, away) = (self.dot(c, b), self.neg(a));
                self.if_negative(facing, a, away)
            }
            Reflect => {
                let cosine = self.dot(b, a);
                let scale = self.once(|m| m.with(Il::Mul, cosine, -2.0));
                self.mad(scale, b, a)
            }
            Refract => self.refract([a, b, c]),
            Any => self.count(a, Il::Sne, 0.0),
            All => self.count(a, Il::Seq, self.width as f32),
            Ddx => self.op(Il::Ddx, operands),
            Ddy => self.op(Il::Ddy, operands),
            Fwidth => {
                let [across, up] = [Il::Ddx, Il::Ddy].map(|opcode| {
                    let derivative = self.op(opcode, operands);
                    self.abs(derivative)
                });
                self.add(across, up)
            }
            Construct | Remainder | BitAnd | BitOr | BitXor | Complement | ShiftLeft | ShiftRight
            | BitCast | PackSnorm | UnpackSnorm | PackUnorm | UnpackUnorm | PackHalf | UnpackHalf
            | OuterProduct | Transpose | Determinant | Inverse => {
                unreachable!("`apply` has another way for {operation:?}")
            }
        }
    }
}

/// Carries out a well-typed operation, whose result of type `ty` fills `out`.
pub(crate) fn apply<M: Machine>(
    machine: &mut M,
    dialect: Dialect,
    operation: Operation,
    ty: BasicType,
    operands: &[Value<M::Scalar>],
    out: &mut [M::Scalar],
) {
    use Operation::*;
    let (rows, first) = (ty.rows(), &operands[0]);
    let encoding = dialect.encoding(first.ty.kind());
    match (operation, operands) {
        (Construct, _) => construction::construct(machine, dialect, ty, operands, out),
        (Equal | NotEqual, [a, b]) if rows == 1 => {
            out[0] = comparison::compare(machine, operation, &[encoding; 16], a.scalars, b.scalars)
        }
        (Multiply, [a, b]) if a.ty.is_matrix() && b.ty.rows() > 1 => matrices::transform(machine, a, b, out),
        (Multiply, [a, b]) if b.ty.is_matrix() && a.ty.rows() > 1 => matrices::row_times(machine, a, b, out),
        (OuterProduct, [a, b]) => matrices::outer_product(machine, a, b, out),
        (Transpose, _) => matrices::transpose(first, out),
        (Determinant, _) => out[0] = matrices::determinant(machine, first),
        (Inverse, _) => matrices::inverse(machine, first, out),
        (PackSnorm | PackUnorm | PackHalf, _) => out[0] = packing::pack(machine, operation, first.column(0)),
        (UnpackSnorm | UnpackUnorm | UnpackHalf, _) => {
            out.copy_from_slice(&packing::unpack(machine, operation, first.scalars[0])[..rows])
        }
        _ if encoding != Encoding::Float || integers::needs_bits(operation) => {
            let mut lanes = Lanes { machine, width: rows };
            out.copy_from_slice(&integers::apply(&mut lanes, dialect, operation, ty, operands)[..rows]);
        }
        _ => {
            let mut lanes = Lanes { machine, width: rows.max(first.ty.rows()) };
            for column in 0..ty.columns() {
                let mut columns = [first.column(column); 3];
                for (slot, operand) in columns[1..].iter_mut().zip(&operands[1..]) {
                    *slot = operand.column(column);
                }
                let result = lanes.column(operation, ty.kind(), &columns[..operands.len()]);
                out[column * rows..][..rows].copy_from_slice(&result[..rows]);
            }
        }
    }
}
