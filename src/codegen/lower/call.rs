//! Calls of the shader's own functions, which are inlined or stay subroutines.
//!
//! Either way, a call finds its arguments on the stack, and replaces them by the result followed by the final values
//! of the `out` and `inout` parameters. The caller then copies those to their places.
//!
//! A subroutine is a graph of its own, so values reach it and leave it through fixed registers. They are its *mailbox*,
//! which has room for the result and then for each parameter.

use super::place::Place;
use super::statement::Scope;
use super::{Lowered, Lowering, Stop};
use crate::check::tree::{Expr, FunctionId, Storage, Unit, Variable, VariableId};
use crate::codegen::ssa::Op;
use bumpalo::Bump;

pub(super) struct Calls<'a> {
    /// By function: whether it has been called.
    pub is_called: &'a mut [bool],
    /// By function: the first slot of its mailbox, if it is a subroutine.
    mailboxes: Vec<usize>,
    /// The places of the `out` and `inout` arguments of the calls that are in progress.
    out_arguments: Vec<Place>,
}

impl<'a> Calls<'a> {
    pub fn new(unit: &Unit, arena: &'a Bump) -> Calls<'a> {
        Calls {
            is_called: arena.alloc_slice_fill_copy(unit.functions.len(), false),
            mailboxes: Vec::new(),
            out_arguments: Vec::new(),
        }
    }
}

/// Which way values go through a mailbox.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    /// All the parameters.
    ToCallee,
    /// The result, and the parameters that are copied out.
    ToCaller,
}

pub(super) fn is_copied_out(parameter: &Variable) -> bool {
    matches!(parameter.storage, Storage::Out | Storage::InOut)
}

