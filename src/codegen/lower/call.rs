//! Calls: inlined, or through the fixed registers of a subroutine's mailbox, which holds its result
//! and then its parameters.

use super::place::Place;
use super::{Lowered, Lowering, Scope, Stop};
use crate::check::tree::{Expr, FunctionId, Storage, Variable, VariableId};
use crate::codegen::ssa::Op;

fn is_copied_out(parameter: &Variable) -> bool {
    matches!(parameter.storage, Storage::Out | Storage::InOut)
}

impl<'a> Lowering<'a> {
    fn parameters(&self, id: FunctionId) -> impl Iterator<Item = (VariableId, &'a Variable<'a>)> + use<'a> {
        let unit = self.unit;
        unit.functions[id.0 as usize].parameters.iter().map(|&id| (id, &unit.variables[id.0 as usize]))
    }

    pub(super) fn call(&mut self, expr: &Expr, id: FunctionId, arguments: &[Expr]) -> Lowered {
        let (top, terms, outs) = (self.stack.len(), self.terms.len(), self.out_arguments.len());
        for (argument, (_, parameter)) in arguments.iter().zip(self.parameters(id)) {
            if !is_copied_out(parameter) {
                self.expression(argument, parameter.precision)?;
                continue;
            }
            let place = self.place(argument, None)?;
            self.out_arguments.push(place);
            match parameter.storage {
                Storage::InOut => self.read(&place)?,
                _ => self.push_zeros(parameter.ty)?,
            }
        }
        self.builder.offset = expr.span.start;
        if self.plan.is_subroutine(id) {
            self.call_subroutine(id, top)?
        } else {
            self.inline(id, top)?
        }

        self.builder.offset = expr.span.start;
        let mut from = top + self.components(expr.ty);
        for (out, (_, parameter)) in (outs..).zip(self.parameters(id).filter(|(_, p)| is_copied_out(p))) {
            let place = self.out_arguments[out];
            self.write(&place, from)?;
            from += self.components(parameter.ty);
        }
        self.stack.truncate(top + self.components(expr.ty));
        self.out_arguments.truncate(outs);
        self.terms.truncate(terms);
        Ok(())
    }

    /// Takes the arguments, on the stack from `top`, as a function's parameters.
    fn bind_parameters(&mut self, id: FunctionId, top: usize) -> Lowered {
        let mut from = top;
        for (id, parameter) in self.parameters(id) {
            self.declare(id, Some(from))?;
            from += self.components(parameter.ty);
        }
        self.stack.truncate(top);
        Ok(())
    }

    fn push_out_parameters(&mut self, id: FunctionId) -> Lowered {
        self.parameters(id)
            .filter(|(_, p)| is_copied_out(p))
            .try_for_each(|(id, _)| self.read(&self.place_of(id)))
    }

    /// Has lowering start again with subroutines, unless it has them already or may have none.
    pub(super) fn stop_inlining(&self) -> Lowered {
        if self.plan.inlines_everything() && !self.options.flat { Err(Stop::TooMuchInlining) } else { Ok(()) }
    }

    /// Replaces the arguments, on the stack from `top`, by the result and the `out` parameters.
    pub(super) fn inline(&mut self, id: FunctionId, top: usize) -> Lowered {
        if !self.may_grow() {
            self.stop_inlining()?;
        }
        let function = &self.unit.functions[id.0 as usize];
        let is_copy = std::mem::replace(&mut self.called[id.0 as usize], true);
        let was_copying = self.set_copying(is_copy || self.copying_since.is_some());
        let result = self.add_value(function.result, function.precision)?;
        let returned = self.add_flag();
        self.bind_parameters(id, top)?;
        self.scopes.push(Scope::Inlined { function: id, returned, result });
        self.statements(function.body.unwrap_or_default())?;
        self.scopes.pop();
        self.stack.extend(self.slots[result..returned].iter().map(|slot| slot.lane));
        self.push_out_parameters(id)?;
        self.slots.truncate(result);
        self.set_copying(was_copying);
        Ok(())
    }

    pub(super) fn place_mailboxes(&mut self) -> Lowered {
        for &id in &self.plan.subroutines {
            let function = &self.unit.functions[id.0 as usize];
            self.mailboxes.resize(self.unit.functions.len(), 0);
            self.mailboxes[id.0 as usize] = self.add_temps(function.result, function.precision)? as u32;
            self.parameters(id).try_for_each(|(_, p)| self.add_temps(p.ty, p.precision).map(drop))?;
        }
        Ok(())
    }

    /// The parts of a mailbox that go in, or those that come out.
    fn mailbox(&self, id: FunctionId, outwards: bool) -> Vec<Place> {
        let result =
            self.place_at(self.mailboxes[id.0 as usize] as usize, self.unit.functions[id.0 as usize].result);
        let mut places = Vec::from_iter((outwards && result.count > 0).then_some(result));
        let mut next = result.first + result.count;
        for (_, parameter) in self.parameters(id) {
            places.extend((!outwards || is_copied_out(parameter)).then(|| self.place_at(next, parameter.ty)));
            next += self.components(parameter.ty);
        }
        places
    }

    /// Moves the stack from `top` into a mailbox.
    fn post(&mut self, id: FunctionId, outwards: bool, top: usize) -> Lowered {
        let mut from = top;
        for place in self.mailbox(id, outwards) {
            self.write(&place, from)?;
            from += place.count;
        }
        self.stack.truncate(top);
        Ok(())
    }

    fn collect(&mut self, id: FunctionId, outwards: bool) -> Lowered {
        self.mailbox(id, outwards).iter().try_for_each(|place| self.read(place))
    }

    /// Does to the stack what `inline` does.
    fn call_subroutine(&mut self, id: FunctionId, top: usize) -> Lowered {
        self.called[id.0 as usize] = true;
        self.post(id, false, top)?;
        self.marker(Op::Call(id.0));
        self.collect(id, true)
    }

    pub(super) fn subroutine(&mut self, id: FunctionId) -> Lowered {
        let (function, slots) = (&self.unit.functions[id.0 as usize], self.slots.len());
        (self.builder.offset, self.reachable) = (function.span.start, true);
        self.stack.clear();
        self.branches = Default::default();
        self.collect(id, false)?;
        self.bind_parameters(id, 0)?;
        self.scopes.push(Scope::Subroutine(id));
        self.statements(function.body.unwrap_or_default())?;
        if self.reachable {
            self.push_zeros(function.result)?;
            self.leave_subroutine(id, 0)?;
        }
        self.scopes.pop();
        self.slots.truncate(slots);
        Ok(())
    }

    /// Returns the result that is on the stack from `top`.
    pub(super) fn leave_subroutine(&mut self, id: FunctionId, top: usize) -> Lowered {
        self.push_out_parameters(id)?;
        self.post(id, true, top)?;
        self.marker(Op::Return);
        self.reachable = false;
        Ok(())
    }
}
