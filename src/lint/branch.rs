//! Statements, and the branches of `if`, `?:`, `&&` and `||`.

use super::Walker;
use super::cell::Cell;
use super::meeting::{After, Meeting};
use super::memory::gap_in;
use super::number::Interval;
use crate::builtins::Operation;
use crate::check::tree::{Expr, ExprKind, Stmt, VariableId};
use crate::diagnostic::Span;

impl<'a> Walker<'a, '_> {
    pub(super) fn statements(&mut self, statements: &[Stmt<'a>]) {
        for statement in statements {
            self.memory.spend(1);
            self.is_reached &= !self.memory.is_spent();
            if !self.is_reached {
                return;
            }
            match *statement {
                Stmt::Expr(expr) => drop(self.value(expr)),
                Stmt::Declare(id, value) => {
                    let value = value.map(|value| self.value(value));
                    self.declare(id, value);
                }
                Stmt::If { condition, then, otherwise } => self.if_statement(condition, then, otherwise),
                Stmt::Loop(looped) => self.looped(looped),
                Stmt::Break(span) => self.leave_loop(span),
                Stmt::Continue(span) => self.leave_trip(span),
                Stmt::Return(value, span) => self.leave_function(value, span),
                Stmt::Discard(span) => {
                    self.flow.note_discard(span);
                    self.is_reached = false;
                }
            }
        }
    }

    /// Gives a variable its first value, or leaves it unset.
    pub(super) fn declare(&mut self, id: VariableId, value: Option<Vec<Cell>>) {
        for (cell, address) in self.memory.variable(self.unit, id).enumerate() {
            let cell = match &value {
                Some(value) => value[cell],
                None => {
                    Cell { number: self.memory.fresh(Interval::ANY), varies: false, gap: gap_in(id, cell) }
                }
            };
            self.memory.declare(address, cell);
        }
    }

    #[inline(never)]
    fn if_statement(&mut self, condition: &Expr<'a>, then: &[Stmt<'a>], otherwise: &[Stmt<'a>]) {
        let otherwise = match otherwise {
            [Stmt::If { condition: second, then, otherwise: [] }] if are_opposite(condition, second) => then,
            _ => otherwise,
        };
        let truth = self.condition(condition);
        self.branch(truth, condition.span, |this, holds| {
            this.statements(if holds { then } else { otherwise })
        });
    }

    pub(super) fn condition(&mut self, condition: &Expr<'a>) -> Cell {
        let mut truth = self.value(condition)[0];
        self.depend_on(&[truth], condition.span, "decides this condition");
        // A rehearsal stands for every trip, though it has the first one's values.
        if self.is_rehearsal && condition.constant().is_none() {
            truth.number = self.memory.fresh(Interval::UNIT);
        }
        Cell { gap: None, ..truth }
    }

    /// Walks each side that a condition can take, and goes on from where they meet.
    pub(super) fn branch(&mut self, truth: Cell, span: Span, mut side: impl FnMut(&mut Self, bool)) {
        if let Some(known) = truth.number.range.only() {
            return side(self, known != 0.0);
        }
        let (before, outer_guard, guard) = (self.flow, self.guard, self.tick());
        let inside = if truth.varies { before.under(span) } else { before };
        let is_in_loop = self.calls.last().is_some_and(|call| call.outer_loops < self.loops.len());
        let (mut after, mut has_jump) = (before, false);
        let mut meeting = Meeting::open(&mut self.memory, After::Branch, span);
        let is_reached = self.is_reached;
        for holds in [true, false] {
            (self.flow, self.guard, self.is_reached) = (inside, guard, is_reached);
            side(self, holds);
            self.arrive(&mut meeting);
            self.memory.undo();
            has_jump |= !self.is_reached || self.guard > guard;
            // If all pixels take this side together and none comes back, how they leave does not matter here.
            let have_all_returned = !self.is_reached && !is_in_loop && inside.cause().is_none();
            after.add_jumps(self.flow, have_all_returned);
        }
        (self.flow, self.guard) = (after, if has_jump { guard } else { outer_guard });
        self.meet(meeting);
    }
}

/// Whether one condition plainly holds just when the other does not, as `a < b` and `a >= b` do.
fn are_opposite(first: &Expr, second: &Expr) -> bool {
    use Operation::*;
    const OPPOSITES: [[Operation; 2]; 3] = [[Less, GreaterEqual], [Greater, LessEqual], [Equal, NotEqual]];
    let ((first, is_first_negated), (second, is_second_negated)) = (bare(first), bare(second));
    match (first.kind, second.kind) {
        _ if is_first_negated != is_second_negated => are_same(first, second),
        (ExprKind::Apply(one, [a, b]), ExprKind::Apply(other, [c, d])) => {
            OPPOSITES.iter().any(|&pair| pair == [one, other] || pair == [other, one])
                && are_same(a, c)
                && are_same(b, d)
        }
        _ => false,
    }
}

/// A condition without its `!`, `== true` or the like, and whether that negated it.
fn bare<'e>(condition: &'e Expr<'e>) -> (&'e Expr<'e>, bool) {
    match condition.kind {
        ExprKind::Apply(Operation::Not, [inner]) => (inner, true),
        ExprKind::Apply(test @ (Operation::Equal | Operation::NotEqual), [inner, other])
            if other.ty == condition.ty && other.constant().is_some() =>
        {
            (inner, always_holds(other) != (test == Operation::Equal))
        }
        _ => (condition, false),
    }
}

pub(super) fn always_holds(condition: &Expr) -> bool {
    condition.constant().is_some_and(|truth| truth[0].float() != 0.0)
}

/// Whether two expressions are written alike, and change nothing.
fn are_same(first: &Expr, second: &Expr) -> bool {
    use ExprKind::*;
    first.ty == second.ty
        && match (first.kind, second.kind) {
            (Constant(a), Constant(b)) => a == b,
            (Variable(a), Variable(b)) => a == b,
            (Member(a, one), Member(b, other)) => one == other && are_same(a, b),
            (Swizzle(a, one), Swizzle(b, other)) => one == other && are_same(a, b),
            (Index(a, one), Index(b, other)) => are_same(one, other) && are_same(a, b),
            (Apply(one, a), Apply(other, b)) => {
                one == other && a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_same(a, b))
            }
            _ => false,
        }
}
