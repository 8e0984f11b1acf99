//! Loops. A trip is first rehearsed, to find what it changes, and then walked once in place of every trip.

use super::Walker;
use super::branch::always_holds;
use super::cell::{Cell, Extent, Gap};
use super::divergence::Jump;
use super::meeting::{After, Meeting};
use super::memory::Address;
use super::number::Interval;
use crate::check::tree::{Expr, Loop};
use crate::diagnostic::Span;

/// What takes more trips than this to pass from variable to variable goes unnoticed.
const MOST_REHEARSALS: usize = 8;

/// Where `break` and `continue` lead.
pub(super) struct Exits {
    loop_end: Meeting,
    body_end: Meeting,
}

impl<'a> Walker<'a, '_> {
    #[inline(never)]
    pub(super) fn looped(&mut self, looped: &Loop<'a>) {
        if looped.trips == Some(0) {
            return;
        }
        let (outer_flow, outer_guard, jumps) = (self.flow, self.guard, self.returns_so_far());
        self.flow = outer_flow.entering();
        let repeats = looped.trips != Some(1);
        // Within a rehearsal, one trip finds all that the loop stores, and keeps the time from doubling with each level.
        if repeats && !self.is_rehearsal {
            self.is_rehearsal = true;
            let _ = (0..MOST_REHEARSALS).all(|_| self.rehearse(looped));
            self.is_rehearsal = false;
        }
        let loop_end =
            Meeting::open(&mut self.memory, if repeats { After::Loop } else { After::Branch }, looped.span);
        let mut loop_end = self.trip(looped, loop_end);
        if looped.condition.as_ref().is_some_and(|condition| !always_holds(condition)) {
            self.arrive(&mut loop_end);
        }
        self.flow = self.flow.leaving_loop(outer_flow);
        self.guard = if self.returns_so_far() == jumps { outer_guard } else { self.tick() };
        self.meet(loop_end);
    }

    /// Makes the state stand for the start of the next trip too, and tells whether that was news.
    #[inline(never)]
    fn rehearse(&mut self, looped: &Loop<'a>) -> bool {
        let (was_divergent, guard) = (self.flow.cause().is_some(), self.guard);
        let mark = self.memory.open();
        let loop_end = Meeting::open(&mut self.memory, After::Loop, looped.span);
        let loop_end = self.trip(looped, loop_end);
        let changes = if self.is_reached { self.memory.changes(mark) } else { Vec::new() };
        self.meet(loop_end);
        self.memory.close(mark);
        (self.is_reached, self.guard) = (true, guard);
        let mut is_news = self.flow.cause().is_some() != was_divergent;
        for (address, next) in changes {
            is_news |= self.widen(address, next, looped.span);
        }
        is_news && !self.memory.is_spent()
    }

    /// Makes a cell stand for its value in the next trip too, and tells whether more than its number changed.
    fn widen(&mut self, address: Address, next: Cell, span: Span) -> bool {
        let first = self.memory.get(address);
        let stays_unset = next.gap.is_some_and(|gap| !matches!(gap.extent, Extent::Sometimes(..)));
        let gap = match first.gap {
            // It is unset on the first trip alone, which any condition in the body may be testing for.
            Some(gap) if gap.extent == Extent::Always && !stays_unset => {
                Some(Gap { extent: Extent::Sometimes(self.tick(), span), ..gap })
            }
            gap => gap,
        };
        let number = self.memory.fresh(Interval::ANY);
        self.memory.set(address, Cell { number, varies: first.varies || next.varies, gap });
        next.varies && !first.varies || gap.map(|gap| gap.extent) != first.gap.map(|gap| gap.extent)
    }

    /// Walks the condition, the body and the step, and gives back the meeting with the paths that left.
    fn trip(&mut self, looped: &Loop<'a>, mut loop_end: Meeting) -> Meeting {
        if let Some(condition) = looped.condition.as_ref().filter(|_| looped.tests_first) {
            self.test(condition);
            if looped.trips.is_none() && !always_holds(condition) {
                self.arrive(&mut loop_end);
            }
        }
        let guard = self.guard;
        let body_end = Meeting::open(&mut self.memory, After::Branch, looped.span);
        self.loops.push(Exits { loop_end, body_end });
        self.statements(looped.body);
        let Exits { loop_end, mut body_end } = self.loops.pop().expect("the walk is in this loop");
        self.arrive(&mut body_end);
        self.flow.rejoin(Jump::Continue);
        self.guard = guard;
        self.meet(body_end);
        if let Some(step) = looped.step.as_ref().filter(|_| self.is_reached) {
            self.value(step);
        }
        if let Some(condition) = looped.condition.as_ref().filter(|_| self.is_reached && !looped.tests_first)
        {
            self.test(condition);
        }
        loop_end
    }

    fn test(&mut self, condition: &Expr<'a>) {
        if self.condition(condition).varies {
            self.flow.note_loop_condition(condition.span);
        }
    }

    pub(super) fn leave_loop(&mut self, span: Span) {
        self.jump(Jump::Break, span, |exits| &mut exits.loop_end);
    }

    pub(super) fn leave_trip(&mut self, span: Span) {
        self.jump(Jump::Continue, span, |exits| &mut exits.body_end);
    }

    fn jump(&mut self, jump: Jump, span: Span, target: fn(&mut Exits) -> &mut Meeting) {
        let mut exits = self.loops.pop().expect("the checker keeps jumps in loops");
        self.arrive(target(&mut exits));
        self.loops.push(exits);
        self.flow.note_jump(jump, span);
        self.is_reached = false;
    }
}