impl<'a> Lowering<'a> {
    fn parameters(
        &self,
        function: FunctionId,
    ) -> impl Iterator<Item = (VariableId, &'a Variable<'a>)> + use<'a> {
        let unit = self.unit;
        unit.functions[function].parameters.iter().map(|&id| (id, &unit.variables[id]))
    }

    fn out_parameters(
        &self,
        function: FunctionId,
    ) -> impl Iterator<Item = (VariableId, &'a Variable<'a>)> + use<'a> {
        self.parameters(function).filter(|(_, parameter)| is_copied_out(parameter))
    }

    pub(super) fn call(&mut self, expr: &Expr, function: FunctionId, arguments: &[Expr]) -> Lowered {
        let (top, outer_indices, first_out) =
            (self.stack.len(), self.indices.len(), self.calls.out_arguments.len());
        for (argument, (_, parameter)) in arguments.iter().zip(self.parameters(function)) {
            if !is_copied_out(parameter) {
                self.expression(argument, parameter.precision)?;
                continue;
            }
            // Its indices are evaluated now, and not again after the call.
            let place = self.place(argument, None)?;
            self.calls.out_arguments.push(place);
            match parameter.storage {
                Storage::InOut => self.read(&place)?,
                _ => self.push_zeros(parameter.ty)?,
            }
        }
        self.builder.offset = expr.span.start;
        if self.plan.is_subroutine(function) {
            self.call_subroutine(function, top)?
        } else {
            self.inline(function, top)?
        }

        self.builder.offset = expr.span.start;
        let after_result = top + self.components(expr.ty);
        let mut value = after_result;
        for (out, (_, parameter)) in (first_out..).zip(self.out_parameters(function)) {
            let place = self.calls.out_arguments[out];
            self.write(&place, value)?;
            value += self.components(parameter.ty);
        }
        self.stack.truncate(after_result);
        self.calls.out_arguments.truncate(first_out);
        self.indices.truncate(outer_indices);
        Ok(())
    }

    /// Takes the arguments, which are on the stack from `top` on, as a function's parameters.
    fn bind_parameters(&mut self, function: FunctionId, top: usize) -> Lowered {
        let mut value = top;
        for (id, parameter) in self.parameters(function) {
            self.declare(id, Some(value))?;
            value += self.components(parameter.ty);
        }
        self.stack.truncate(top);
        Ok(())
    }

    fn push_out_parameters(&mut self, function: FunctionId) -> Lowered {
        self.out_parameters(function).try_for_each(|(id, _)| self.read(&self.place_of(id)))
    }

    /// Has lowering start again with subroutines, unless it has them already or may have none.
    pub(super) fn stop_if_subroutines_can_help(&self) -> Lowered {
        if self.plan.has_chosen_subroutines() || self.options.flat {
            Ok(())
        } else {
            Err(Stop::TooMuchInlining)
        }
    }

    /// Lowers a function's body here. Its arguments are on the stack from `top` on.
    pub(super) fn inline(&mut self, id: FunctionId, top: usize) -> Lowered {
        if !self.may_duplicate() {
            self.stop_if_subroutines_can_help()?;
        }
        let function = &self.unit.functions[id];
        let was_duplicating = self.budget.is_duplicating();
        let was_called = std::mem::replace(&mut self.calls.is_called[id], true);
        self.budget.set_duplicating(was_duplicating || was_called);
        let result = self.add_zero_value(function.result, function.precision)?;
        let after_result = self.slots.len();
        let returned = self.add_flag();
        self.bind_parameters(id, top)?;
        self.scopes.push(Scope::Inlined { function: id, returned, result });
        self.body(id)?;
        self.scopes.pop();
        self.stack.extend(self.slots[result..after_result].iter().map(|slot| slot.scalar));
        self.push_out_parameters(id)?;
        self.slots.truncate(result);
        self.budget.set_duplicating(was_duplicating);
        Ok(())
    }

    fn body(&mut self, function: FunctionId) -> Lowered {
        self.statements(
            self.unit.functions[function].body.expect("each function that can be reached has a body"),
        )
    }

    pub(super) fn add_mailboxes(&mut self) -> Lowered {
        for &id in &self.plan.subroutines {
            let function = &self.unit.functions[id];
            self.calls.mailboxes.resize(self.unit.functions.len(), 0);
            self.calls.mailboxes[id] = self.slots.len();
            self.add_fixed_temps(function.result, function.precision)?;
            self.parameters(id).try_for_each(|(_, it)| self.add_fixed_temps(it.ty, it.precision))?;
        }
        Ok(())
    }

    /// The parts of a mailbox that go one way.
    fn mailbox(&self, function: FunctionId, direction: Direction) -> Vec<Place> {
        let result = self.place_at(self.calls.mailboxes[function], self.unit.functions[function].result);
        let mut places =
            Vec::from_iter((direction == Direction::ToCaller && result.count > 0).then_some(result));
        let mut next = result.first + result.count;
        for (_, parameter) in self.parameters(function) {
            if direction == Direction::ToCallee || is_copied_out(parameter) {
                places.push(self.place_at(next, parameter.ty));
            }
            next += self.components(parameter.ty);
        }
        places
    }

    /// Takes the values from `top` on off the stack, and stores them in a mailbox.
    fn send(&mut self, function: FunctionId, direction: Direction, top: usize) -> Lowered {
        let mut value = top;
        for place in self.mailbox(function, direction) {
            self.write(&place, value)?;
            value += place.count;
        }
        self.stack.truncate(top);
        Ok(())
    }

    /// Pushes the values in a mailbox.
    fn receive(&mut self, function: FunctionId, direction: Direction) -> Lowered {
        self.mailbox(function, direction).iter().try_for_each(|place| self.read(place))
    }

    /// Calls a subroutine, whose arguments are on the stack from `top` on.
    fn call_subroutine(&mut self, function: FunctionId, top: usize) -> Lowered {
        self.calls.is_called[function] = true;
        self.send(function, Direction::ToCallee, top)?;
        self.builder.marker(Op::Call(function));
        self.receive(function, Direction::ToCaller)
    }

    /// Lowers a subroutine, into a builder that is still empty.
    pub(super) fn subroutine(&mut self, id: FunctionId) -> Lowered {
        let (function, outer_slots) = (&self.unit.functions[id], self.slots.len());
        (self.builder.offset, self.is_reachable) = (function.span.start, true);
        self.stack.clear();
        self.branches = Default::default();
        self.receive(id, Direction::ToCallee)?;
        self.bind_parameters(id, 0)?;
        self.scopes.push(Scope::Subroutine(id));
        self.body(id)?;
        // A function that ends without a `return` gives zero.
        if self.is_reachable {
            self.push_zeros(function.result)?;
            self.leave_subroutine(id, 0)?;
        }
        self.scopes.pop();
        self.slots.truncate(outer_slots);
        Ok(())
    }

    /// Returns from a subroutine, with the result that is on the stack from `top` on.
    pub(super) fn leave_subroutine(&mut self, function: FunctionId, top: usize) -> Lowered {
        self.push_out_parameters(function)?;
        self.send(function, Direction::ToCaller, top)?;
        self.builder.marker(Op::Return);
        self.is_reachable = false;
        Ok(())
    }
}
