//! Expressions. Each leaves its lanes on the stack.

use super::variables::float_precision;
use super::{Lowered, Lowering};
use crate::builtins::{self, Detail, Lookup, Machine, Operation, Value};
use crate::check::tree::{Expr, ExprKind};
use crate::codegen::ssa::{Lane, Node, Op, Vector, Window, first_lanes};
use crate::il::{File, Opcode, Target};
use crate::{BasicType, Diagnostic, Precision};

fn basic(expr: &Expr) -> BasicType {
    expr.ty.basic().expect("the checker allows only basic types here")
}

impl Lowering<'_> {
    /// `inherited` is the consumer's precision, for an operation whose operands have none.
    pub(super) fn expression(&mut self, expr: &Expr, inherited: Option<Precision>) -> Lowered {
        self.spend(1)?;
        let precision = expr.precision.or(inherited);
        match expr.kind {
            ExprKind::Constant(values) => {
                self.stack.extend(values.iter().map(|&value| self.builder.constant(value.float())));
                self.spend(values.len())
            }
            // Most operands are one of these two, and need no place.
            ExprKind::Variable(_) | ExprKind::Member(..) if let Some(first) = self.plain_slot(expr) => {
                let count = self.components(expr.ty);
                self.stack.extend(self.slots[first..first + count].iter().map(|slot| slot.lane));
                self.spend(count)
            }
            ExprKind::Swizzle(base, swizzle) if let Some(first) = self.plain_slot(base) => {
                self.stack.extend(
                    swizzle[..basic(expr).rows()]
                        .iter()
                        .map(|&row| self.slots[first + usize::from(row)].lane),
                );
                Ok(())
            }
            ExprKind::Variable(_) | ExprKind::Member(..) | ExprKind::Index(..) | ExprKind::Swizzle(..) => {
                let (slots, terms) = (self.slots.len(), self.terms.len());
                let place = self.place(expr, precision)?;
                self.builder.offset = expr.span.start;
                self.read(&place)?;
                self.slots.truncate(slots);
                self.terms.truncate(terms);
                Ok(())
            }
            ExprKind::Apply(operation, operands) => self.operation(expr, operation, operands, precision),
            ExprKind::Lookup(lookup, arguments) => self.lookup(expr, lookup, arguments),
            ExprKind::Aggregate(members) => {
                members.iter().try_for_each(|member| self.expression(member, None))
            }
            ExprKind::Call(function, arguments) => self.call(expr, function, arguments),
            ExprKind::Assign { target, operation, value } => {
                self.assign(expr, target, operation, Some(value))
            }
            ExprKind::PostStep(target, operation) => self.assign(expr, target, Some(operation), None),
            ExprKind::And(left, right) => self.choose(expr, left, [Ok(right), Err(Lane::ZERO)], None),
            ExprKind::Or(left, right) => self.choose(expr, left, [Err(Lane::ONE), Ok(right)], None),
            ExprKind::Choose([condition, first, second]) => {
                self.choose(expr, condition, [Ok(first), Ok(second)], precision)
            }
            ExprKind::Comma(first, second) => {
                self.effects(first)?;
                self.expression(second, precision)
            }
        }
    }

    /// Evaluates an expression and drops its value.
    pub(super) fn effects(&mut self, expr: &Expr) -> Lowered {
        let top = self.stack.len();
        self.expression(expr, None)?;
        self.stack.truncate(top);
        Ok(())
    }

    /// Evaluates a scalar, and takes it off the stack.
    pub(super) fn scalar(&mut self, expr: &Expr) -> Lowered<Lane> {
        self.expression(expr, None)?;
        Ok(self.stack.pop().expect("a scalar has one lane"))
    }

    fn operation(
        &mut self,
        expr: &Expr,
        operation: Operation,
        operands: &[Expr],
        precision: Option<Precision>,
    ) -> Lowered {
        let top = self.stack.len();
        for operand in operands {
            self.expression(operand, precision)?;
        }
        self.builder.offset = expr.span.start;
        if operands[0].ty.basic().is_some() {
            self.apply(operation, basic(expr), precision, top, operands.iter().map(basic));
            return Ok(());
        }
        let opcode = if operation == Operation::Equal { Opcode::Seq } else { Opcode::Sne };
        let (a, b) = self.stack[top..].split_at(self.components(operands[0].ty));
        self.builder.precision = None;
        let truth = builtins::compare(&mut self.builder, opcode, a, b);
        self.stack.truncate(top);
        self.stack.push(truth);
        Ok(())
    }

    /// Replaces operands of these types, on the stack from `top`, by the result.
    #[inline(never)] // Keeps its arrays out of the frames that recurse.
    fn apply(
        &mut self,
        operation: Operation,
        ty: BasicType,
        precision: Option<Precision>,
        top: usize,
        types: impl Iterator<Item = BasicType> + Clone,
    ) {
        let only_renames = operation == Operation::Construct
            && self.stack.len() - top >= ty.components()
            && types.clone().all(|from| from.kind() == ty.kind() && !from.is_matrix());
        if only_renames {
            return self.stack.truncate(top + ty.components());
        }
        let mut operands = [Value { ty, lanes: &[][..] }; 16];
        let (mut rest, mut count) = (&self.stack[top..], 0);
        for (operand, ty) in operands.iter_mut().zip(types) {
            let (lanes, after) = rest.split_at(ty.components());
            (*operand, rest, count) = (Value { ty, lanes }, after, count + 1);
        }
        let result = &mut [Lane::ZERO; 16][..ty.components()];
        // Only the result has to fit `lowp`'s range of -2 to 2. A product with a matrix has partial sums.
        let has_intermediates = operation.has_intermediates()
            || operation == Operation::Multiply && operands[..count].iter().any(|it| it.ty.is_matrix());
        let precision = precision.map(|own| if has_intermediates { own.max(Precision::Medium) } else { own });
        self.builder.precision = float_precision(ty.kind(), precision);
        builtins::apply(&mut self.builder, operation, ty, &operands[..count], result);
        self.stack.truncate(top);
        self.stack.extend_from_slice(result);
    }

    /// An assignment; without a `value`, `target++` or `target--`.
    fn assign(
        &mut self,
        expr: &Expr,
        target: &Expr,
        operation: Option<Operation>,
        value: Option<&Expr>,
    ) -> Lowered {
        let (top, terms) = (self.stack.len(), self.terms.len());
        let place = self.place(target, None)?;
        if let Some(value) = value {
            self.expression(value, target.precision)?;
        }
        self.builder.offset = expr.span.start;
        let mut result = top;
        if let Some(operation) = operation {
            let (ty, operand) = (basic(target), self.stack.len() - top);
            self.read(&place)?;
            self.stack[top..].rotate_left(operand);
            if value.is_none() {
                result = self.stack.len();
                self.stack.extend_from_within(top..);
                self.stack.push(Lane::ONE);
            }
            let precision = target.precision.max(value.and_then(|value| value.precision));
            let other = value.map_or(BasicType::vector(ty.kind(), 1), basic);
            self.apply(operation, ty, precision, result, [ty, other].into_iter());
        }
        self.write(&place, result)?;
        self.stack.truncate(top + self.components(target.ty));
        self.terms.truncate(terms);
        Ok(())
    }

    /// Evaluates only the arm that `condition` picks. An arm is an expression or a known lane.
    fn choose(
        &mut self,
        expr: &Expr,
        condition: &Expr,
        arms: [Result<&Expr, Lane>; 2],
        precision: Option<Precision>,
    ) -> Lowered {
        let evaluate = |lowering: &mut Self, arm| match arm {
            Ok(arm) => lowering.expression(arm, precision),
            Err(lane) => {
                lowering.stack.push(lane);
                Ok(())
            }
        };
        let truth = self.scalar(condition)?;
        if truth.is_constant() {
            return evaluate(self, arms[usize::from(truth.is_zero())]);
        }
        let (top, first) = (self.stack.len(), self.add_value(expr.ty, precision)?);
        self.builder.offset = expr.span.start;
        self.open_branch(truth);
        for (place, arm) in arms.into_iter().enumerate() {
            evaluate(self, arm)?;
            (top..self.stack.len()).for_each(|lane| self.set(first + lane - top, self.stack[lane]));
            self.stack.truncate(top);
            if place == 0 { self.switch_branch()? } else { self.close_branch()? }
        }
        self.stack.extend(self.slots.drain(first..).map(|slot| slot.lane));
        Ok(())
    }

    fn lookup(&mut self, expr: &Expr, lookup: Lookup, arguments: &[Expr]) -> Lowered {
        let top = self.stack.len();
        let mut operands = [[Lane::ZERO; 4]; 4];
        for (operand, argument) in operands.iter_mut().zip(arguments) {
            self.expression(argument, None)?;
            *operand = self.vector_at(top, self.stack.len() - top);
            self.stack.truncate(top);
        }
        let [[sampler, ..], mut coordinate, third, fourth] = operands;
        let Some(target) = Target::of(basic(&arguments[0])) else {
            return Err(Diagnostic::internal("this lookup has no sampler").at(expr.span).into());
        };
        self.builder.offset = expr.span.start;
        let divisor = coordinate[basic(&arguments[1]).rows() - 1];
        let (opcode, w) = match lookup.detail {
            Detail::Implicit if lookup.projective && divisor != Lane::ONE => (Opcode::Txp, divisor),
            Detail::Implicit => (Opcode::Tex, Lane::ZERO),
            Detail::Bias => (Opcode::Txb, third[0]),
            Detail::Level => (Opcode::Txl, third[0]),
            Detail::Gradients => (Opcode::Txd, Lane::ZERO),
        };
        if lookup.projective && lookup.detail != Detail::Implicit {
            // The quotient is the lookup's own intermediate, and need not fit `lowp`.
            self.builder.precision = arguments[1].precision.map(|own| own.max(Precision::Medium));
            coordinate =
                self.builder.binary(Opcode::Div, first_lanes(target.dimensions()), coordinate, [divisor; 4]);
        }
        coordinate[3] = w;
        self.builder.precision = expr.precision.or(arguments[0].precision);
        let color = self.sample(sampler, opcode, target, &[coordinate, third, fourth])?;
        self.stack.extend(color);
        Ok(())
    }

    /// A sampler that selects chose has no register, so each candidate is sampled and the colours are chosen.
    fn sample(
        &mut self,
        sampler: Lane,
        opcode: Opcode,
        target: Target,
        operands: &[Vector; 3],
    ) -> Lowered<Vector> {
        self.spend(1)?;
        if let Some((Opcode::Cmp, [test, first, second])) = self.builder.graph.definition(sampler) {
            let first = self.sample(first, opcode, target, operands)?;
            let second = self.sample(second, opcode, target, operands)?;
            return Ok(self.builder.compute(Opcode::Cmp, 15, [[test; 4], first, second]));
        }
        let (window, address) = match sampler.node().map(|id| &self.builder.graph[id]) {
            Some(&Node { op: Op::View(window), address, .. }) => (window, address),
            None if sampler.file() == Some(File::Sampler) => (
                Window { file: File::Sampler, index: sampler.index() as u16, length: 1, stride: 1 },
                Lane::ZERO,
            ),
            _ => return Err(Diagnostic::internal("this lookup has lost its sampler").at(self.here()).into()),
        };
        let node = Node { address, ..Node::new(Op::Lookup(opcode, target, window), 15, *operands) };
        Ok(self.builder.intern(node).lanes())
    }
}
