//! Loops: unrolled, or a `REP` with an exact count or a cap.

use super::{Lowered, Lowering, Scope};
use crate::builtins::Machine;
use crate::check::induction::{Induction, Trips};
use crate::check::tree::{Expr, ExprKind, Loop, VariableId};
use crate::codegen::ssa::{Lane, Node, NodeId, Op, first_lanes};
use crate::codegen::survey::LoopSummary;
use crate::diagnostic::Code;
use crate::{Diagnostic, ScalarKind};

/// The most operations that an unrolled loop may come to, with the unrolled loops around it.
const UNROLLED_SIZE: u32 = 200;
/// The same where unrolling turns array indices into constants.
const UNROLLED_SIZE_WITH_ARRAYS: u32 = 600;
/// The most trips that flat code tries, of a loop whose count is not known beforehand.
const FLAT_TRIPS: u32 = 1024;

/// A loop that stays one.
#[derive(Clone, Copy)]
pub(super) struct Repeat<'a> {
    looped: &'a Loop<'a>,
    marker: NodeId,
    /// Where its part of `Lowering::carried` starts.
    carried: usize,
    /// Whether the condition has to be tested, as the count is only a cap.
    is_capped: bool,
}

/// A vector that a loop changes.
#[derive(Clone, Copy)]
pub(super) struct Carried {
    first: usize,
    width: usize,
    phi: NodeId,
}

