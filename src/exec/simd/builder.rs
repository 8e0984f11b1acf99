//! Choosing micro-operations. Whatever depends only on uniforms and constants is hoisted out of the draw.

use super::{Code, Hoisted, Kind, Op};
use crate::exec::wide::Comparison;
use crate::il::{Opcode, Test};
use rustc_hash::FxHashMap;

/// Scalars kept in rows of their own for the whole draw. Any more are spread over a row where they are used.
const MOST_SPLATS: usize = 64;
/// How many operations back to look for the same one. It finds the repeats within an instruction.
const REUSE_WINDOW: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    /// One number for each invocation, given by the operation at this index.
    Row(u32),
    /// One number for the whole draw, at this index in the table of scalars.
    Scalar(u32),
}

use Value::{Row, Scalar};

pub(super) struct Builder {
    pub code: Code,
    pub zero: Value,
    pub one: Value,
    /// The shader has an invariant output, whose bits must not depend on whether a function is folded, hoisted or
    /// computed in rows. So no polynomial may stand for a function.
    is_exact: bool,
    /// Operations before this index may not have run, or may have read rows that have changed since.
    pub reusable_from: usize,
    splat_rows: FxHashMap<u32, u32>,
    hoisted: FxHashMap<Hoisted, Value>,
}

impl Builder {
    pub fn new(mut code: Code, is_exact: bool) -> Builder {
        let first = code.scalars.len() as u32;
        code.scalars.extend([0.0, 1.0]);
        let [zero, one] = [0, 1].map(|offset| Scalar(first + offset));
        let (splat_rows, hoisted) = Default::default();
        Builder { code, zero, one, is_exact, reusable_from: 0, splat_rows, hoisted }
    }

    /// The first of some new fixed rows.
    pub fn fixed_rows(&mut self, count: usize) -> u32 {
        self.code.rows += count;
        (self.code.rows - count) as u32
    }

    /// The scalar that holds the result of some work, which is done only once however often it is asked for.
    pub fn hoist(&mut self, work: Hoisted) -> Value {
        *self.hoisted.entry(work).or_insert_with(|| {
            self.code.hoisted.push(work);
            self.code.scalars.push(0.0);
            Scalar(self.code.scalars.len() as u32 - 1)
        })
    }

    /// Appends an operation on `values`, as rows, and then on scalars or plain numbers.
    pub fn emit(&mut self, kind: Kind, target: u32, values: &[Value], numbers: &[u32]) -> Value {
        let mut operands = [0; 6];
        for (operand, &value) in operands.iter_mut().zip(values) {
            *operand = self.row_of(value);
        }
        operands[values.len()..][..numbers.len()].copy_from_slice(numbers);
        let op = Op { kind, values: values.len() as u8, target, operands };
        let ops = &mut self.code.ops;
        if !kind.gives_value() {
            self.reusable_from = ops.len();
        } else if let Some(index) =
            (self.reusable_from..ops.len()).rev().take(REUSE_WINDOW).find(|&index| ops[index] == op)
        {
            return Row(index as u32);
        }
        ops.push(op);
        Row(ops.len() as u32 - 1)
    }

    pub fn op(&mut self, kind: Kind, values: &[Value], numbers: &[u32]) -> Value {
        self.emit(kind, 0, values, numbers)
    }

    /// The operation that gives a value as a row. A scalar has to be spread over one first.
    fn row_of(&mut self, value: Value) -> u32 {
        let scalar = match value {
            Row(index) => return index,
            Scalar(scalar) => scalar,
        };
        if self.splat_rows.len() < MOST_SPLATS && !self.splat_rows.contains_key(&scalar) {
            let row = self.fixed_rows(1);
            self.splat_rows.insert(scalar, row);
            self.code.splats.push((row, scalar));
        }
        let spread = match self.splat_rows.get(&scalar) {
            Some(&row) => self.op(Kind::Load, &[], &[row]),
            None => self.op(Kind::Splat, &[], &[scalar]),
        };
        self.row_of(spread)
    }

    fn definition(&self, value: Value) -> Option<Op> {
        let Row(index) = value else { return None };
        Some(self.code.ops[index as usize])
    }

    /// What a value is the negation of.
    fn negated(&self, value: Value) -> Option<Value> {
        let op = self.definition(value)?;
        (op.kind == Kind::Negate).then_some(Row(op.operands[0]))
    }

