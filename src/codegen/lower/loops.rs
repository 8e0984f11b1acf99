//! Loops. A small one with a known number of trips is *unrolled*. Any other is *repeated*: it becomes a `REP`, whose
//! count is exact if it is known, and otherwise a cap, so that every shader ends.
//!
//! A repeated loop *carries* the variables that it writes: each of their columns gets a phi, which is their value at the
//! start of each trip and after the loop. Every way into the loop, round it and out of it has moves to those phis.

use super::slots::ColumnSlots;
use super::statement::Scope;
use super::survey::LoopSummary;
use super::{Lowered, Lowering};
use crate::bits::Bits;
use crate::check::induction::{Induction, Trips};
use crate::check::tree::{Expr, ExprKind, Loop, VariableId};
use crate::codegen::ssa::{Accuracy, Node, NodeId, Op, Scalar};
use crate::diagnostic::Code;
use crate::il::Mask;
use crate::{Diagnostic, ScalarKind};
use rustc_hash::FxHashSet;

/// The most operations that an unrolled loop may come to, counting the copies that the unrolled loops around it make.
const UNROLLED_SIZE: u32 = 200;
/// The same for a loop that indexes an array, as unrolling may turn the indices into constants.
const UNROLLED_SIZE_WITH_ARRAYS: u32 = 600;
/// The most trips that flat code tries, of a loop whose count is not known beforehand.
const FLAT_TRIPS: u32 = 1024;

/// A repeated loop that is being lowered.
#[derive(Clone, Copy)]
pub(super) struct Repeat<'a> {
    looped: &'a Loop<'a>,
    marker: NodeId,
    /// Where its part of `Lowering::carried` starts.
    first_carried: usize,
    /// Its count is only a cap, so its condition has to be tested.
    is_capped: bool,
}

/// A column that a repeated loop writes, and its phi.
#[derive(Clone, Copy)]
pub(super) struct Carried {
    column: ColumnSlots,
    phi: NodeId,
}

