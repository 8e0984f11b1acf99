//! Choosing micro-operations. Whatever depends only on uniforms and constants is hoisted out of the draw.

use super::{Code, Hoisted, Kind, Op};
use crate::il::Opcode;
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
    minus_one: Value,
    /// Polynomials may not stand for functions, since a result must not depend on whether it is hoisted.
    is_exact: bool,
    /// Operations before this index may not have run, or may have read rows that have changed since.
    pub reusable_from: usize,
    splat_rows: FxHashMap<u32, u32>,
    hoisted: FxHashMap<(Opcode, [u32; 3]), Value>,
}

impl Builder {
    pub fn new(mut code: Code, is_exact: bool) -> Builder {
        let first = code.scalars.len() as u32;
        code.scalars.extend([0.0, 1.0, -1.0]);
        let [zero, one, minus_one] = [0, 1, 2].map(|offset| Scalar(first + offset));
        let (splat_rows, hoisted) = Default::default();
        Builder { code, zero, one, minus_one, is_exact, reusable_from: 0, splat_rows, hoisted }
    }

    /// The first of some new fixed rows.
    pub fn fixed_rows(&mut self, count: usize) -> u32 {
        self.code.rows += count;
        (self.code.rows - count) as u32
    }

    pub fn hoist(&mut self, work: Hoisted) -> Value {
        self.code.hoisted.push(work);
        self.code.scalars.push(0.0);
        Scalar(self.code.scalars.len() as u32 - 1)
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
        (op.kind == Kind::MulScalar && Scalar(op.operands[1]) == self.minus_one)
            .then_some(Row(op.operands[0]))
    }

    pub fn negate(&mut self, value: Value) -> Value {
        self.negated(value).unwrap_or_else(|| self.mul(value, self.minus_one))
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

    /// One lane of an opcode that [`eval::scalar`](crate::il::eval::scalar) defines.
    pub fn apply(&mut self, opcode: Opcode, operands: &[Value]) -> Value {
        let [a, b, c] = std::array::from_fn(|index| operands.get(index).copied().unwrap_or(self.zero));
        let kind = match (opcode, a, b, c) {
            (Opcode::Mov | Opcode::Swz, ..) => return a,
            (Opcode::Sfl, ..) => return self.zero,
            (Opcode::Str, ..) => return self.one,
            // Not hoisted, since the derivative of an infinite uniform is NaN.
            (Opcode::Ddx, ..) => Kind::Ddx,
            (Opcode::Ddy, ..) => Kind::Ddy,
            (_, Scalar(a), Scalar(b), Scalar(c)) => {
                let known = self.hoisted.get(&(opcode, [a, b, c])).copied();
                let result = known.unwrap_or_else(|| self.hoist(Hoisted::Eval(opcode, [a, b, c])));
                self.hoisted.insert((opcode, [a, b, c]), result);
                return result;
            }
            (Opcode::Cos | Opcode::Ex2 | Opcode::Lg2 | Opcode::Pow | Opcode::Sin, ..) if self.is_exact => {
                return self.op(Kind::Exact, &[a, b], &[opcode as u32]);
            }
            (Opcode::Add, ..) => return self.add(a, b),
            (Opcode::Mad, ..) => return self.multiply_add(a, b, c),
            (Opcode::Sub, Scalar(a), ..) => return self.op(Kind::ScalarSub, &[b], &[a]),
            (Opcode::Sub, _, Scalar(_), _) => {
                let b = self.negate(b);
                return self.add(a, b);
            }
            (Opcode::Mul, Scalar(scalar), row, _) | (Opcode::Mul, row, Scalar(scalar), _) => {
                return self.op(Kind::MulScalar, &[row], &[scalar]);
            }
            (Opcode::Div, Scalar(a), ..) => return self.op(Kind::ScalarDiv, &[b], &[a]),
            (Opcode::Rcp, ..) => return self.apply(Opcode::Div, &[self.one, a]),
            (Opcode::Sge, ..) => return self.apply(Opcode::Sle, &[b, a]),
            (Opcode::Sgt, ..) => return self.apply(Opcode::Slt, &[b, a]),
            (Opcode::Lrp, Scalar(_), ..) => {
                let rest = self.apply(Opcode::Sub, &[self.one, a]);
                return self.dot(&[(rest, c), (a, b)]);
            }
            _ => plain_kind(opcode),
        };
        self.op(kind, operands, &[])
    }

    fn add(&mut self, a: Value, b: Value) -> Value {
        match (a, b, self.negated(a), self.negated(b)) {
            (_, _, _, Some(b)) => self.apply(Opcode::Sub, &[a, b]),
            (_, _, Some(a), _) => self.apply(Opcode::Sub, &[b, a]),
            (Scalar(scalar), row, ..) | (row, Scalar(scalar), ..) => {
                self.op(Kind::AddScalar, &[row], &[scalar])
            }
            _ => self.op(Kind::Add, &[a, b], &[]),
        }
    }

    fn multiply_add(&mut self, a: Value, b: Value, c: Value) -> Value {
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
            _ => self.op(Kind::Mad, &[a, b, c], &[]),
        }
    }

    /// Adds the invocations where a comparison, `SEQ` to `SNE`, holds to the passing ones.
    pub fn pass_where(&mut self, comparison: Opcode, a: Value, b: Value) {
        // A truth value that is only tested need not be computed.
        let truth = self.definition(a).filter(|_| b == self.zero && comparison == Opcode::Sne);
        let is_comparison = |op: &Op| matches!(op.kind, Kind::Seq | Kind::Sle | Kind::Slt | Kind::Sne);
        let result =
            if truth.as_ref().is_some_and(is_comparison) { a } else { self.apply(comparison, &[a, b]) };
        match result {
            Scalar(scalar) => self.op(Kind::PassAll, &[], &[scalar]),
            Row(index) => {
                let Op { kind, operands: [a, b, ..], .. } = self.code.ops[index as usize];
                let kind = match kind {
                    Kind::Seq => Kind::PassEqual,
                    Kind::Sle => Kind::PassLessEqual,
                    Kind::Slt => Kind::PassLess,
                    Kind::Sne => Kind::PassNotEqual,
                    _ => unreachable!("{kind:?} is no comparison"),
                };
                self.op(kind, &[Row(a), Row(b)], &[])
            }
        };
    }
}

/// The operation of the same name as an opcode.
fn plain_kind(opcode: Opcode) -> Kind {
    macro_rules! same_name {
        ($($name:ident)*) => {
            match opcode {
                $(Opcode::$name => Kind::$name,)*
                _ => unreachable!("{opcode:?} is lowered to other opcodes"),
            }
        };
    }
    same_name!(Abs Arl Cmp Cos Div Ex2 Flr Frc Lg2 Lrp Max Min Mul Pow Rsq Seq Sin Sle Slt Sne Sqrt Ssg Sub Trunc)
}