    pub fn negate(&mut self, value: Value) -> Value {
        match value {
            Scalar(scalar) => self.hoist(Hoisted::Negate(scalar)),
            Row(_) => self.negated(value).unwrap_or_else(|| self.op(Kind::Negate, &[value], &[])),
        }
    }

    pub fn mul(&mut self, a: Value, b: Value) -> Value {
        self.apply(Opcode::Mul, &[a, b])
    }

    pub fn mad(&mut self, a: Value, b: Value, c: Value) -> Value {
        self.apply(Opcode::Mad, &[a, b, c])
    }

    pub fn saturate(&mut self, value: Value) -> Value {
        if let Scalar(_) = value {
            let raised = self.apply(Opcode::Max, &[self.zero, value]);
            return self.apply(Opcode::Min, &[raised, self.one]);
        }
        self.op(Kind::Saturate, &[value], &[])
    }

    /// The products of two to four pairs, added from the left.
    pub fn dot(&mut self, pairs: &[(Value, Value)]) -> Value {
        let row_first = |&(a, b)| if let Scalar(_) = a { (b, a) } else { (a, b) };
        let (done, sum) = match pairs.first_chunk().map(|three| three.each_ref().map(row_first)) {
            Some([(a @ Row(_), Scalar(d)), (b @ Row(_), Scalar(e)), (c @ Row(_), Scalar(f))]) => {
                (3, self.op(Kind::DotScalars, &[a, b, c], &[d, e, f]))
            }
            Some([(a, b @ Row(_)), (c, d @ Row(_)), (e, f @ Row(_))]) => {
                (3, self.op(Kind::Dot, &[a, b, c, d, e, f], &[]))
            }
            _ => (1, self.mul(pairs[0].0, pairs[0].1)),
        };
        pairs[done..].iter().fold(sum, |sum, &(a, b)| self.mad(a, b, sum))
    }

    /// One lane of a `lanewise` or `scalar` opcode. Any that has no quicker form here runs as its formula.
    pub fn apply(&mut self, opcode: Opcode, operands: &[Value]) -> Value {
        let [a, b, c] = std::array::from_fn(|index| operands.get(index).copied().unwrap_or(self.zero));
        match (opcode, a, b, c) {
            (Opcode::Mov | Opcode::Swz, ..) => a,
            // Not hoisted, since the derivative of an infinite uniform is NaN.
            (Opcode::Ddx, ..) => self.op(Kind::Ddx, &[a], &[]),
            (Opcode::Ddy, ..) => self.op(Kind::Ddy, &[a], &[]),
            (_, Scalar(a), Scalar(b), Scalar(c)) => self.hoist(Hoisted::Formula(opcode, [a, b, c])),
            (Opcode::Add, ..) => self.add(a, b),
            (Opcode::Mad, ..) => self.multiply_add(a, b, c),
            (Opcode::Sub, Scalar(a), ..) => self.op(Kind::ScalarSub, &[b], &[a]),
            (Opcode::Sub, _, Scalar(_), _) => {
                let b = self.negate(b);
                self.add(a, b)
            }
            (Opcode::Mul, Scalar(scalar), row, _) | (Opcode::Mul, row, Scalar(scalar), _) => {
                self.op(Kind::MulScalar, &[row], &[scalar])
            }
            (Opcode::Div, Scalar(a), ..) => self.op(Kind::ScalarDiv, &[b], &[a]),
            (Opcode::F2i, ..) => self.op(Kind::F2i, operands, &[]),
            (Opcode::F2u, ..) => self.op(Kind::F2u, operands, &[]),
            (Opcode::Idiv, ..) => self.op(Kind::Idiv, operands, &[]),
            (Opcode::Imod, ..) => self.op(Kind::Imod, operands, &[]),
            (Opcode::Udiv, ..) => self.op(Kind::Udiv, operands, &[]),
            (Opcode::Umod, ..) => self.op(Kind::Umod, operands, &[]),
            (Opcode::Lrp, Scalar(_), ..) => {
                let rest = self.apply(Opcode::Sub, &[self.one, a]);
                self.dot(&[(rest, c), (a, b)])
            }
            _ => match polynomial_for(opcode) {
                Some(_) if self.is_exact => self.op(Kind::SlowFormula(opcode), operands, &[]),
                Some(Kind::Pow) => self.power(a, b),
                Some(kind) => self.op(kind, operands, &[]),
                None => self.op(Kind::Formula(opcode), operands, &[]),
            },
        }
    }