/// Whether an expression only computes. If so, it adds the variables that the expression reads to a set.
fn is_pure(expr: &Expr, read: &mut FxHashSet<VariableId>) -> bool {
    match expr.kind {
        ExprKind::Constant(_) => true,
        ExprKind::Variable(id) => {
            read.insert(id);
            true
        }
        ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => is_pure(base, read),
        ExprKind::Index(base, index) => is_pure(base, read) && is_pure(index, read),
        ExprKind::Apply(_, operands) => operands.iter().all(|operand| is_pure(operand, read)),
        ExprKind::Choose(parts) => parts.iter().all(|part| is_pure(part, read)),
        _ => false,
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn loop_statement(&mut self, looped: &'a Loop<'a>) -> Lowered {
        let summary = self.summary(looped)?;
        let trips =
            if looped.trips.is_some() { looped.trips } else { self.revealed_trips(looped, &summary)? };
        if trips == Some(0) {
            return Ok(());
        }
        self.builder.offset = looped.span.start;
        if self.options.flat || trips.is_some_and(|trips| self.is_worth_unrolling(trips, &summary)) {
            self.unroll(looped, trips, summary.continues)?;
        } else {
            self.repeat(looped, trips, &summary)?;
        }
        // A `return` from an inlined function has left only this loop so far, and there may be another around it.
        if summary.returns
            && let Some(Scope::Inlined { returned, .. }) = self.function_scope()
            && let Some(Scope::Unrolled { .. } | Scope::Repeated(_)) = self.scopes.last()
        {
            self.break_if(self.slots[returned].scalar)?;
        }
        Ok(())
    }

    /// Surveys a loop, and pays for that.
    fn summary(&mut self, looped: &Loop) -> Lowered<LoopSummary> {
        self.survey.max_visits = self.options.limits.generated_code as usize;
        let summary = self.survey.summary(looped);
        let visits = std::mem::take(&mut self.survey.visits);
        // The survey has given up. With subroutines, which it does not enter, it might finish; failing that, the
        // visits are too much work, so the summary is not used.
        if visits > self.survey.max_visits {
            self.stop_if_subroutines_can_help()?;
        }
        self.spend(visits)?;
        Ok(summary)
    }

    fn is_worth_unrolling(&self, trips: u32, summary: &LoopSummary) -> bool {
        let max_size = if summary.indexes_array { UNROLLED_SIZE_WITH_ARRAYS } else { UNROLLED_SIZE };
        // A size that has saturated is too large even for one trip.
        let Some(trip_size) = summary.size.checked_add(1) else { return false };
        let is_small = trip_size.saturating_mul(trips).saturating_mul(self.budget.unrolled_trips) <= max_size;
        self.options.optimize && self.may_duplicate() && (trips == 1 || is_small)
    }

    /// The trips of a loop that the checker could not count, if inlining and unrolling have since made its start, its
    /// limit and its step constant.
    fn revealed_trips(&mut self, looped: &Loop, summary: &LoopSummary) -> Lowered<Option<u32>> {
        let Some(induction) = Induction::of(looped).filter(|_| summary.keeps_index) else { return Ok(None) };
        self.read(&self.place_of(induction.index))?;
        let start = self.stack.pop().expect("a loop's index is a scalar");
        let Some(start) = self.builder.graph.bits(start) else { return Ok(None) };
        let Some(limit) = self.steady_value(induction.limit, summary)? else { return Ok(None) };
        let encoding = self.unit.dialect.encoding(induction.ty.kind());
        let step = match induction.step {
            Some(step) => self.steady_value(step, summary)?,
            None => Some(encoding.whole(1)),
        };
        Ok(step.and_then(|step| {
            match induction.trips(encoding, [start, limit, step], &mut self.budget.trip_fuel) {
                Trips::Exactly(trips) => Some(trips),
                Trips::Endless | Trips::TooMany | Trips::Wraps => None,
            }
        }))
    }

    /// The value of an expression, if it has no effects, is the same on every trip, and folds to a constant.
    fn steady_value(&mut self, expr: &Expr, summary: &LoopSummary) -> Lowered<Option<Bits>> {
        let mut read = FxHashSet::default();
        if !is_pure(expr, &mut read) || self.survey.written(summary).iter().any(|id| read.contains(id)) {
            return Ok(None);
        }
        let scalar = self.scalar(expr)?;
        Ok(self.builder.graph.bits(scalar))
    }

    /// Leaves the loop if its condition fails.
    fn test_condition(&mut self, looped: &Loop) -> Lowered {
        let Some(condition) = &looped.condition else { return Ok(()) };
        let truth = self.scalar(condition)?;
        (self.builder.accuracy, self.builder.offset) = (Accuracy::Exact, condition.span.start);
        let fails = self.builder.not(truth);
        self.break_if(fails)
    }

    fn step(&mut self, looped: &Loop) -> Lowered {
        looped.step.iter().try_for_each(|step| self.effects(step))
    }

    /// With `trips`, the condition is not needed. Without, as only flat code asks, it is tested before each trip, and
    /// unrolling goes on until it folds to false or a `break` is certain.
    fn unroll(&mut self, looped: &'a Loop<'a>, trips: Option<u32>, has_continue: bool) -> Lowered {
        let (outer_slots, depth) = (self.slots.len(), self.branches.depth());
        let stopped = self.add_flag();
        let skipping = if has_continue { self.add_flag() } else { stopped };
        self.scopes.push(Scope::Unrolled { skipping, stopped });
        let (was_duplicating, outer_trips) = (self.budget.is_duplicating(), self.budget.unrolled_trips);
        self.budget.unrolled_trips = outer_trips.saturating_mul(trips.unwrap_or(1));
        for trip in 0..trips.unwrap_or(u32::MAX) {
            self.spend(1)?;
            if trips.is_none() && (trip > 0 || looped.tests_first) {
                self.test_condition(looped)?;
                if !self.go_on_unless_stopped(skipping, stopped)? {
                    break;
                }
            }
            if trips.is_none() && trip == FLAT_TRIPS {
                let message = "this loop has no constant bound, so it cannot become straight-line code";
                return Err(Diagnostic::error(Code::CannotFlatten, message).at(looped.span).into());
            }
            // Later trips go inside the arm that did not break, where the index is still a constant: a join would
            // merge it. But the path of a `continue` has to join before the step.
            if has_continue {
                self.statements(looped.body)?
            } else {
                self.statements_left_open(looped.body)?
            }
            if !self.is_reachable || !self.go_on_unless_stopped(skipping, stopped)? {
                break;
            }
            self.step(looped)?;
            self.budget.set_duplicating(true);
        }
        self.budget.set_duplicating(was_duplicating);
        self.budget.unrolled_trips = outer_trips;
        self.close_branches(depth)?;
        self.scopes.pop();
        self.slots.truncate(outer_slots);
        Ok(())
    }

    /// As [`Lowering::go_on_unless`] the flag `stopped` is set. It also ends the effect of a `continue`.
    fn go_on_unless_stopped(&mut self, skipping: usize, stopped: usize) -> Lowered<bool> {
        let goes_on = self.go_on_unless(stopped)?;
        if goes_on {
            self.set(skipping, Scalar::ZERO);
        }
        Ok(goes_on)
    }

    fn repeat(&mut self, looped: &'a Loop<'a>, trips: Option<u32>, summary: &LoopSummary) -> Lowered {
        let count = self.builder.float(trips.unwrap_or(self.options.limits.loop_iterations) as f32);
        let marker = self.builder.push(Node::unary(Op::Loop, Mask::X, [count; 4]));
        self.builder.enter(marker);
        let (outer_slots, first_carried) = (self.slots.len(), self.carried.len());
        self.carry_written(marker, summary)?;

        let repeat = Repeat { looped, marker, first_carried, is_capped: trips.is_none() };
        self.scopes.push(Scope::Repeated(repeat));
        if repeat.is_capped && looped.tests_first {
            self.test_condition(looped)?;
        }
        self.statements(looped.body)?;
        self.end_trip(&repeat, Op::EndLoop)?;
        self.scopes.pop();

        self.builder.graph[marker].is_open = false;
        self.builder.parent = self.builder.graph[marker].parent;
        // Every `REP` ends, if only by its count.
        self.is_reachable = true;
        self.slots.truncate(outer_slots);
        for carried in self.carried.split_off(first_carried) {
            self.set_to_phi(carried);
        }
        Ok(())
    }

    /// Carries all that a loop writes. It makes nothing but phis and their moves, which `Graph::phis_of_loop` needs.
    fn carry_written(&mut self, marker: NodeId, summary: &LoopSummary) -> Lowered {
        let count = self.survey.written(summary).len();
        self.spend(count)?;
        for index in 0..count {
            let id = self.survey.written(summary)[index];
            let place = self.place_of(id);
            if !self.plan.is_fixed(id) && self.admit_merge(Some(id), place.count) {
                self.carry(marker, place.first, place.count)?;
            }
        }
        if summary.returns
            && let Some(Scope::Inlined { function, returned, result }) = self.function_scope()
        {
            self.carry(marker, result, self.components(self.unit.functions[function].result))?;
            self.carry(marker, returned, 1)?;
        }
        Ok(())
    }

    /// Gives a phi to each column of `count` slots. The samplers in a struct get none: nothing can write them, and a
    /// lookup has to see which they are.
    fn carry(&mut self, marker: NodeId, first: usize, count: usize) -> Lowered {
        let mut next = first;
        while let Some(column) = self.column_at(next, first + count) {
            next += column.width;
            if self.slots[column.first].kind != ScalarKind::Sampler {
                self.builder.accuracy = self.slots[column.first].accuracy;
                let phi = self.builder.push(Node::without_operands(Op::Phi, Mask::first(column.width)));
                let carried = Carried { column, phi };
                self.move_to_phi(carried, marker);
                self.set_to_phi(carried);
                self.carried.push(carried);
            }
        }
        self.spend(count)
    }

    fn move_to_phi(&mut self, Carried { column, phi }: Carried, edge: NodeId) {
        self.builder.move_on_edge(edge, phi, Mask::first(column.width), self.scalars_in(column));
    }

    fn set_to_phi(&mut self, Carried { column, phi }: Carried) {
        (0..column.width).for_each(|row| self.set(column.first + row, phi.scalar(row)));
    }

    /// Lowers what comes between two trips, and then the `Continue` or the `EndLoop`. The IL's `CONT` goes straight to
    /// the next trip, so each has its own copy of the step.
    pub(super) fn end_trip(&mut self, repeat: &Repeat<'a>, jump: Op) -> Lowered {
        let looped = repeat.looped;
        let offset = if jump == Op::EndLoop { looped.span.start } else { self.builder.offset };
        if self.is_reachable {
            self.step(looped)?;
            if repeat.is_capped && !looped.tests_first {
                self.test_condition(looped)?;
            }
        }
        self.builder.offset = offset;
        // A loop needs its `EndLoop` even if no path comes to it.
        if self.is_reachable || jump == Op::EndLoop {
            self.jump(repeat, jump);
        }
        Ok(())
    }

    /// Moves the carried columns to their phis, and jumps.
    pub(super) fn jump(&mut self, repeat: &Repeat, jump: Op) {
        let edge = self.builder.jump(repeat.marker, jump);
        if std::mem::replace(&mut self.is_reachable, false) {
            for index in repeat.first_carried..self.carried.len() {
                let carried = self.carried[index];
                if self.admit_merge(self.slots[carried.column.first].variable, carried.column.width) {
                    self.move_to_phi(carried, edge);
                }
            }
            self.budget.charge(self.carried.len() - repeat.first_carried);
        }
    }
}
