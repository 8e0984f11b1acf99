//! Expressions: which method checks each kind, and names, `?:` and the comma.

use super::conversions::as_float;
use super::scope::{Binding, Symbol};
use super::tree::{Expr, ExprKind, Storage, VariableId};
use super::{Checker, Dependence, precision};
use crate::BasicType;
use crate::diagnostic::{Code, Diagnostic, Span};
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

    /// The same, with help.
    #[cold]
    pub(super) fn fail_with_help(
        &mut self,
        code: Code,
        span: Span,
        message: String,
        help: Option<String>,
    ) -> Expr<'a> {
        self.log.report(Diagnostic::error(code, message).at(span).with_optional_help(help));
        Expr::error(span)
    }

    pub(super) fn name(&mut self, name: Identifier) -> Expr<'a> {
        match self.symbols.find(name.name) {
            Some(&Binding { symbol: Symbol::Variable(id), .. }) => self.variable(id, name.span),
            _ => self.unusual_name(name),
        }
    }

    /// It is out of line so that the usual case, a variable that is known, stays small.
    #[inline(never)]
    fn unusual_name(&mut self, name: Identifier) -> Expr<'a> {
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
        let is_allowed = if ty.basic().is_some_and(BasicType::is_sampler) {
            let message = format!("`?:` does not take `{}`, which is a sampler", self.type_name(ty));
            let error =
                Diagnostic::error(Code::Operands, message).at(span).with_help("choose between two lookups");
            self.log.forgive_as_phones_do(self.options.leniency.sampler_choice, error)
        } else {
            self.check_passed_on("?:", ty, span)
        };
        if !is_allowed {
            return Expr::error(span);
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
        for part in [first, second] {
            // Of the arrays that are no values in GLSL ES 1.00, its comma takes those that are inside a struct.
            let is_exempt = !self.is_300() && part.ty.length == 0 && !self.has_sampler(part.ty);
            if !is_exempt && !self.check_passed_on(",", part.ty, part.span) {
                return Expr::error(span);
            }
        }
        let is_constant = !self.is_300() && first.constant().is_some() && second.constant().is_some();
        let kind = if is_constant { second.kind } else { ExprKind::Comma(first, second) };
        if first.ty.is_error() { Expr::error(span) } else { Expr { kind, span, ..*second } }
    }
}
