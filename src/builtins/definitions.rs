//! Each operation, written once in IL opcodes, over constants or over the code generator's values.

use super::machine::{Lanes, Machine, Value, Vector};
use super::operation::Operation;
use super::trigonometry;
use crate::il::Opcode;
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

    /// One column of any operation but a constructor, a matrix product or a whole comparison.
    #[inline]
    fn column(&mut self, operation: Operation, kind: ScalarKind, operands: &[Vector<M>]) -> Vector<M> {
        use {Opcode as Il, Operation::*};
        let [a, b, c] = [0, 1, 2].map(|index| operands[index.min(operands.len() - 1)]);
        match operation {
            Construct => unreachable!("constructors are not applied by column"),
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
            SmoothStep => self.smoothstep([a, b, c]),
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
            _ => todo!(),
        }
    }

    /// Component `i` of the result is the sum over `k`, in order, of `terms[k][i] * weights[k]`.
    /// Dot products or multiply-adds give the same bits, so take whichever needs fewer moves.
    fn combine(&mut self, terms: [Vector<M>; 4], weights: Vector<M>) -> Vector<M> {
        let width = self.width;
        let across = [0, 1, 2, 3].map(|component| terms.map(|term| term[component]));
        let moves = |vectors: &[Vector<M>]| -> usize {
            vectors[..width].iter().map(|vector| self.machine.cost_to_gather(&vector[..width])).sum()
        };
        let by_terms = moves(&terms);
        if by_terms > 0 && moves(&across) < by_terms {
            let mut result = weights;
            (0..width).for_each(|component| result[component] = self.dot(across[component], weights)[0]);
            return result;
        }
        let start = self.mul(terms[0], [weights[0]; 4]);
        (1..width).fold(start, |sum, term| self.mad(terms[term], [weights[term]; 4], sum))
    }

    /// `matrix * vector`. Starting from the last column makes `M * vec4(p, 1.0)` three `MAD`s.
    fn transform(&mut self, matrix: &Value<M::Scalar>, vector: Vector<M>) -> Vector<M> {
        let backwards = [1, 2, 3, 4].map(|step| self.width.saturating_sub(step));
        self.combine(backwards.map(|column| matrix.column(column)), backwards.map(|column| vector[column]))
    }

    /// Converts lanes that hold `from` to hold `to`.
    fn convert(&mut self, lanes: Vector<M>, from: ScalarKind, to: ScalarKind) -> Vector<M> {
        match (from, to) {
            (ScalarKind::Float, ScalarKind::Int) => self.op(Opcode::Trunc, &[lanes]),
            (ScalarKind::Float | ScalarKind::Int, ScalarKind::Bool) => self.with(Opcode::Sne, lanes, 0.0),
            _ => lanes,
        }
    }
}

/// A constructor of a basic type (section 5.4).
fn construct<M: Machine>(
    machine: &mut M,
    ty: BasicType,
    operands: &[Value<M::Scalar>],
    out: &mut [M::Scalar],
) {
    if let [only] = operands
        && ty.is_matrix()
        && (only.ty.is_matrix() || only.scalars.len() == 1)
    {
        // A scalar fills the diagonal. A matrix fills the corner that it covers, and the identity the rest.
        let (size, from) = (ty.rows(), only.ty.rows());
        let diagonal = if from == 1 { only.scalars[0] } else { machine.constant(1.0) };
        for (index, lane) in out.iter_mut().enumerate() {
            *lane = match (index / size, index % size) {
                (column, row) if from > 1 && column.max(row) < from => only.scalars[column * from + row],
                (column, row) if column == row => diagonal,
                _ => machine.constant(0.0),
            };
        }
        return;
    }
    let mut filled = 0;
    for operand in operands {
        for column in 0..operand.ty.columns() {
            let width = operand.ty.rows().min(out.len() - filled);
            if width > 0 {
                let lanes =
                    Lanes { machine, width }.convert(operand.column(column), operand.ty.kind(), ty.kind());
                out[filled..filled + width].copy_from_slice(&lanes[..width]);
                filled += width;
            }
        }
    }
    // Only a lone scalar leaves components unfilled, and it stands for them all.
    let first = out[0];
    out[filled..].fill(first);
}

/// Compares two flattened values of one type as wholes. `opcode` is `Seq` for `==`, or `Sne` for `!=`.
pub(crate) fn compare<M: Machine>(
    machine: &mut M,
    opcode: Opcode,
    a: &[M::Scalar],
    b: &[M::Scalar],
) -> M::Scalar {
    if let ([a], [b]) = (a, b) {
        return machine.lanewise(opcode, 1, &[[*a; 4], [*b; 4]])[0];
    }
    let mut differences = [machine.constant(0.0); 4];
    for (a, b) in a.chunks(4).zip(b.chunks(4)) {
        let mut m = Lanes { machine, width: a.len() };
        let pair = [a, b].map(|scalars| Value { ty: BasicType::Vec4, scalars }.column(0));
        let differs = m.op(Opcode::Sne, &pair);
        let count = m.dot(differs, differs);
        differences = m.once(|m| m.add(differences, count));
    }
    Lanes { machine, width: 1 }.with(opcode, differences, 0.0)[0]
}

/// Carries out a well-typed operation, whose result of type `ty` fills `out`.
pub(crate) fn apply<M: Machine>(
    machine: &mut M,
    operation: Operation,
    ty: BasicType,
    operands: &[Value<M::Scalar>],
    out: &mut [M::Scalar],
) {
    let rows = ty.rows();
    match (operation, operands) {
        (Operation::Construct, _) => construct(machine, ty, operands, out),
        (Operation::Equal, [a, b]) if rows == 1 => {
            out[0] = compare(machine, Opcode::Seq, a.scalars, b.scalars)
        }
        (Operation::NotEqual, [a, b]) if rows == 1 => {
            out[0] = compare(machine, Opcode::Sne, a.scalars, b.scalars)
        }
        (Operation::Multiply, [a, b]) if a.ty.is_matrix() && b.ty.rows() > 1 => {
            for (column, out) in out.chunks_mut(rows).enumerate() {
                out.copy_from_slice(&Lanes { machine, width: rows }.transform(a, b.column(column))[..rows]);
            }
        }
        (Operation::Multiply, [a, b]) if b.ty.is_matrix() && a.ty.rows() > 1 => {
            let columns = [0, 1, 2, 3].map(|column| b.column(column));
            let by_row = [0, 1, 2, 3].map(|row| columns.map(|column| column[row]));
            out.copy_from_slice(&Lanes { machine, width: rows }.combine(by_row, a.column(0))[..rows]);
        }
        _ => {
            let mut lanes = Lanes { machine, width: rows.max(operands[0].ty.rows()) };
            for column in 0..ty.columns() {
                let mut columns = [operands[0].column(column); 3];
                for (slot, operand) in columns.iter_mut().zip(operands).skip(1) {
                    *slot = operand.column(column);
                }
                let result = lanes.column(operation, ty.kind(), &columns[..operands.len()]);
                out[column * rows..][..rows].copy_from_slice(&result[..rows]);
            }
        }
    }
}
