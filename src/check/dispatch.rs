//! Makes `if`s of a checked `switch`, so that nothing later has to know it.
//!
//! Sections that fall through into each other make an *arm*. Arms exclude each other, so they are a chain of `else if`s,
//! with the default's arm last. A `break` that ends an arm just goes. Only an arm with some other `break` is put in a loop
//! of one trip, for that to leave.

use super::tree::{Expr, ExprKind, Loop, Stmt, Storage, Variable, VariableId};
use super::{Checker, VariableFacts};
use crate::BasicType;
use crate::builtins::Operation;
use crate::diagnostic::Span;
use crate::syntax::ast::SWITCH_LEVELS;

/// The most arms in one chain. Further chains follow it rather than lie in it, so that the tree stays shallow.
/// The other levels are for flags, the loop, and the tests of many labels at once.
const CHAIN: usize = SWITCH_LEVELS as usize / 2;

/// Some labels, and the statements up to the next label.
pub(super) struct Section<'a> {
    /// The constants of its `case`s.
    pub values: Vec<Expr<'a>>,
    pub is_default: bool,
    pub body: &'a [Stmt<'a>],
    /// It never falls through into the next.
    pub leaves: bool,
    /// It ended in a `break`, which has been taken off its body.
    pub ends_in_break: bool,
    /// How many of its `break`s are inside an `if`.
    pub inner_breaks: usize,
    pub has_continue: bool,
}

impl Section<'_> {
    /// Drops what cannot run, and the `break` before it.
    pub fn end_at_first_jump(&mut self) {
        let is_jump =
            |statement: &Stmt| matches!(statement, Stmt::Break(_) | Stmt::Continue(_) | Stmt::Return(..));
        if let Some(jump) = self.body.iter().position(is_jump) {
            self.ends_in_break = matches!(self.body[jump], Stmt::Break(_));
            self.body = &self.body[..jump + usize::from(!self.ends_in_break)];
        }
    }
}

fn truth<'a>(kind: ExprKind<'a>, span: Span) -> Expr<'a> {
    Expr { kind, ty: BasicType::Bool.into(), precision: None, span }
}

