//! Expressions: which method checks each kind, and names, `?:` and the comma.

use super::conversions::as_float;
use super::scope::Symbol;
use super::tree::{Element, Expr, ExprKind, Storage, Type, VariableId};
use super::{Checker, Dependence, precision};
use crate::diagnostic::{Code, Span};
use crate::syntax::Operator;
use crate::syntax::ast::{self, Identifier};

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
            ConstructArray(ty, arguments) => self.construct_array(ty, arguments, span),
            Call(name, arguments) => self.call(*name, arguments, span),
            Index(base, index) => self.index(base, index, span),
            EmptyBrackets => self.fail(Code::Syntax, span, "expected an index between the brackets"),
            Field(base, name) => self.field(base, *name, span),
            Method(base, name) => self.method(base, *name, span),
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
        match self.look_up(name) {
            Symbol::Variable(id) => self.variable(id, name.span),
            Symbol::BlockMember(block, index) => self.block_member(block, index, name.span),
            _ => {
                self.misused(name, "a variable");
                Expr::error(name.span)
            }
        }
    }

    /// A use of a variable.
    #[inline(always)]
    pub(super) fn variable(&mut self, id: VariableId, span: Span) -> Expr<'a> {
        let (variable, facts) = (&mut self.variables[id], &mut self.facts[id]);
        (variable.used, facts.uses) = (true, facts.uses + 1);
        self.dependence = self.dependence.max(match variable.storage {
            Storage::Constant => Dependence::Constants,
            Storage::Uniform | Storage::Block | Storage::Global if !facts.is_built_in_uniform => {
                Dependence::Globals
            }
            _ if facts.is_loop_index => Dependence::LoopIndices,
            _ => Dependence::Anything,
        });
        let kind = facts.value.map_or(ExprKind::Variable(id), ExprKind::Constant);
        Expr { kind, ty: variable.ty, precision: variable.precision, span }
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
        if let Some(why) = self.why_not_passed_on(ty) {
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

    /// Why `?:` cannot give a value of some type, if it cannot. From GLSL ES 3.00 on, the same holds for the comma.
    fn why_not_passed_on(&self, ty: Type) -> Option<&'static str> {
        let is_restricted = self.is_300() && self.options.restrictions.plain_operands;
        match ty.element {
            Element::Void => is_restricted.then_some("WebGL does not allow there"),
            _ => self.why_opaque(ty).or((is_restricted && self.has_array(ty))
                .then_some("is or holds an array, and WebGL allows none there")),
        }
    }

    fn sequence(&mut self, first: &ast::Expr<'a>, second: &ast::Expr<'a>, span: Span) -> Expr<'a> {
        let (first, second) = (self.kept_expr(first), self.kept_expr(second));
        let is_refused = |ty: Type| match self.is_300() {
            true => self.why_not_passed_on(ty).is_some(),
            false => ty.length > 0 || self.has_sampler(ty),
        };
        if let Some(part) = [first, second].into_iter().find(|part| is_refused(part.ty)) {
            return self.fail(
                Code::Operands,
                part.span,
                format!("`,` does not take `{}`", self.type_name(part.ty)),
            );
        }
        let is_constant = !self.is_300() && first.constant().is_some() && second.constant().is_some();
        let kind = if is_constant { second.kind } else { ExprKind::Comma(first, second) };
        if first.ty.is_error() { Expr::error(span) } else { Expr { kind, span, ..*second } }
    }
}
