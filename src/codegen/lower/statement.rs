//! Statements, and leaving early.
//!
//! The IL can jump out of a loop or a subroutine. Leaving an inlined function or an unrolled loop
//! sets a flag instead, and what follows goes in the other arm of a branch.

use super::{Lowered, Lowering, Scope};
use crate::check::tree::{Expr, Stmt};
use crate::codegen::ssa::{Lane, Op};

impl<'a> Lowering<'a> {
    pub(super) fn statements(&mut self, list: &'a [Stmt<'a>]) -> Lowered {
        let depth = self.branches.depth();
        self.statements_left_open(list)?;
        self.close_branches(depth)
    }

    /// Leaves open the branches that skip what follows an early exit.
    pub(super) fn statements_left_open(&mut self, list: &'a [Stmt<'a>]) -> Lowered {
        for statement in list {
            if !self.reachable || !self.skip_flag().map_or(Ok(true), |flag| self.go_on_unless(flag))? {
                break;
            }
            self.spend(1)?;
            match *statement {
                Stmt::Expr(expr) => self.effects(expr)?,
                Stmt::Declare(id, value) => {
                    let (top, variable) = (self.stack.len(), &self.unit.variables[id.0 as usize]);
                    value.map_or(Ok(()), |value| self.expression(value, variable.precision))?;
                    self.builder.offset = variable.span.start;
                    self.declare(id, value.map(|_| top))?;
                    self.stack.truncate(top);
                }
                Stmt::If { condition, then, otherwise } => self.conditional(condition, then, otherwise)?,
                Stmt::Loop(looped) => self.looped(looped)?,
                Stmt::Break(span) => {
                    self.builder.offset = span.start;
                    self.break_out();
                }
                Stmt::Continue(span) => {
                    self.builder.offset = span.start;
                    self.continue_loop()?;
                }
                Stmt::Discard(span) => {
                    self.builder.offset = span.start;
                    self.discard_if(Lane::ONE);
                }
                Stmt::Return(value, span) => self.return_from(value, span.start)?,
            }
        }
        Ok(())
    }

    /// The slot that says whether the rest of the current list is skipped.
    fn skip_flag(&self) -> Option<usize> {
        match *self.scopes.last()? {
            Scope::Inlined { returned: flag, .. } | Scope::Unrolled { skipping: flag, .. } => Some(flag),
            Scope::Subroutine(_) | Scope::Repeated(_) => None,
        }
    }

    /// Arranges that what follows runs only if a flag is clear. False if it never is.
    pub(super) fn go_on_unless(&mut self, flag: usize) -> Lowered<bool> {
        let truth = self.slots[flag].lane;
        if truth.is_constant() {
            return Ok(truth.is_zero());
        }
        self.open_branch(truth);
        self.set(flag, Lane::ONE);
        self.switch_branch()?;
        self.set(flag, Lane::ZERO);
        Ok(true)
    }

    fn conditional(&mut self, condition: &Expr, then: &'a [Stmt<'a>], otherwise: &'a [Stmt<'a>]) -> Lowered {
        let truth = self.scalar(condition)?;
        if truth.is_constant() {
            return self.statements_left_open(if truth.is_zero() { otherwise } else { then });
        }
        self.builder.offset = condition.span.start;
        self.open_branch(truth);
        self.statements(then)?;
        let then_leaves = self.skip_flag().is_some_and(|flag| self.slots[flag].lane == Lane::ONE);
        self.switch_branch()?;
        if then_leaves {
            return self.statements_left_open(otherwise);
        }
        self.statements(otherwise)?;
        self.close_branch()
    }

    /// Leaves the innermost loop.
    pub(super) fn break_out(&mut self) {
        match self.scopes.last() {
            Some(&Scope::Unrolled { skipping, stopped }) => {
                self.set(skipping, Lane::ONE);
                self.set(stopped, Lane::ONE);
            }
            Some(&Scope::Repeated(repeat)) => self.jump(&repeat, Op::Break),
            _ => {}
        }
    }

    /// Leaves the innermost loop if `truth` holds.
    pub(super) fn break_if(&mut self, truth: Lane) -> Lowered {
        if truth.is_constant() {
            if !truth.is_zero() {
                self.break_out();
            }
            return Ok(());
        }
        self.open_branch(truth);
        self.break_out();
        self.switch_branch()?;
        self.close_branch()
    }

    fn continue_loop(&mut self) -> Lowered {
        match self.scopes.last() {
            Some(&Scope::Unrolled { skipping, .. }) => self.set(skipping, Lane::ONE),
            Some(&Scope::Repeated(repeat)) => self.end_trip(&repeat, Op::Continue)?,
            _ => unreachable!("the checker allows `continue` only in loops"),
        }
        Ok(())
    }

    /// The scope of the function that this is in.
    pub(super) fn function_scope(&self) -> Option<Scope<'a>> {
        self.scopes
            .iter()
            .rev()
            .find(|scope| matches!(scope, Scope::Inlined { .. } | Scope::Subroutine(_)))
            .copied()
    }

    fn return_from(&mut self, value: Option<&Expr>, offset: u32) -> Lowered {
        let top = self.stack.len();
        let Some(scope @ (Scope::Inlined { function, .. } | Scope::Subroutine(function))) =
            self.function_scope()
        else {
            unreachable!("`return` is always in a function")
        };
        value.map_or(Ok(()), |value| {
            self.expression(value, self.unit.functions[function.0 as usize].precision)
        })?;
        self.builder.offset = offset;
        if let Scope::Inlined { returned, result, .. } = scope {
            (top..self.stack.len()).for_each(|lane| self.set(result + lane - top, self.stack[lane]));
            self.set(returned, Lane::ONE);
            self.break_out();
        } else {
            self.leave_subroutine(function, top)?;
        }
        self.stack.truncate(top);
        Ok(())
    }
}