impl<'a> Checker<'a, '_> {
    /// Adds the statements that run the sections that the selector chooses.
    #[inline(never)]
    pub(super) fn dispatch(&mut self, selector: &'a Expr<'a>, sections: &[Section<'a>], span: Span) {
        if self.log.has_errors() {
            return;
        }
        let selector = self.temporary(*selector);
        let (default, arms): (Vec<_>, Vec<_>) = sections
            .split_inclusive(|section| section.leaves)
            .partition(|arm| arm.iter().any(|section| section.is_default));
        let default = default.first().map_or(&[][..], |arm| self.arm(selector, arm, span));
        if arms.is_empty() {
            // Were its statements added to the list outside, each `switch` around this one would copy them again.
            let condition = self.arena.alloc(self.truth_value(true, span));
            return self.statements.push(Stmt::If { condition, then: default, otherwise: &[] });
        } else if arms.len() <= CHAIN {
            let chain = self.chain(selector, &arms, default, span);
            return self.statements.extend_from_slice(chain);
        }
        let is_unmatched = self.temporary(self.truth_value(true, span));
        let (condition, [matched, unmatched]) = (
            &*self.arena.alloc(self.read(is_unmatched, span)),
            [false, true].map(|value| self.assignment(is_unmatched, self.truth_value(value, span))),
        );
        for arms in arms.chunks(CHAIN) {
            let chain = self.chain(selector, arms, self.arena.alloc([unmatched]), span);
            self.statements.push(Stmt::If {
                condition,
                then: self.arena.alloc([matched, chain[0]]),
                otherwise: &[],
            });
        }
        self.statements.push(Stmt::If { condition, then: default, otherwise: &[] });
    }

    /// An `if` for each arm, each in the `else` of the one before.
    fn chain(
        &mut self,
        selector: VariableId,
        arms: &[&[Section<'a>]],
        last: &'a [Stmt<'a>],
        span: Span,
    ) -> &'a [Stmt<'a>] {
        arms.iter().rfold(last, |otherwise, arm| {
            let (condition, then) = (self.is_chosen(selector, arm, span), self.arm(selector, arm, span));
            self.arena.alloc([Stmt::If { condition: self.arena.alloc(condition), then, otherwise }])
        })
    }

    /// The statements of an arm, for when the selector has chosen one of its sections.
    fn arm(&mut self, selector: VariableId, sections: &[Section<'a>], span: Span) -> &'a [Stmt<'a>] {
        let (last, earlier) = sections.split_last().expect("an arm has a section");
        let (body, ()) = self.list(|this| {
            let mut has_begun = None;
            for (index, section) in earlier.iter().enumerate() {
                let mut runs = this.is_chosen(selector, &sections[index..=index], span);
                if section.is_default {
                    let is_later = this.is_chosen(selector, &sections[index + 1..], span);
                    runs = truth(ExprKind::Apply(Operation::Not, this.arena.alloc([is_later])), span);
                } else if let Some(has_begun) = has_begun {
                    runs = truth(ExprKind::Or(has_begun, this.arena.alloc(runs)), span);
                }
                let flag = this.temporary(runs);
                let condition = &*this.arena.alloc(this.read(flag, span));
                this.statements.push(Stmt::If { condition, then: section.body, otherwise: &[] });
                has_begun = Some(condition);
            }
            this.statements.extend_from_slice(last.body);
        });
        if sections.iter().all(|section| section.inner_breaks == 0) {
            return body;
        }
        let has_continue = sections.iter().any(|section| section.has_continue);
        self.list(|this| this.add_breakable(body, has_continue, span)).0
    }

    /// Adds a loop of one trip. A `continue` in it is meant for the loop outside, so it sets a flag and breaks.
    fn add_breakable(&mut self, body: &'a [Stmt<'a>], has_continue: bool, span: Span) {
        let never = self.truth_value(false, span);
        let continues = has_continue.then(|| self.temporary(never));
        let body = continues.map_or(body, |flag| self.with_continue_as_break(body, flag));
        let (condition, number) = (Some(never), self.loops);
        self.loops += 1;
        let looped = Loop { condition, tests_first: false, step: None, body, trips: Some(1), number, span };
        self.statements.push(Stmt::Loop(self.arena.alloc(looped)));
        if let Some(flag) = continues {
            let (condition, then) =
                (self.arena.alloc(self.read(flag, span)), self.arena.alloc([Stmt::Continue(span)]));
            self.statements.push(Stmt::If { condition, then, otherwise: &[] });
        }
    }

    fn with_continue_as_break(&self, statements: &[Stmt<'a>], flag: VariableId) -> &'a [Stmt<'a>] {
        let mut rewritten = bumpalo::collections::Vec::with_capacity_in(statements.len(), self.arena);
        for &statement in statements {
            match statement {
                Stmt::Continue(span) => {
                    rewritten
                        .extend([self.assignment(flag, self.truth_value(true, span)), Stmt::Break(span)]);
                }
                Stmt::If { condition, then, otherwise } => {
                    let [then, otherwise] =
                        [then, otherwise].map(|list| self.with_continue_as_break(list, flag));
                    rewritten.push(Stmt::If { condition, then, otherwise });
                }
                _ => rewritten.push(statement),
            }
        }
        rewritten.into_bump_slice()
    }

    /// Whether the selector has the value of a `case` of these sections.
    fn is_chosen(&self, selector: VariableId, sections: &[Section<'a>], span: Span) -> Expr<'a> {
        let is_equal = |&value: &Expr<'a>| {
            let operands = self.arena.alloc([self.read(selector, value.span), value]);
            let precision = operands[0].precision;
            Expr { precision, ..truth(ExprKind::Apply(Operation::Equal, operands), value.span) }
        };
        let tests: Vec<_> = sections.iter().flat_map(|section| &section.values).map(is_equal).collect();
        self.any_of(&tests, span)
    }

    /// The `||` of some truth values, as a balanced tree.
    fn any_of(&self, tests: &[Expr<'a>], span: Span) -> Expr<'a> {
        match tests {
            [] => self.truth_value(false, span),
            [only] => *only,
            _ => {
                let (first, second) = tests.split_at(tests.len() / 2);
                let [first, second] = self.arena.alloc([first, second].map(|half| self.any_of(half, span)));
                let span = first.span;
                truth(ExprKind::Or(first, second), span)
            }
        }
    }

    fn truth_value(&self, value: bool, span: Span) -> Expr<'a> {
        self.scalar(BasicType::Bool, value.into(), span)
    }

    /// Declares a variable that the source cannot name, with this value.
    fn temporary(&mut self, value: Expr<'a>) -> VariableId {
        let precision = value.precision.filter(|_| value.ty != BasicType::Bool.into());
        let variable =
            Variable { used: true, ..Variable::new("", value.ty, precision, Storage::Local, value.span) };
        let id = self.add_variable(variable, VariableFacts::default());
        self.statements.push(Stmt::Declare(id, Some(self.arena.alloc(value))));
        id
    }

    fn read(&self, id: VariableId, span: Span) -> Expr<'a> {
        let Variable { ty, precision, .. } = self.variables[id];
        Expr { kind: ExprKind::Variable(id), ty, precision, span }
    }

    /// The statement `variable = value;`.
    pub(super) fn assignment(&self, id: VariableId, value: Expr<'a>) -> Stmt<'a> {
        let [target, value] = &*self.arena.alloc([self.read(id, value.span), value]);
        Stmt::Expr(
            self.arena.alloc(Expr { kind: ExprKind::Assign { target, operation: None, value }, ..*target }),
        )
    }
}