    fn power(&mut self, base: Value, exponent: Value) -> Value {
        let size = self.apply(Opcode::Abs, &[base]);
        let logarithm = self.op(Kind::Lg2, &[size], &[]);
        let product = self.mul(exponent, logarithm);
        let magnitude = self.op(Kind::Ex2, &[product], &[]);
        self.op(Kind::Pow, &[base, exponent, magnitude], &[])
    }

    fn add(&mut self, a: Value, b: Value) -> Value {
        match (a, b, self.negated(a), self.negated(b)) {
            (_, _, _, Some(b)) => self.apply(Opcode::Sub, &[a, b]),
            (_, _, Some(a), _) => self.apply(Opcode::Sub, &[b, a]),
            (Scalar(scalar), row, ..) | (row, Scalar(scalar), ..) => {
                self.op(Kind::AddScalar, &[row], &[scalar])
            }
            _ => self.op(Kind::Formula(Opcode::Add), &[a, b], &[]),
        }
    }

    fn multiply_add(&mut self, a: Value, b: Value, c: Value) -> Value {
        // Of the factors, a scalar goes second and a negated row first.
        let (a, b) = if matches!(a, Scalar(_)) || self.negated(b).is_some() { (b, a) } else { (a, b) };
        match (self.negated(a), a, b, c) {
            (_, Scalar(_), Scalar(_), _) => {
                let product = self.mul(a, b);
                self.add(product, c)
            }
            (Some(a), _, Scalar(_), _) => {
                let b = self.negate(b);
                self.multiply_add(a, b, c)
            }
            (Some(a), ..) => self.op(Kind::MulSubtract, &[c, a, b], &[]),
            (_, _, Scalar(b), Scalar(c)) => self.op(Kind::MadScalars, &[a], &[b, c]),
            (_, _, Scalar(b), _) => self.op(Kind::MadByScalar, &[a, c], &[b]),
            (_, _, _, Scalar(c)) => self.op(Kind::MadScalar, &[a, b], &[c]),
            _ => self.op(Kind::Formula(Opcode::Mad), &[a, b, c], &[]),
        }
    }

    /// Adds the invocations in which a value passes a test against zero to the passing ones.
    pub fn pass_where(&mut self, test: Test, value: Value) {
        let zero = self.zero;
        let (comparison, operands) = match (test, value) {
            (Test::False, _) => return,
            (_, Scalar(scalar)) => {
                self.op(Kind::PassAll(test), &[], &[scalar]);
                return;
            }
            (Test::True, _) => return self.pass_where(test, zero),
            (Test::Less, _) => (Comparison::Less, [value, zero]),
            (Test::Equal, _) => (Comparison::Equal, [value, zero]),
            (Test::LessEqual, _) => (Comparison::LessEqual, [value, zero]),
            (Test::Greater, _) => (Comparison::Less, [zero, value]),
            (Test::GreaterEqual, _) => (Comparison::LessEqual, [zero, value]),
            // A truth value that is only tested need not be computed.
            (Test::NotEqual, _) => self.comparison(value).unwrap_or((Comparison::NotEqual, [value, zero])),
        };
        self.op(Kind::PassWhere(comparison), &operands, &[]);
    }

    /// The comparison of floats whose truth a value is, if it is one.
    fn comparison(&self, value: Value) -> Option<(Comparison, [Value; 2])> {
        let Op { kind: Kind::Formula(opcode), operands: [a, b, ..], .. } = self.definition(value)? else {
            return None;
        };
        let (a, b) = (Row(a), Row(b));
        match opcode {
            Opcode::Seq => Some((Comparison::Equal, [a, b])),
            Opcode::Sge => Some((Comparison::LessEqual, [b, a])),
            Opcode::Sgt => Some((Comparison::Less, [b, a])),
            Opcode::Sle => Some((Comparison::LessEqual, [a, b])),
            Opcode::Slt => Some((Comparison::Less, [a, b])),
            Opcode::Sne => Some((Comparison::NotEqual, [a, b])),
            _ => None,
        }
    }
}

/// The operation that comes close to an opcode whose formula is too slow, if it has one.
fn polynomial_for(opcode: Opcode) -> Option<Kind> {
    match opcode {
        Opcode::Cos => Some(Kind::Cos),
        Opcode::Ex2 => Some(Kind::Ex2),
        Opcode::Lg2 => Some(Kind::Lg2),
        Opcode::Pow => Some(Kind::Pow),
        Opcode::Sin => Some(Kind::Sin),
        _ => None,
    }
}