/// Whether an expression has no effects, and reads none of the variables that a loop has `written`.
fn is_steady(expr: &Expr, written: &[VariableId]) -> bool {
    let holds = |part: &Expr| is_steady(part, written);
    match expr.kind {
        ExprKind::Constant(_) => true,
        ExprKind::Variable(id) => !written.contains(&id),
        ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => holds(base),
        ExprKind::Index(base, index) => holds(base) && holds(index),
        ExprKind::Apply(_, operands) => operands.iter().all(holds),
        ExprKind::Choose(parts) => parts.iter().all(holds),
        _ => false,
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn looped(&mut self, looped: &'a Loop<'a>) -> Lowered {
        self.survey.most_visits = self.options.limits.generated_code as usize;
        let summary = self.survey.summary(looped);
        let visits = std::mem::take(&mut self.survey.visits);
        if visits > self.survey.most_visits {
            self.stop_inlining()?;
        }
        self.spend(visits)?;
        let trips =
            if looped.trips.is_some() { looped.trips } else { self.revealed_trips(looped, &summary)? };
        if trips == Some(0) {
            return Ok(());
        }

        let budget = if summary.indexes_array { UNROLLED_SIZE_WITH_ARRAYS } else { UNROLLED_SIZE };
        let (size, returns) = (summary.size, summary.returns);
        let is_small = |trips: u32| {
            trips == 1 || trips.saturating_mul(size + 1).saturating_mul(self.unrolling) <= budget
        };
        let may_grow = self.options.optimize && self.may_grow();
        self.builder.offset = looped.span.start;
        if self.options.flat || (may_grow && size < u32::MAX && trips.is_some_and(is_small)) {
            self.unroll(looped, trips, summary.continues)?;
        } else {
            self.repeat(looped, trips, &summary)?;
        }
        // A `return` has left only this loop so far.
        match self.function_scope() {
            Some(Scope::Inlined { returned, .. })
                if returns && !matches!(self.scopes.last(), Some(Scope::Inlined { .. })) =>
            {
                self.break_if(self.slots[returned].lane)
            }
            _ => Ok(()),
        }
    }

    /// The trips of a loop that the checker could not count, if inlining and unrolling have since
    /// made its start, limit and step constant.
    fn revealed_trips(&mut self, looped: &Loop, summary: &LoopSummary) -> Lowered<Option<u32>> {
        let Some(induction) = Induction::of(looped).filter(|_| summary.keeps_index) else { return Ok(None) };
        self.read(&self.place_of(induction.index))?;
        let Some(start) = self.stack.pop().and_then(|start| self.builder.graph.value(start)) else {
            return Ok(None);
        };
        let Some(limit) = self.steady_value(induction.limit, summary)? else { return Ok(None) };
        let Some(step) = induction.step.map_or(Ok(Some(1.0)), |step| self.steady_value(step, summary))?
        else {
            return Ok(None);
        };
        Ok(match induction.trips(start, limit, step, &mut self.trip_fuel) {
            Trips::Exactly(trips) => Some(trips),
            Trips::Endless | Trips::TooMany => None,
        })
    }

    /// The value of an expression that has no effects, folds to a constant, and is the same on every trip.
    fn steady_value(&mut self, expr: &Expr, summary: &LoopSummary) -> Lowered<Option<f32>> {
        if !is_steady(expr, self.survey.written(summary)) {
            return Ok(None);
        }
        let lane = self.scalar(expr)?;
        Ok(self.builder.graph.value(lane))
    }

    fn break_unless(&mut self, condition: Option<&Expr>) -> Lowered {
        let Some(condition) = condition else { return Ok(()) };
        let truth = self.scalar(condition)?;
        (self.builder.precision, self.builder.offset) = (None, condition.span.start);
        let fails = self.builder.not(truth);
        self.break_if(fails)
    }

    /// Without `trips`, goes on until the condition folds to false or a `break` is certain.
    fn unroll(&mut self, looped: &'a Loop<'a>, trips: Option<u32>, continues: bool) -> Lowered {
        let (slots, depth) = (self.slots.len(), self.branches.depth());
        let stopped = self.add_flag();
        let skipping = if continues { self.add_flag() } else { stopped };
        self.scopes.push(Scope::Unrolled { skipping, stopped });
        let (was_copying, unrolling) = (self.copying_since.is_some(), self.unrolling);
        self.unrolling = self.unrolling.saturating_mul(trips.unwrap_or(1));
        for trip in 0..trips.unwrap_or(u32::MAX) {
            self.spend(1)?;
            if trips.is_none() && (trip > 0 || looped.tests_first) {
                self.break_unless(looped.condition.as_ref())?;
                if !self.go_on_with_trip(skipping, stopped)? {
                    break;
                }
            }
            if trips.is_none() && trip == FLAT_TRIPS {
                let message = "this loop has no constant bound, so it cannot become straight-line code";
                return Err(Diagnostic::error(Code::CannotFlatten, message).at(looped.span).into());
            }
            // While the arm that did not break stays open, the index in it stays a constant.
            if continues {
                self.statements(looped.body)?
            } else {
                self.statements_left_open(looped.body)?
            }
            if !self.reachable || !self.go_on_with_trip(skipping, stopped)? {
                break;
            }
            looped.step.iter().try_for_each(|step| self.effects(step))?;
            self.set_copying(true);
        }
        self.set_copying(was_copying);
        self.unrolling = unrolling;
        self.close_branches(depth)?;
        self.scopes.pop();
        self.slots.truncate(slots);
        Ok(())
    }

    fn go_on_with_trip(&mut self, skipping: usize, stopped: usize) -> Lowered<bool> {
        let goes_on = self.go_on_unless(stopped)?;
        if goes_on {
            self.set(skipping, Lane::ZERO);
        }
        Ok(goes_on)
    }

    fn repeat(&mut self, looped: &'a Loop<'a>, trips: Option<u32>, summary: &LoopSummary) -> Lowered {
        let count = self.builder.constant(trips.unwrap_or(self.options.limits.loop_iterations) as f32);
        let marker = self.builder.push(Node::unary(Op::Loop, 1, [count; 4]));
        self.enter(marker);
        let (slots, carried) = (self.slots.len(), self.carried.len());
        self.spend(self.survey.written(summary).len())?;
        for place in 0..self.survey.written(summary).len() {
            let id = self.survey.written(summary)[place];
            let variable = self.place_of(id);
            if !self.plan.is_fixed(id) && self.may_merge(Some(id), variable.count) {
                self.carry(marker, variable.first, variable.count)?;
            }
        }
        if let Some(Scope::Inlined { function, returned, result }) =
            self.function_scope().filter(|_| summary.returns)
        {
            self.carry(marker, result, self.components(self.unit.functions[function.0 as usize].result))?;
            self.carry(marker, returned, 1)?;
        }

        let repeat = Repeat { looped, marker, carried, is_capped: trips.is_none() };
        self.scopes.push(Scope::Repeated(repeat));
        if repeat.is_capped && looped.tests_first {
            self.break_unless(looped.condition.as_ref())?;
        }
        self.statements(looped.body)?;
        self.end_trip(&repeat, Op::EndLoop)?;
        self.scopes.pop();

        self.builder.graph[marker].open = false;
        self.builder.region = self.builder.graph[marker].parent;
        self.reachable = true;
        self.slots.truncate(slots);
        for carried in self.carried.split_off(carried) {
            self.hold_phi(carried);
        }
        Ok(())
    }

    /// Gives phis to a run of slots. A struct's samplers get none: nothing can write them, and a
    /// lookup has to see which they are.
    fn carry(&mut self, marker: NodeId, mut next: usize, count: usize) -> Lowered {
        let end = next + count;
        while let Some((first, width)) = self.next_column(next, end) {
            next = first + width;
            if self.slots[first].kind == ScalarKind::Sampler {
                continue;
            }
            self.builder.precision = self.slots[first].precision;
            let phi = self.builder.push(Node { mask: first_lanes(width), ..Node::marker(Op::Phi) });
            self.move_on(marker, phi, first_lanes(width), self.column(first, width));
            self.carried.push(Carried { first, width, phi });
            self.hold_phi(Carried { first, width, phi });
        }
        self.spend(count)
    }

    fn hold_phi(&mut self, Carried { first, width, phi }: Carried) {
        (0..width).for_each(|row| self.set(first + row, phi.lane(row)));
    }

    /// Runs what comes between two trips, then jumps by `Continue` or `EndLoop`.
    pub(super) fn end_trip(&mut self, repeat: &Repeat<'a>, jump: Op) -> Lowered {
        let (looped, offset) = (repeat.looped, self.builder.offset);
        if self.reachable {
            looped.step.iter().try_for_each(|step| self.effects(step))?;
            if repeat.is_capped && !looped.tests_first {
                self.break_unless(looped.condition.as_ref())?;
            }
        }
        self.builder.offset = if matches!(jump, Op::EndLoop) { looped.span.start } else { offset };
        if self.reachable || matches!(jump, Op::EndLoop) {
            self.jump(repeat, jump);
        }
        Ok(())
    }

    /// Hands the carried slots to their phis, and jumps.
    pub(super) fn jump(&mut self, repeat: &Repeat, jump: Op) {
        let edge = self.marker(jump);
        self.builder.chain(repeat.marker, edge);
        if std::mem::replace(&mut self.reachable, false) {
            for place in repeat.carried..self.carried.len() {
                let Carried { first, width, phi } = self.carried[place];
                if self.may_merge(self.slots[first].variable, width) {
                    self.move_on(edge, phi, first_lanes(width), self.column(first, width));
                }
            }
            self.work += (self.carried.len() - repeat.carried) as u64;
        }
    }
}
