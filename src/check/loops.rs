//! Loops, and whether their trips can be counted.

use super::Checker;
use super::induction::{Induction, Trips};
use super::stores::Time;
use super::tree::{Expr, ExprKind, Loop, Stmt, Storage, VariableId};
use crate::BasicType;
use crate::bits::Bits;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::ast::{self, Condition, LoopKind, StmtKind};

/// The jumps that belong to a loop or a `switch`.
#[derive(Clone, Copy, Default)]
pub(super) struct Exits {
    pub breaks: usize,
    pub has_continue: bool,
    /// They are those of a `switch` that is in no loop, so there is nothing to continue.
    pub is_outside_loops: bool,
}

/// What was seen of a loop while checking it, that the tree does not show.
struct Observed<'a> {
    kind: LoopKind,
    /// The one variable that a `for` declares, with its value.
    declared: Option<(VariableId, &'a Expr<'a>)>,
    /// The variables that the condition compares, with the constants that they hold before the loop.
    starts: [Option<(VariableId, Bits)>; 2],
    /// When the body began.
    time: Time,
    /// The step was the body's last statement.
    step_was_moved: bool,
}

/// Why a loop is not counted: a code, the part to blame, and what to say of it.
type Flaw = (Code, Span, &'static str);

/// The bits of a constant scalar.
fn scalar(expr: &Expr) -> Option<Bits> {
    expr.constant()?.first().copied()
}

impl<'a> Checker<'a, '_> {
    /// Notes that the statement just checked leaves this value in a variable.
    pub(super) fn note_stored(&mut self, id: VariableId, value: &Expr) {
        if let Some(constant) = scalar(value) {
            self.stores.note_constant(id, constant);
        }
    }

    /// Whether a function that was called after `time` could have written a variable.
    fn is_exposed_since(&self, id: VariableId, time: Time) -> bool {
        matches!(self.variables[id].storage, Storage::Global | Storage::Output)
            && self.stores.has_call_since(time)
    }

    /// The variable that an expression names, and the constant that it is sure to hold here.
    fn known_value(&self, expr: &Expr) -> Option<(VariableId, Bits)> {
        let ExprKind::Variable(id) = expr.kind else { return None };
        let value = self.stores.constant(id)?;
        (!self.is_exposed_since(id, self.stores.last_write(id))).then_some((id, value))
    }

    /// Checks a loop, and tells whether the statement after it can never be reached.
    pub(super) fn looped(&mut self, head: &ast::LoopHead<'a>, body: &ast::Stmt<'a>) -> bool {
        self.symbols.enter();
        let (looped, mut observed) = self.loop_head(head);
        let index = observed.declared.map(|(id, _)| id);
        index.inspect(|&id| self.facts[id].is_loop_index = true);
        let outer = self.exits.replace(Exits::default());
        let (body, body_leaves) =
            self.list(|this| if looped.tests_first { this.body(body) } else { this.scoped(body) });
        let exits = std::mem::replace(&mut self.exits, outer).unwrap_or_default();
        index.inspect(|&id| self.facts[id].is_loop_index = false);
        looped.body = body;
        if !looped.tests_first {
            looped.condition = head.condition.map(|condition| self.loop_condition(condition));
        } else if looped.step.is_none() && !exits.has_continue {
            observed.step_was_moved = move_step(looped);
        }
        self.symbols.leave();
        looped.trips = self.judge(looped, &observed);
        self.statements.push(Stmt::Loop(looped));
        let is_endless =
            looped.condition.as_ref().is_none_or(|condition| self.number(condition) == Some(1.0));
        exits.breaks == 0 && (is_endless || !looped.tests_first && body_leaves && !exits.has_continue)
    }

    /// Checks what comes before a loop's body.
    #[inline(never)]
    fn loop_head(&mut self, head: &ast::LoopHead<'a>) -> (&'a mut Loop<'a>, Observed<'a>) {
        let before = self.statements.len();
        head.start.map(|start| self.statement(start));
        let declared = match (head.start.map(|start| &start.kind), &self.statements[before..]) {
            (Some(StmtKind::Declaration(_)), &[Stmt::Declare(id, Some(value))]) => Some((id, value)),
            _ => None,
        };
        let tests_first = head.kind != LoopKind::Do;
        let condition =
            head.condition.filter(|_| tests_first).map(|condition| self.loop_condition(condition));
        let starts = match condition.map(|condition| condition.kind) {
            Some(ExprKind::Apply(_, [left, right])) => [left, right].map(|operand| self.known_value(operand)),
            _ => [None; 2],
        };
        // The step runs after the body, so nothing stored before the loop is sure to last into it.
        let (_, step) = self.list(|this| head.step.map(|step| this.expr(step)));
        let (number, span) = (self.loops, head.span);
        self.loops += 1;
        let looped =
            self.arena.alloc(Loop { condition, tests_first, step, body: &[], trips: None, number, span });
        let time = self.stores.now();
        (looped, Observed { kind: head.kind, declared, starts, time, step_was_moved: false })
    }

    fn loop_condition(&mut self, condition: Condition<'a>) -> Expr<'a> {
        let condition = match condition {
            Condition::Expr(expr) => self.expr(expr),
            Condition::Declaration(declaration) => {
                let (declared, _) = self.list(|this| this.declaration(declaration));
                let Some(declarator) = declaration.declarators.only() else {
                    unreachable!("the grammar allows one")
                };
                let target = self.name(declarator.name);
                match *declared {
                    [Stmt::Declare(id, Some(value))] => {
                        self.statements.push(Stmt::Declare(id, None));
                        Expr {
                            kind: ExprKind::Assign {
                                target: self.arena.alloc(target),
                                operation: None,
                                value,
                            },
                            ..target
                        }
                    }
                    _ => target,
                }
            }
        };
        self.check_condition(&condition, Code::Condition);
        condition
    }

    /// Gives a loop's trips, or reports that it is not counted or that the options rule it out.
    #[inline(never)]
    fn judge(&mut self, looped: &Loop<'a>, observed: &Observed<'a>) -> Option<u32> {
        let parts = [looped.condition, looped.step];
        let start_failed =
            observed.kind == LoopKind::For && observed.declared.is_none() && self.log.has_errors();
        if start_failed || parts.iter().flatten().any(|part| part.ty.is_error()) {
            return None;
        }
        let is_strict = self.options.strict_loops || self.options.restrictions.simple_loops && !self.is_300();
        let form = if is_strict { self.check_appendix_form(looped, observed) } else { Ok(()) };
        let (code, span, what) = match form.and_then(|()| self.count(looped, observed)) {
            Ok(trips) => return Some(trips),
            Err(flaw) => flaw,
        };
        let error = Diagnostic::error(code, what).at(span);
        self.log.report(if self.options.strict_loops || is_strict && code != Code::EndlessLoop {
            let error = error.with_help(
                "only loops like `for (int i = 0; i < 8; i++)` are allowed, with constants for the numbers",
            );
            match self.options.strict_loops {
                true => error.with_remedy("`strict_loops` is on"),
                false => error.under_restriction("simple_loops"),
            }
        } else {
            let cap = self.options.limits.loop_iterations;
            error.into_warning().with_help(format!("a loop that is not counted stops after {cap} trips"))
        });
        None
    }

    /// Checks the rules of Appendix A that being counted does not already imply.
    fn check_appendix_form(&self, looped: &Loop<'a>, observed: &Observed<'a>) -> Result<(), Flaw> {
        if observed.kind != LoopKind::For {
            return Err((Code::WhileLoop, looped.span, "`while` and `do` loops are not allowed"));
        }
        let Some((index, start)) = observed.declared else {
            return Err((
                Code::LoopStart,
                looped.span,
                "the loop must declare one index, and give it a constant",
            ));
        };
        if !matches!(start.ty.basic(), Some(BasicType::Int | BasicType::Uint | BasicType::Float)) {
            return Err((
                Code::LoopIndexType,
                self.variables[index].span,
                "the loop's index must be an `int` or a `float`",
            ));
        }
        let is_index = |expr: &Expr| matches!(expr.kind, ExprKind::Variable(id) if id == index);
        match (looped.condition.map(|it| it.kind), looped.step.map(|it| it.kind)) {
            (
                Some(ExprKind::Apply(_, [left, _])),
                Some(ExprKind::PostStep(target, _) | ExprKind::Assign { target, operation: Some(_), .. }),
            ) if is_index(left) && is_index(target) && !observed.step_was_moved => Ok(()),
            _ => Err((
                Code::LoopForm,
                looped.span,
                "the loop must compare its index to a limit, and add to it or subtract",
            )),
        }
    }

    /// How often the body runs unless it jumps out, or why that is not known.
    fn count(&mut self, looped: &Loop<'a>, observed: &Observed<'a>) -> Result<u32, Flaw> {
        if looped.condition.as_ref().and_then(|condition| self.number(condition)) == Some(0.0) {
            return Ok(u32::from(!looped.tests_first));
        }
        let Some(induction) = Induction::of(looped) else {
            let code = if observed.kind == LoopKind::For { Code::LoopForm } else { Code::WhileLoop };
            let what = match observed.kind {
                LoopKind::Do => "the trips of a `do` loop are not counted",
                _ => "the loop has no index that it compares to a limit and steps on every trip",
            };
            return Err((code, looped.span, what));
        };
        let index = induction.index;
        let start = observed.starts.iter().flatten().find(|(id, _)| *id == index).map(|&(_, start)| start);
        let start_span =
            observed.declared.filter(|&(id, _)| id == index).map_or(looped.span, |(_, start)| start.span);
        let start = start.ok_or((Code::LoopStart, start_span, "the loop's start is not constant"))?;
        let constant = |expr: &Expr, what| scalar(expr).ok_or((Code::LoopBound, expr.span, what));
        let limit = constant(induction.limit, "the loop's limit is not constant")?;
        let encoding = self.encoding(induction.ty);
        let step = induction
            .step
            .map_or(Ok(encoding.whole(1)), |step| constant(step, "the loop's step is not constant"))?;
        // A step that was moved out of the body was the body's last write to the index, and does not count.
        let last_other_write = if observed.step_was_moved {
            self.stores.write_before_last(index)
        } else {
            self.stores.last_write(index)
        };
        if last_other_write > observed.time {
            return Err((Code::LoopIndexWritten, looped.span, "the loop's index is written in its body"));
        } else if self.is_exposed_since(index, observed.time) {
            return Err((
                Code::LoopIndexWritten,
                looped.span,
                "the loop's index is a global, which a call in its body may write",
            ));
        }
        match induction.trips(encoding, [start, limit, step], &mut self.trip_fuel) {
            Trips::Exactly(trips) => Ok(trips),
            Trips::Endless => {
                Err((Code::EndlessLoop, looped.span, "the loop's condition never becomes false"))
            }
            Trips::TooMany => Err((Code::EndlessLoop, looped.span, "the loop makes too many trips to count")),
            Trips::Wraps => Err((
                Code::EndlessLoop,
                looped.span,
                "the loop's index wraps round before its condition becomes false",
            )),
        }
    }
}

/// Makes a body's last statement the loop's step, if that gives the loop the shape of a counted one.
fn move_step(looped: &mut Loop) -> bool {
    let [body @ .., Stmt::Expr(last)] = looped.body else { return false };
    let moved = Loop { step: Some(**last), body, ..*looped };
    let is_counted =
        Induction::of(&moved).is_some_and(|it| it.step.is_none_or(|step| step.constant().is_some()));
    if is_counted {
        *looped = moved;
    }
    is_counted
}
