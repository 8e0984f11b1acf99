//! Expressions: which method checks each kind, and the operators.

use super::conversions::as_float;
use super::scope::Symbol;
use super::tree::{Element, Expr, ExprKind, Storage, Type};
use super::{Checker, Dependence, precision};
use crate::builtins::{self, Operation};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::Operator;
use crate::syntax::ast::{self, Identifier};
use crate::{BasicType, ScalarKind};

/// What an operator does; `None` for `&&`, `||`, and those that are reserved.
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
        _ => return None,
    })
}

fn is_number(ty: BasicType) -> bool {
    matches!(ty.kind(), ScalarKind::Float | ScalarKind::Int)
}

/// The type that a binary operator gives for operands of basic types, if it takes them (section 5.9).
fn result_type(operator: Operator, left: BasicType, right: BasicType) -> Option<BasicType> {
    use Operator::*;
    match operator {
        Plus | Minus | Times | Divide if is_number(left) && left.kind() == right.kind() => {
            if left == right || right.rows() == 1 {
                Some(left)
            } else if left.rows() == 1 {
                Some(right)
            } else {
                let vector = if left.is_matrix() { right } else { left };
                (operator == Times && left.rows() == right.rows()).then_some(vector)
            }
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

impl<'a> Checker<'a, '_> {
    /// Checks an expression, and keeps the result in the arena.
    pub(super) fn kept_expr(&mut self, expr: &ast::Expr<'a>) -> &'a Expr<'a> {
        let expr = self.expr(expr);
        self.arena.alloc(expr)
    }

    /// Checks an expression. A name is the commonest kind, so it is dealt with before the general case.
    #[inline]
    pub(super) fn expr(&mut self, expr: &ast::Expr<'a>) -> Expr<'a> {
        match expr.kind {
            ast::ExprKind::Name(name) => self.name(Identifier { name, span: expr.span }),
            _ => self.any_expr(expr),
        }
    }

    fn any_expr(&mut self, mut expr: &ast::Expr<'a>) -> Expr<'a> {
        use ast::ExprKind::*;
        while let Parenthesized(inner) = expr.kind {
            expr = inner;
        }
        let span = expr.span;
        match &expr.kind {
            &Name(name) => self.name(Identifier { name, span }),
            &Literal(ty, value) => self.scalar(ty, value, span),
            Parenthesized(_) => unreachable!("parentheses were removed"),
            Construct(ty, arguments) => self.construct(*ty, arguments, span),
            Call(name, arguments) => self.call(*name, arguments, span),
            Index(base, index) => self.index(base, index, span),
            Field(base, name) => self.field(base, *name, span),
            &Prefix(operator @ (Operator::Increment | Operator::Decrement), operand) => {
                self.step(operator, operand, true, span)
            }
            &Postfix(operator, operand) => self.step(operator, operand, false, span),
            &Prefix(operator, operand) => self.unary(operator, operand, span),
            &Binary(operator, left, right) => self.binary(operator, left, right, span),
            &Assign(operator, target, value) => self.assign(operator, target, value, span),
            Choose(condition, first, second) => self.choose([condition, first, second], span),
            Sequence(first, second) => self.sequence(first, second, span),
        }
    }

    /// Reports an error, and gives an expression about which nothing more will be said.
    #[cold]
    pub(super) fn fail(&mut self, code: Code, span: Span, message: impl Into<String>) -> Expr<'a> {
        self.log.error(code, span, message);
        Expr::error(span)
    }

    pub(super) fn name(&mut self, name: Identifier) -> Expr<'a> {
        let Symbol::Variable(id) = self.look_up(name) else {
            self.misused(name, "a variable");
            return Expr::error(name.span);
        };
        let (variable, facts) = (&mut self.variables[id], &mut self.facts[id]);
        (variable.used, facts.uses) = (true, facts.uses + 1);
        self.dependence = self.dependence.max(match variable.storage {
            Storage::Constant => Dependence::Constants,
            Storage::Uniform | Storage::Global if !facts.is_built_in_uniform => Dependence::Globals,
            _ if facts.is_loop_index => Dependence::LoopIndices,
            _ => Dependence::Anything,
        });
        let kind = facts.value.map_or(ExprKind::Variable(id), ExprKind::Constant);
        Expr { kind, ty: variable.ty, precision: variable.precision, span: name.span }
    }

    /// Reports operands that an operator does not take.
    #[cold]
    fn bad_operands(&mut self, operator: Operator, operands: &[Expr<'a>], span: Span) -> Expr<'a> {
        let spelling = operator.spelling();
        if operation(operator).is_none() && !matches!(operator, Operator::And | Operator::Or) {
            let help =
                if operator == Operator::Remainder { "use `mod`, on floats" } else { "it is GLSL ES 3.00" };
            let error = Diagnostic::error(Code::Operands, format!("the operator `{spelling}` is reserved"));
            self.log.report(error.at(span).with_help(help));
        } else if operands.iter().all(|operand| !operand.ty.is_error()) {
            let types: Vec<_> =
                operands.iter().map(|operand| format!("`{}`", self.type_name(operand.ty))).collect();
            let is_vector = operands[0].ty.basic().is_some_and(|ty| ty.rows() > 1 && !ty.is_matrix());
            let help = match (operator, self.why_opaque(operands[0].ty)) {
                (_, Some(why)) => Some(format!("{} {why}", types[0])),
                (Operator::Not, _) if is_vector => Some("for a vector of truth values, use `not`".to_owned()),
                _ if is_vector && operator.precedence() == Operator::Less.precedence() => {
                    Some("for vectors, use `lessThan` and its kin".to_owned())
                }
                _ => None,
            };
            let error = Diagnostic::error(
                Code::Operands,
                format!("`{spelling}` does not take {}", types.join(" and ")),
            );
            self.log.report(error.at(span).with_optional_help(help));
        }
        Expr::error(span)
    }

    fn unary(&mut self, operator: Operator, operand: &ast::Expr<'a>, span: Span) -> Expr<'a> {
        let operands = std::slice::from_ref(self.kept_expr(operand));
        match (operator, operands[0].ty.basic()) {
            // A copy, so that `+x` is no l-value.
            (Operator::Plus, Some(ty)) if is_number(ty) => {
                self.apply(Operation::Construct, ty, operands, span)
            }
            (Operator::Minus, Some(ty)) if is_number(ty) => self.apply(Operation::Negate, ty, operands, span),
            (Operator::Not, Some(ty @ BasicType::Bool)) => self.apply(Operation::Not, ty, operands, span),
            _ => self.bad_operands(operator, operands, span),
        }
    }

    fn step(&mut self, operator: Operator, target: &ast::Expr<'a>, is_prefix: bool, span: Span) -> Expr<'a> {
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

    fn binary(
        &mut self,
        operator: Operator,
        left: &ast::Expr<'a>,
        right: &ast::Expr<'a>,
        span: Span,
    ) -> Expr<'a> {
        let operands = [self.expr(left), self.expr(right)];
        let operands = self.arena.alloc(operands);
        match (self.binary_type(operator, operands), operation(operator)) {
            (Some(ty), Some(operation)) => self.apply(operation, ty, operands, span),
            (Some(_), None) => self.short_circuit(operator == Operator::And, operands, span),
            (None, Some(operation @ (Operation::Equal | Operation::NotEqual)))
                if self.are_alike_structs(operands) =>
            {
                self.compare_structs(operation, operands, span)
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

    fn are_alike_structs(&self, [left, right]: &[Expr; 2]) -> bool {
        left.ty == right.ty
            && matches!(left.ty.element, Element::Struct(_))
            && self.why_opaque(left.ty).is_none()
    }

    fn compare_structs(&mut self, operation: Operation, operands: &'a [Expr<'a>; 2], span: Span) -> Expr<'a> {
        match operands.map(|operand| operand.constant()) {
            [Some(left), Some(right)] if self.spend_on_constant(left.len() as u32, span) => self.scalar(
                BasicType::Bool,
                (builtins::are_equal(left, right) == (operation == Operation::Equal)).into(),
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

    fn assign(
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
            let would_convert_target = as_float(ty) != ty && as_float(operands[1].ty) == operands[1].ty;
            if would_convert_target || self.binary_type(operator, operands).map(Type::from) != Some(ty) {
                return self.bad_compound(operator, operands, span);
            }
            precision = precision::highest(operands);
        } else if let Some(why) = self.why_opaque(ty) {
            return self.fail(
                Code::NotAnLValue,
                operands[0].span,
                format!("`{}` {why}, so it cannot be assigned", self.type_name(ty)),
            );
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
        if operation(operator).is_none() || target.is_error() || value.is_error() {
            return self.bad_operands(operator, operands, span);
        }
        let (spelling, target, value) = (operator.spelling(), self.type_name(target), self.type_name(value));
        self.fail(Code::Operands, span, format!("`{spelling}=` does not take `{target}` and `{value}`"))
    }

    fn choose(&mut self, parts: [&ast::Expr<'a>; 3], span: Span) -> Expr<'a> {
        let parts = [self.expr(parts[0]), self.expr(parts[1]), self.expr(parts[2])];
        let parts = self.arena.alloc(parts);
        self.finish_choice(parts, span)
    }

    /// This is apart from [`Checker::choose`] so that its locals are not on the stack during the recursion.
    #[inline(never)]
    fn finish_choice(&mut self, parts: &'a mut [Expr<'a>; 3], span: Span) -> Expr<'a> {
        let [condition, first, second] = parts;
        if !self.check_condition(condition, Code::ChoiceCondition)
            || first.ty.is_error()
            || second.ty.is_error()
        {
            return Expr::error(span);
        }
        if first.ty != second.ty {
            if as_float(first.ty) != as_float(second.ty) {
                let (first, second) = (self.type_name(first.ty), self.type_name(second.ty));
                return self.fail(
                    Code::ChoiceTypes,
                    span,
                    format!("the two choices differ in type: `{first}` and `{second}`"),
                );
            }
            if !self.convert_to_float(first, Code::ChoiceTypes)
                || !self.convert_to_float(second, Code::ChoiceTypes)
            {
                return Expr::error(span);
            }
        }
        let ty = first.ty;
        if let Some(why) = self.why_opaque(ty).filter(|_| ty.element != Element::Void) {
            return self.fail(
                Code::Operands,
                span,
                format!("`?:` does not take `{}`, which {why}", self.type_name(ty)),
            );
        }
        let precision = precision::highest(&parts[1..]);
        let kind = match parts.map(|part| part.constant()) {
            [Some(_), Some(first), Some(second)] => {
                ExprKind::Constant(if self.number(&parts[0]) == Some(1.0) { first } else { second })
            }
            _ => ExprKind::Choose(parts),
        };
        Expr { kind, ty, precision, span }
    }

    fn sequence(&mut self, first: &ast::Expr<'a>, second: &ast::Expr<'a>, span: Span) -> Expr<'a> {
        let (first, second) = (self.kept_expr(first), self.kept_expr(second));
        if let Some(part) =
            [first, second].into_iter().find(|part| part.ty.length > 0 || self.has_sampler(part.ty))
        {
            return self.fail(
                Code::Operands,
                part.span,
                format!("`,` does not take `{}`", self.type_name(part.ty)),
            );
        }
        let is_constant = first.constant().is_some() && second.constant().is_some();
        let kind = if is_constant { second.kind } else { ExprKind::Comma(first, second) };
        if first.ty.is_error() { Expr::error(span) } else { Expr { kind, span, ..*second } }
    }
}
