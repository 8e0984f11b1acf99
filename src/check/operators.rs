//! The unary, binary and assignment operators (section 5.9).

use super::conversions::as_float;
use super::tree::{Expr, ExprKind, Type};
use super::{Checker, precision};
use crate::builtins::Operation;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::Operator;
use crate::syntax::ast;
use crate::{BasicType, ScalarKind};

/// What an operator does; `None` for `&&` and `||`.
fn operation(operator: Operator) -> Option<Operation> {
    Some(match operator {
        Operator::Plus | Operator::Increment => Operation::Add,
        Operator::Minus | Operator::Decrement => Operation::Subtract,
        Operator::Times => Operation::Multiply,
        Operator::Divide => Operation::Divide,
        Operator::Less => Operation::Less,
        Operator::LessEqual => Operation::LessEqual,
        Operator::Greater => Operation::Greater,
        Operator::GreaterEqual => Operation::GreaterEqual,
        Operator::Equal => Operation::Equal,
        Operator::NotEqual => Operation::NotEqual,
        Operator::Xor => Operation::Xor,
        Operator::Not => Operation::Not,
        Operator::Remainder => Operation::Remainder,
        Operator::BitAnd => Operation::BitAnd,
        Operator::BitOr => Operation::BitOr,
        Operator::BitXor => Operation::BitXor,
        Operator::BitNot => Operation::Complement,
        Operator::ShiftLeft => Operation::ShiftLeft,
        Operator::ShiftRight => Operation::ShiftRight,
        Operator::And | Operator::Or => return None,
    })
}

/// Whether an operator takes only integers. GLSL ES 1.00 reserves all of those.
fn is_for_integers(operator: Operator) -> bool {
    use Operator::*;
    matches!(operator, Remainder | BitAnd | BitOr | BitXor | BitNot | ShiftLeft | ShiftRight)
}

fn is_number(ty: BasicType) -> bool {
    matches!(ty.kind(), ScalarKind::Float | ScalarKind::Int | ScalarKind::Uint)
}

/// The type of an operation on each component, in which a scalar stands for all of them.
fn componentwise(left: BasicType, right: BasicType) -> Option<BasicType> {
    if left == right || right.rows() == 1 { Some(left) } else { (left.rows() == 1).then_some(right) }
}

/// The type of the product of a matrix and a matrix or a vector, which is a row on the left and a column on the right.
fn product(left: BasicType, right: BasicType) -> Option<BasicType> {
    let vector = |size| BasicType::vector(ScalarKind::Float, size);
    match (left.is_matrix(), right.is_matrix()) {
        (true, true) => {
            (left.columns() == right.rows()).then(|| BasicType::matrix(right.columns(), left.rows()))
        }
        (true, false) => (left.columns() == right.rows()).then(|| vector(left.rows())),
        (false, _) => (left.rows() == right.rows()).then(|| vector(right.columns())),
    }
}

/// The type that a binary operator gives for operands of basic types, if it takes them.
fn result_type(operator: Operator, left: BasicType, right: BasicType) -> Option<BasicType> {
    use Operator::*;
    let (is_alike, is_integer) = (left.kind() == right.kind(), left.kind().is_integer());
    match operator {
        Times
            if is_alike && (left.is_matrix() && right.rows() > 1 || right.is_matrix() && left.rows() > 1) =>
        {
            product(left, right)
        }
        Plus | Minus | Times | Divide if is_alike && is_number(left) => componentwise(left, right),
        Remainder | BitAnd | BitOr | BitXor if is_alike && is_integer => componentwise(left, right),
        ShiftLeft | ShiftRight if is_integer && right.kind().is_integer() => {
            (right.rows() == 1 || right.rows() == left.rows()).then_some(left)
        }
        _ if left != right => None,
        Less | LessEqual | Greater | GreaterEqual if is_number(left) && left.rows() == 1 => {
            Some(BasicType::Bool)
        }
        Equal | NotEqual if !left.is_sampler() => Some(BasicType::Bool),
        And | Or | Xor if left == BasicType::Bool => Some(BasicType::Bool),
        _ => None,
    }
}

#[cold]
fn reserved(operator: Operator, span: Span) -> Diagnostic {
    let help = match operator {
        Operator::Remainder => "it is GLSL ES 3.00; use `mod`, on floats",
        Operator::ShiftLeft | Operator::ShiftRight => {
            "it is GLSL ES 3.00; multiply or divide by a power of 2"
        }
        _ => "it is GLSL ES 3.00",
    };
    let message = format!("the operator `{}` is reserved", operator.spelling());
    Diagnostic::error(Code::Operands, message).at(span).with_help(help)
}

