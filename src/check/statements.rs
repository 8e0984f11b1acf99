//! Statements other than loops, `switch` and declarations.
//!
//! Checking one adds it to the innermost list, and tells whether it always leaves that list early.

use super::Checker;
use super::tree::{Element, Expr, ExprKind, Stmt};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::Jump;
use crate::syntax::ast::{self, StmtKind};
use crate::{BasicType, Stage, Version};

impl<'a> Checker<'a, '_> {
    /// Makes a list of the statements that `check` adds.
    pub(super) fn list<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (&'a [Stmt<'a>], T) {
        let (first, outer) = (self.statements.len(), self.stores.enter_list());
        let result = check(self);
        let list = self.arena.alloc_slice_copy(&self.statements[first..]);
        self.statements.truncate(first);
        self.stores.leave_list(outer);
        (list, result)
    }

    /// Checks a statement in the current scope, even if it is a block.
    pub(super) fn body(&mut self, statement: &ast::Stmt<'a>) -> bool {
        match &statement.kind {
            StmtKind::Block(statements) => {
                statements.iter().fold(false, |leaves, each| self.statement(each) | leaves)
            }
            _ => self.statement(statement),
        }
    }

    /// Checks a statement in a scope of its own.
    pub(super) fn scoped(&mut self, statement: &ast::Stmt<'a>) -> bool {
        self.symbols.enter();
        let leaves = self.body(statement);
        self.symbols.leave();
        leaves
    }

    pub(super) fn statement(&mut self, statement: &ast::Stmt<'a>) -> bool {
        match statement.kind {
            _ if self.log.is_stopped() => {}
            StmtKind::Expr(expr) => self.expression_statement(expr),
            StmtKind::Declaration(declaration) => self.declaration(declaration),
            StmtKind::Precision(ty) => self.default_precision(ty),
            StmtKind::Block(_) => return self.scoped(statement),
            StmtKind::If(condition, then, otherwise) => return self.branch(condition, then, otherwise),
            StmtKind::Loop(head, body) => return self.looped(head, body),
            StmtKind::Switch(selector, body, span) => return self.switch(selector, body, span),
            StmtKind::Label(_, span) => self.misplaced_label(span),
            StmtKind::Jump(jump, span) => self.jump(jump, span),
            StmtKind::Return(value, span) => self.return_statement(value, span),
        }
        matches!(statement.kind, StmtKind::Jump(..) | StmtKind::Return(..))
    }

    fn expression_statement(&mut self, expr: &'a ast::Expr<'a>) {
        if matches!(
            expr.kind,
            ast::ExprKind::Name(_) | ast::ExprKind::Index(..) | ast::ExprKind::Sequence(..)
        ) && self.declaration_in_disguise(expr)
        {
            return;
        }
        let expr = self.kept_expr(expr);
        match expr.kind {
            ExprKind::Constant(_) | ExprKind::Variable(_) => return,
            ExprKind::Assign {
                target: &Expr { kind: ExprKind::Variable(id), .. },
                operation: None,
                value,
            } => {
                self.note_stored(id, value);
            }
            _ => {}
        }
        self.statements.push(Stmt::Expr(expr));
    }

    /// Reports a condition that is not a `bool`.
    pub(super) fn check_condition(&mut self, condition: &Expr, code: Code) -> bool {
        let is_bool = condition.ty.basic() == Some(BasicType::Bool);
        if !is_bool && !condition.ty.is_error() {
            let message = format!("a condition must be a `bool`, not `{}`", self.type_name(condition.ty));
            let help = match condition.ty.basic() {
                _ if matches!(condition.kind, ExprKind::Assign { operation: None, .. }) => {
                    Some("`=` assigns; to compare, write `==`")
                }
                Some(BasicType::Int) => Some("compare it, as in `x != 0`"),
                Some(BasicType::Uint) => Some("compare it, as in `x != 0u`"),
                Some(BasicType::Float) => Some("compare it, as in `x != 0.0`"),
                Some(BasicType::BVec2 | BasicType::BVec3 | BasicType::BVec4) => Some("use `any` or `all`"),
                _ => None,
            };
            self.log.report(Diagnostic::error(code, message).at(condition.span).with_optional_help(help));
        }
        is_bool
    }

    fn branch(
        &mut self,
        condition: &ast::Expr<'a>,
        then: &ast::Stmt<'a>,
        otherwise: Option<&ast::Stmt<'a>>,
    ) -> bool {
        let condition = self.kept_expr(condition);
        self.check_condition(condition, Code::Condition);
        let (then, then_leaves) = self.list(|this| this.scoped(then));
        let (otherwise, otherwise_leaves) = match otherwise {
            Some(otherwise) => self.list(|this| this.scoped(otherwise)),
            None => (&[][..], false),
        };
        self.statements.push(Stmt::If { condition, then, otherwise });
        then_leaves && otherwise_leaves
    }

    fn jump(&mut self, jump: Jump, span: Span) {
        let statement = match (jump, &mut self.exits) {
            (Jump::Break, Some(exits)) => {
                exits.breaks += 1;
                Stmt::Break(span)
            }
            (Jump::Continue, Some(exits)) if !exits.is_outside_loops => {
                exits.has_continue = true;
                Stmt::Continue(span)
            }
            (Jump::Discard, _) if self.stage == Stage::Fragment => Stmt::Discard(span),
            (Jump::Discard, _) => {
                return self.log.error(Code::MisplacedJump, span, "only a fragment shader can `discard`");
            }
            (Jump::Break, _) if self.version >= Version::Es300 => {
                return self.log.error(Code::MisplacedJump, span, "this is not inside a loop or a `switch`");
            }
            _ => return self.log.error(Code::MisplacedJump, span, "this is not inside a loop"),
        };
        self.statements.push(statement);
    }

    fn return_statement(&mut self, value: Option<&ast::Expr<'a>>, span: Span) {
        let function = &self.functions.list[self.function.expect("statements are in functions")];
        let (name, result, precision) = (function.name, function.result, function.precision);
        self.has_return = true;
        let value = match (value.map(|value| self.expr(value)), result.element) {
            (None, Element::Void) | (_, Element::Error) => None,
            (None, _) => {
                return self.log.error(
                    Code::ReturnWithoutValue,
                    span,
                    format!("`{name}` must return a `{}`", self.type_name(result)),
                );
            }
            (Some(value), Element::Void) => {
                let help = match (name, self.stage) {
                    ("main", Stage::Vertex) => "assign a position to `gl_Position`",
                    ("main", Stage::Fragment) if self.is_300() => "assign a colour to an `out` variable",
                    ("main", Stage::Fragment) => "assign a colour to `gl_FragColor`",
                    _ => "declare it with the value's type",
                };
                let message = format!("`{name}` is `void`, so it cannot return a value");
                return self.log.report(
                    Diagnostic::error(Code::ReturnWithValue, message).at(value.span).with_help(help),
                );
            }
            (Some(value), _) => self.convert(value, result, Code::TypeMismatch),
        };
        let value =
            value.inspect(|value| self.check_range(value, precision)).map(|value| &*self.arena.alloc(value));
        self.statements.push(Stmt::Return(value, span));
    }
}
