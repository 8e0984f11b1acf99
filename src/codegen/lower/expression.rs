//! Expressions. Each leaves its scalars on the stack.

use super::{Lowered, Lowering};
use crate::bits::Encoding;
use crate::builtins::{self, Operation, Value};
use crate::check::tree::{Expr, ExprKind};
use crate::codegen::ssa::{Accuracy, Scalar, UNUSED, Vector};
use crate::il::Mask;
use crate::{BasicType, Precision};

/// The most scalars in a basic type, and so also the most operands of a constructor: those of a `mat4`.
const MAX_COMPONENTS: usize = 16;

/// One side of `?:`, `&&` or `||`.
#[derive(Clone, Copy)]
enum Alternative<'e> {
    Evaluated(&'e Expr<'e>),
    Known(Scalar),
}

pub(super) fn basic_type(expr: &Expr) -> BasicType {
    expr.ty.basic().expect("the checker allows only basic types here")
}

impl Lowering<'_> {
    /// `inherited` is the precision of what consumes the value. An operation whose operands have none takes that.
    pub(super) fn expression(&mut self, expr: &Expr, inherited: Option<Precision>) -> Lowered {
        use Alternative::{Evaluated, Known};
        self.spend(1)?;
        let precision = expr.precision.or(inherited);
        match expr.kind {
            ExprKind::Constant(components) => {
                self.stack.extend(components.iter().map(|&bits| self.builder.constant(bits)));
                self.spend(components.len())
            }
            // These two are only shortcuts for the next case, but most operands take one of them.
            ExprKind::Variable(_) | ExprKind::Member(..)
                if let Some(first) = self.first_slot_of_value(expr) =>
            {
                let count = self.components(expr.ty);
                self.stack.extend(self.slots[first..first + count].iter().map(|slot| slot.scalar));
                self.spend(count)
            }
            ExprKind::Swizzle(base, swizzle) if let Some(first) = self.first_slot_of_value(base) => {
                let rows = &swizzle[..basic_type(expr).rows()];
                self.stack.extend(rows.iter().map(|&row| self.slots[first + usize::from(row)].scalar));
                Ok(())
            }
            ExprKind::Variable(_) | ExprKind::Member(..) | ExprKind::Index(..) | ExprKind::Swizzle(..) => {
                let (outer_slots, outer_indices) = (self.slots.len(), self.indices.len());
                let place = self.place(expr, precision)?;
                self.builder.offset = expr.span.start;
                self.read(&place)?;
                self.slots.truncate(outer_slots);
                self.indices.truncate(outer_indices);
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
            ExprKind::And(left, right) => {
                self.choose(expr, left, [Evaluated(right), Known(Scalar::ZERO)], None)
            }
            ExprKind::Or(left, right) => {
                self.choose(expr, left, [Known(Scalar::ONE), Evaluated(right)], None)
            }
            ExprKind::Choose([condition, first, second]) => {
                self.choose(expr, condition, [Evaluated(first), Evaluated(second)], precision)
            }
            ExprKind::Comma(first, second) => {
                self.effects(first)?;
                self.expression(second, precision)
            }
        }
    }

    /// Evaluates an expression, and drops its value.
    pub(super) fn effects(&mut self, expr: &Expr) -> Lowered {
        let top = self.stack.len();
        self.expression(expr, None)?;
        self.stack.truncate(top);
        Ok(())
    }

    /// Evaluates an expression that has one component, and takes its value off the stack.
    pub(super) fn scalar(&mut self, expr: &Expr) -> Lowered<Scalar> {
        self.expression(expr, None)?;
        Ok(self.stack.pop().expect("the expression has pushed a scalar"))
    }

    /// The `width` scalars that are on the stack from `first` on.
    pub(super) fn vector_on_stack(&self, first: usize, width: usize) -> Vector {
        let mut vector = UNUSED;
        Mask::first(width).iter().for_each(|lane| vector[lane] = self.stack[first + lane]);
        vector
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
            self.apply(operation, basic_type(expr), precision, top, operands.iter().map(basic_type));
            return Ok(());
        }
        // Structs and arrays can only be compared.
        let encodings = operands[0].ty.encodings(self.unit.structs, self.unit.dialect);
        let (a, b) = self.stack[top..].split_at(self.components(operands[0].ty));
        self.builder.accuracy = Accuracy::Exact;
        let truth = builtins::compare(&mut self.builder, operation, &encodings, a, b);
        self.stack.truncate(top);
        self.stack.push(truth);
        Ok(())
    }

    /// Replaces the operands, which are on the stack from `top` on, by the result of an operation on basic types.
    #[inline(never)] // Keeps its arrays out of the frames that recurse.
    fn apply(
        &mut self,
        operation: Operation,
        result_type: BasicType,
        precision: Option<Precision>,
        top: usize,
        operand_types: impl ExactSizeIterator<Item = BasicType> + Clone,
    ) {
        // The value of a constructor such as `vec4(v.xy, a, b)` is on the stack already.
        let only_concatenates = operation == Operation::Construct
            && self.stack.len() - top >= result_type.components()
            && operand_types.clone().all(|ty| ty.kind() == result_type.kind() && !ty.is_matrix());
        if only_concatenates {
            return self.stack.truncate(top + result_type.components());
        }
        if self.options.probe_domains {
            self.probe_domain(operation, top, &operand_types.clone().collect::<Vec<_>>());
        }
        // Only a constructor can have more than a few operands.
        let none = Value { ty: result_type, scalars: &[][..] };
        let operands: &mut [_] = match operand_types.len() {
            count @ ..=3 => &mut [none; 3][..count],
            count => &mut [none; MAX_COMPONENTS][..count],
        };
        let mut rest = &self.stack[top..];
        for (operand, ty) in operands.iter_mut().zip(operand_types) {
            (operand.scalars, rest) = rest.split_at(ty.components());
            operand.ty = ty;
        }

        // Only the result is sure to fit `lowp`'s range of -2 to 2. A product with a matrix has partial sums.
        let has_intermediates = operation.has_intermediates()
            || operation == Operation::Multiply && operands.iter().any(|operand| operand.ty.is_matrix());
        let precision = precision.map(|own| if has_intermediates { own.max(Precision::Medium) } else { own });
        self.builder.accuracy = self.accuracy_of(result_type.kind(), precision);
        let result = &mut [Scalar::ZERO; MAX_COMPONENTS][..result_type.components()];
        builtins::apply(&mut self.builder, self.unit.dialect, operation, result_type, operands, result);
        if self.unit.dialect.encoding(result_type.kind()) != Encoding::Float {
            // It may be a bit cast.
            let vector = [0, 1, 2, 3].map(|row| result[row.min(result.len() - 1)]);
            result.copy_from_slice(
                &self.builder.as_integers(Mask::first(result.len()), vector)[..result.len()],
            );
        }
        self.stack.truncate(top);
        self.stack.extend_from_slice(result);
    }

    /// `target = value`, or with an operation `target op= value`. Without a value, `target++` or `target--`.
    fn assign(
        &mut self,
        expr: &Expr,
        target: &Expr,
        operation: Option<Operation>,
        value: Option<&Expr>,
    ) -> Lowered {
        let (top, outer_indices) = (self.stack.len(), self.indices.len());
        let place = self.place(target, None)?;
        if let Some(value) = value {
            self.expression(value, target.precision)?;
        }
        self.builder.offset = expr.span.start;
        // Where the target's new value is on the stack. The expression's own value is always at `top`.
        let mut new_value = top;
        if let Some(operation) = operation {
            // The target is read after the right side has had its effects, but is the left operand.
            let right_side = self.stack.len() - top;
            self.read(&place)?;
            self.stack[top..].rotate_left(right_side);
            let ty = basic_type(target);
            if value.is_none() {
                // The old value stays at `top`, and the operands are a copy of it and 1.
                new_value = self.stack.len();
                self.stack.extend_from_within(top..);
                self.stack.push(self.builder.constant(self.unit.dialect.encoding(ty.kind()).whole(1)));
            }
            let right_type = value.map_or(BasicType::vector(ty.kind(), 1), basic_type);
            let precision = target.precision.max(value.and_then(|value| value.precision));
            self.apply(operation, ty, precision, new_value, [ty, right_type].into_iter());
        }
        self.write(&place, new_value)?;
        self.stack.truncate(top + self.components(target.ty));
        self.indices.truncate(outer_indices);
        Ok(())
    }

    /// Evaluates the first alternative if `condition` holds, and otherwise the second.
    fn choose(
        &mut self,
        expr: &Expr,
        condition: &Expr,
        [first, second]: [Alternative; 2],
        precision: Option<Precision>,
    ) -> Lowered {
        let truth = self.scalar(condition)?;
        if truth.is_constant() {
            return self.alternative(if truth.is_either_zero() { second } else { first }, precision);
        }
        // The result goes through slots, so that the branch merges it as it would a variable.
        let (top, result) = (self.stack.len(), self.add_zero_value(expr.ty, precision)?);
        self.builder.offset = expr.span.start;
        self.open_branch(truth);
        self.alternative(first, precision)?;
        self.pop_into_slots(top, result);
        self.switch_arms()?;
        self.alternative(second, precision)?;
        self.pop_into_slots(top, result);
        self.close_branch()?;
        self.stack.extend(self.slots.drain(result..).map(|slot| slot.scalar));
        Ok(())
    }

    fn alternative(&mut self, alternative: Alternative, precision: Option<Precision>) -> Lowered {
        match alternative {
            Alternative::Evaluated(expr) => self.expression(expr, precision)?,
            Alternative::Known(scalar) => self.stack.push(scalar),
        }
        Ok(())
    }
}