impl<'a> Checker<'a, '_> {
    #[inline]
    fn is_reserved(&self, operator: Operator) -> bool {
        is_for_integers(operator) && !self.is_300()
    }

    /// Reports an operator that this version reserves, although it has the operands that a later one wants.
    #[inline]
    fn check_reserved_operator(&mut self, operator: Operator, span: Span) {
        if self.is_reserved(operator) {
            self.allow_from_300(reserved(operator, span));
        }
    }

    /// Reports operands that an operator does not take.
    #[cold]
    fn bad_operands(&mut self, operator: Operator, operands: &[Expr<'a>], span: Span) -> Expr<'a> {
        let spelling = operator.spelling();
        let help = self.operand_help(operator, operands);
        if self.is_reserved(operator) && !self.options.leniency.version_300_features {
            // For integers, the trouble is the version.
            let is_integer = operands[0].ty.basic().is_some_and(|ty| ty.kind().is_integer());
            self.log.report(reserved(operator, span).with_optional_help(help.filter(|_| !is_integer)));
        } else if operands.iter().all(|operand| !operand.ty.is_error()) {
            let types: Vec<_> =
                operands.iter().map(|operand| format!("`{}`", self.type_name(operand.ty))).collect();
            let help = self.why_opaque(operands[0].ty).map(|why| format!("{} {why}", types[0])).or(help);
            let error = Diagnostic::error(
                Code::Operands,
                format!("`{spelling}` does not take {}", types.join(" and ")),
            );
            self.log.report(error.at(span).with_optional_help(help));
        }
        Expr::error(span)
    }

    pub(super) fn unary(&mut self, operator: Operator, operand: &ast::Expr<'a>, span: Span) -> Expr<'a> {
        let operands = std::slice::from_ref(self.kept_expr(operand));
        match (operator, operands[0].ty.basic()) {
            // A copy, so that `+x` is no l-value.
            (Operator::Plus, Some(ty)) if is_number(ty) => {
                self.apply(Operation::Construct, ty, operands, span)
            }
            (Operator::Minus, Some(ty)) if is_number(ty) => self.apply(Operation::Negate, ty, operands, span),
            (Operator::Not, Some(ty @ BasicType::Bool)) => self.apply(Operation::Not, ty, operands, span),
            (Operator::BitNot, Some(ty)) if ty.kind().is_integer() => {
                self.check_reserved_operator(operator, span);
                self.apply(Operation::Complement, ty, operands, span)
            }
            _ => self.bad_operands(operator, operands, span),
        }
    }

    pub(super) fn step(
        &mut self,
        operator: Operator,
        target: &ast::Expr<'a>,
        is_prefix: bool,
        span: Span,
    ) -> Expr<'a> {
        let target = self.kept_expr(target);
        let (Some(ty), Some(operation)) =
            (target.ty.basic().filter(|&ty| is_number(ty)), operation(operator))
        else {
            return self.bad_operands(operator, &[*target], span);
        };
        self.write(target);
        let kind = if is_prefix {
            let one = self.scalar(BasicType::vector(ty.kind(), 1), self.encoding(ty).whole(1), span);
            let value = self.arena.alloc(one);
            ExprKind::Assign { target, operation: Some(operation), value }
        } else {
            ExprKind::PostStep(target, operation)
        };
        Expr { kind, span, ..*target }
    }

    /// The type of a binary operation on basic types, after converting ints that stand beside floats.
    #[inline]
    fn binary_type(&mut self, operator: Operator, operands: &mut [Expr<'a>; 2]) -> Option<BasicType> {
        let [left, right] = operands;
        result_type(operator, left.ty.basic()?, right.ty.basic()?).or_else(|| {
            let ty = result_type(operator, as_float(left.ty).basic()?, as_float(right.ty).basic()?)?;
            [left, right]
                .into_iter()
                .all(|operand| self.convert_to_float(operand, Code::TypeMismatch))
                .then_some(ty)
        })
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &ast::Expr<'a>,
        right: &ast::Expr<'a>,
        span: Span,
    ) -> Expr<'a> {
        let operands = [self.expr(left), self.expr(right)];
        let operands = self.arena.alloc(operands);
        match (self.binary_type(operator, operands), operation(operator)) {
            (Some(ty), Some(operation)) => {
                self.check_reserved_operator(operator, span);
                self.apply(operation, ty, operands, span)
            }
            (Some(_), None) => self.short_circuit(operator == Operator::And, operands, span),
            (None, Some(operation @ (Operation::Equal | Operation::NotEqual)))
                if self.are_alike_aggregates(operands) =>
            {
                let message = |ty: &str, why: &str| {
                    format!("`{}` does not take `{ty}`, which {why}", operator.spelling())
                };
                self.check_value(operands[0].ty, Code::Operands, span, message);
                self.compare_aggregates(operation, operands, span)
            }
            (None, _) => self.bad_operands(operator, operands, span),
        }
    }

    fn short_circuit(&mut self, is_and: bool, [left, right]: &'a [Expr<'a>; 2], span: Span) -> Expr<'a> {
        let kind = match (left.constant(), right.constant()) {
            (Some(first), Some(second)) => {
                ExprKind::Constant(if (self.number(left) == Some(1.0)) == is_and { second } else { first })
            }
            _ if is_and => ExprKind::And(left, right),
            _ => ExprKind::Or(left, right),
        };
        Expr { kind, ty: left.ty, precision: None, span }
    }

    fn are_alike_aggregates(&self, [left, right]: &[Expr; 2]) -> bool {
        left.ty == right.ty
            && left.ty.basic().is_none()
            && !left.ty.is_error()
            && self.why_opaque(left.ty).is_none()
    }

    fn compare_aggregates(
        &mut self,
        operation: Operation,
        operands: &'a [Expr<'a>; 2],
        span: Span,
    ) -> Expr<'a> {
        match operands.map(|operand| operand.constant()) {
            [Some(left), Some(right)] if self.spend_on_constant(left.len() as u32, span) => self.scalar(
                BasicType::Bool,
                (self.are_equal(operands[0].ty, left, right) == (operation == Operation::Equal)).into(),
                span,
            ),
            _ => Expr {
                kind: ExprKind::Apply(operation, operands),
                ty: BasicType::Bool.into(),
                precision: None,
                span,
            },
        }
    }

    pub(super) fn assign(
        &mut self,
        operator: Option<Operator>,
        target: &ast::Expr<'a>,
        value: &ast::Expr<'a>,
        span: Span,
    ) -> Expr<'a> {
        let operands = [self.expr(target), self.expr(value)];
        let operands = self.arena.alloc(operands);
        let Expr { ty, mut precision, .. } = operands[0];
        if let Some(operator) = operator {
            // Only the value may be converted, so an int cannot be the target of a float's operation.
            let would_convert_target = as_float(ty) != ty
                && operands[1].ty.basic().is_some_and(|value| value.kind() == ScalarKind::Float);
            if would_convert_target || self.binary_type(operator, operands).map(Type::from) != Some(ty) {
                return self.bad_compound(operator, operands, span);
            }
            self.check_reserved_operator(operator, span);
            precision = precision::highest(operands);
        } else if !self.check_value(ty, Code::NotAnLValue, operands[0].span, |ty, why| {
            format!("`{ty}` {why}, so it cannot be assigned")
        }) {
            return Expr::error(span);
        } else if operands[1].ty != ty {
            let Some(value) = self.convert(operands[1], ty, Code::TypeMismatch) else {
                return Expr::error(span);
            };
            operands[1] = value;
        }
        let [target, value] = &*operands;
        self.write(target);
        self.check_range(value, target.precision);
        Expr {
            kind: ExprKind::Assign { target, operation: operator.and_then(operation), value },
            ty,
            precision,
            span,
        }
    }

    #[cold]
    fn bad_compound(&mut self, operator: Operator, operands: &[Expr<'a>; 2], span: Span) -> Expr<'a> {
        let [target, value] = operands.map(|operand| operand.ty);
        if self.is_reserved(operator) || target.is_error() || value.is_error() {
            return self.bad_operands(operator, operands, span);
        }
        let is_plain = |ty: Type| ty.basic().is_some_and(|ty| is_number(ty) && !ty.is_matrix());
        let is_arithmetic = !is_for_integers(operator) && is_plain(target) && is_plain(value);
        // The target's type is fixed, so it is the value that has to change.
        let help = match target.basic().filter(|_| is_arithmetic) {
            Some(to) if value.basic().is_some_and(|from| from.rows() == 1) => {
                self.conversion_help(&operands[1], BasicType::vector(to.kind(), 1))
            }
            Some(to) => self.conversion_help(&operands[1], to),
            // No size of vector would mend `m *= v`.
            None if target.basic().is_some_and(BasicType::is_matrix)
                && value.basic().is_some_and(|from| from.is_vector()) =>
            {
                None
            }
            None => self.operand_help(operator, operands),
        };
        let (spelling, target, value) = (operator.spelling(), self.type_name(target), self.type_name(value));
        let error = Diagnostic::error(
            Code::Operands,
            format!("`{spelling}=` does not take `{target}` and `{value}`"),
        );
        self.log.report(error.at(span).with_optional_help(help));
        Expr::error(span)
    }
}
