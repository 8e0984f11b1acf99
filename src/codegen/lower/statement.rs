//! Statements, and the ways to leave early.
//!
//! The IL can jump out of a loop or a subroutine. But an inlined function or an unrolled loop has nothing to jump out
//! of. To leave one sets a *flag*, which is a slot like any other, and what follows runs only if the flag is clear:
//!
//! ```text
//! if (c) return;  rest;      becomes      if (c) returned = true;  if (returned) {} else { rest; }
//! ```
//!
//! Such a branch is *left open* in its second arm, and closed only at the end of the list of statements. Inside that
//! arm the flag is known to be clear, so it is not tested again. In the usual case, as here, the flag is a constant at
//! the end of the first arm; then the rest goes straight into the second arm of the `if`, and the flag is never tested.

use super::loops::Repeat;
use super::{Lowered, Lowering};
use crate::check::tree::{Expr, FunctionId, Stmt};
use crate::codegen::ssa::{Op, Scalar};

/// Something that `return`, `break` or `continue` can leave. The numbers are slots.
#[derive(Clone, Copy)]
pub(super) enum Scope<'a> {
    /// `main`, or an inlined function.
    Inlined {
        function: FunctionId,
        /// The flag that skips the rest of it.
        returned: usize,
        /// The first slot of its result.
        result: usize,
    },
    Subroutine(FunctionId),
    /// An unrolled loop. Without a `continue`, its two flags are the same slot.
    Unrolled {
        /// The flag that skips the rest of this trip.
        skipping: usize,
        /// The flag that skips all later trips.
        stopped: usize,
    },
    /// A loop that stays one.
    Repeated(Repeat<'a>),
}

impl<'a> Lowering<'a> {
    pub(super) fn statements(&mut self, list: &'a [Stmt<'a>]) -> Lowered {
        let depth = self.branches.depth();
        self.statements_left_open(list)?;
        self.close_branches(depth)
    }

    /// As [`Lowering::statements`], but the caller has to close the branches that skip what follows an early exit.
    pub(super) fn statements_left_open(&mut self, list: &'a [Stmt<'a>]) -> Lowered {
        for statement in list {
            if !self.is_reachable {
                break;
            }
            if let Some(flag) = self.skip_flag()
                && !self.go_on_unless(flag)?
            {
                break;
            }
            self.spend(1)?;
            self.statement(statement)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn statement(&mut self, statement: &'a Stmt<'a>) -> Lowered {
        match *statement {
            Stmt::Expr(expr) => self.effects(expr)?,
            Stmt::Declare(id, value) => {
                let (top, variable) = (self.stack.len(), &self.unit.variables[id]);
                if let Some(value) = value {
                    self.expression(value, variable.precision)?;
                }
                self.builder.offset = variable.span.start;
                self.declare(id, value.map(|_| top))?;
                self.stack.truncate(top);
            }
            Stmt::If { condition, then, otherwise } => self.if_statement(condition, then, otherwise)?,
            Stmt::Loop(looped) => self.loop_statement(looped)?,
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
                self.discard_if(Scalar::ONE);
            }
            Stmt::Return(value, span) => self.return_statement(value, span.start)?,
        }
        Ok(())
    }

    /// The flag that skips the rest of the current list of statements, if the innermost scope has one.
    fn skip_flag(&self) -> Option<usize> {
        match *self.scopes.last()? {
            Scope::Inlined { returned: flag, .. } | Scope::Unrolled { skipping: flag, .. } => Some(flag),
            Scope::Subroutine(_) | Scope::Repeated(_) => None,
        }
    }

    /// Arranges that what follows runs only if a flag is clear, which may leave a branch open. Gives false if the flag
    /// is certainly set, so that what follows need not be lowered at all.
    #[inline(always)] // It runs before each statement, and the flag is nearly always a constant.
    pub(super) fn go_on_unless(&mut self, flag: usize) -> Lowered<bool> {
        let truth = self.slots[flag].scalar;
        if truth.is_constant() {
            return Ok(truth.is_either_zero());
        }
        self.branch_on_flag(flag)?;
        Ok(true)
    }

    /// Opens a branch whose first arm is empty, and whose second runs if a flag is clear. Each knows the flag's value.
    fn branch_on_flag(&mut self, flag: usize) -> Lowered {
        self.open_branch(self.slots[flag].scalar);
        self.set(flag, Scalar::ONE);
        self.switch_arms()?;
        self.set(flag, Scalar::ZERO);
        Ok(())
    }

    fn if_statement(&mut self, condition: &Expr, then: &'a [Stmt<'a>], otherwise: &'a [Stmt<'a>]) -> Lowered {
        let truth = self.scalar(condition)?;
        if truth.is_constant() {
            return self.statements_left_open(if truth.is_either_zero() { otherwise } else { then });
        }
        self.builder.offset = condition.span.start;
        self.open_branch(truth);
        self.statements(then)?;
        let first_arm_exits = self.skip_flag().is_some_and(|flag| self.slots[flag].scalar == Scalar::ONE);
        self.switch_arms()?;
        if first_arm_exits {
            return self.statements_left_open(otherwise);
        }
        self.statements(otherwise)?;
        self.close_branch()
    }

    /// Leaves the innermost scope, if it is a loop.
    fn break_out(&mut self) {
        match self.scopes.last() {
            Some(&Scope::Unrolled { skipping, stopped }) => {
                self.set(skipping, Scalar::ONE);
                self.set(stopped, Scalar::ONE);
            }
            Some(&Scope::Repeated(repeat)) => self.jump(&repeat, Op::Break),
            Some(Scope::Inlined { .. } | Scope::Subroutine(_)) | None => {}
        }
    }

    /// Leaves the innermost loop if `truth` holds.
    pub(super) fn break_if(&mut self, truth: Scalar) -> Lowered {
        if truth.is_constant() {
            if !truth.is_either_zero() {
                self.break_out();
            }
            return Ok(());
        }
        self.open_branch(truth);
        self.break_out();
        self.switch_arms()?;
        self.close_branch()
    }

    fn continue_loop(&mut self) -> Lowered {
        match self.scopes.last() {
            Some(&Scope::Unrolled { skipping, .. }) => self.set(skipping, Scalar::ONE),
            Some(&Scope::Repeated(repeat)) => self.end_trip(&repeat, Op::Continue)?,
            _ => unreachable!("the checker allows `continue` only in loops"),
        }
        Ok(())
    }

    /// The scope of the function that this point is in.
    pub(super) fn function_scope(&self) -> Option<Scope<'a>> {
        self.scopes
            .iter()
            .rev()
            .find(|scope| matches!(scope, Scope::Inlined { .. } | Scope::Subroutine(_)))
            .copied()
    }

    fn return_statement(&mut self, value: Option<&Expr>, offset: u32) -> Lowered {
        let top = self.stack.len();
        let Some(scope @ (Scope::Inlined { function, .. } | Scope::Subroutine(function))) =
            self.function_scope()
        else {
            unreachable!("`return` is always in a function")
        };
        if let Some(value) = value {
            self.expression(value, self.unit.functions[function].precision)?;
        }
        self.builder.offset = offset;
        let Scope::Inlined { returned, result, .. } = scope else {
            return self.leave_subroutine(function, top);
        };
        self.pop_into_slots(top, result);
        self.set(returned, Scalar::ONE);
        // This leaves only the innermost loop, if there is one. `loop_statement` leaves each of the others in turn.
        self.break_out();
        Ok(())
    }

    /// Takes the value from `top` on off the stack, and sets the slots from `first` on to it.
    pub(super) fn pop_into_slots(&mut self, top: usize, first: usize) {
        self.set_from_stack(first, top..self.stack.len());
        self.stack.truncate(top);
    }
}
