//! Calls, which are followed into their functions, so that each is judged with its own arguments.

use super::Walker;
use super::cell::Cell;
use super::divergence::Jump;
use super::meeting::{After, Meeting};
use super::memory::cell_count;
use crate::check::tree::{Expr, FunctionId, Storage, VariableId};
use crate::diagnostic::Span;

/// A call that the walk is in.
pub(super) struct Call {
    function: FunctionId,
    end: Meeting,
    /// How many `return`s the walk has passed.
    returns: u32,
    /// How many loops the callers are in.
    pub outer_loops: usize,
    /// The call itself is part of a rehearsal.
    is_rehearsal: bool,
}

impl<'a> Walker<'a, '_> {
    #[inline(never)]
    pub(super) fn call(&mut self, id: FunctionId, arguments: &[Expr<'a>]) -> Vec<Cell> {
        let function = &self.unit.functions[id];
        let (mut values, mut written) = (Vec::new(), Vec::new());
        for (&parameter, argument) in function.parameters.iter().zip(arguments) {
            let storage = self.unit.variables[parameter].storage;
            if storage == Storage::In {
                values.push(Some(self.value(argument)));
                continue;
            }
            let place = self.place(argument);
            // What goes in only to come back is not read yet.
            values.push((storage == Storage::InOut).then(|| self.load(&place)));
            written.push((parameter, place, argument.span));
        }
        if function.body.is_none() {
            let like = Cell::varying_as(values.iter().flatten().flatten());
            for (parameter, place, span) in written {
                let value = self.unknown(cell_count(self.unit, self.unit.variables[parameter].ty), like);
                self.store(&place, &value, span);
            }
            return self.unknown(cell_count(self.unit, function.result), like);
        }
        self.run(id, values);
        for (parameter, place, span) in written {
            let value = self.handed_back(id, parameter);
            self.store(&place, &value, span);
        }
        self.memory.result(self.unit, id).map(|address| self.memory.get(address)).collect()
    }

    /// Walks a function's body with these arguments.
    pub(super) fn run(&mut self, id: FunctionId, arguments: Vec<Option<Vec<Cell>>>) {
        let function = &self.unit.functions[id];
        let (outer_flow, outer_guard, had_tested_end) = (self.flow, self.guard, self.has_tested_end);
        self.flow = outer_flow.entering();
        for (&parameter, value) in function.parameters.iter().zip(arguments) {
            self.check_is_named(id, parameter);
            self.declare(parameter, value);
        }
        // The checker has warned of a function that can end without a value.
        let result = self.unknown(cell_count(self.unit, function.result), Cell::constant(0.0));
        for (address, cell) in self.memory.result(self.unit, id).zip(result) {
            self.memory.declare(address, cell);
        }
        // The parameters and the result are older than this meeting, since the caller reads them after it.
        let end = Meeting::open(&mut self.memory, After::Branch, Span::default());
        let (outer_loops, is_rehearsal) = (self.loops.len(), self.is_rehearsal);
        self.calls.push(Call { function: id, end, returns: 0, outer_loops, is_rehearsal });
        self.statements(function.body.unwrap_or_default());
        let Call { mut end, .. } = self.calls.pop().expect("the walk is in this call");
        self.arrive(&mut end);
        (self.flow, self.guard) = (self.flow.leaving_call(outer_flow), outer_guard);
        self.has_tested_end = had_tested_end;
        self.meet(end);
    }

    /// Walks a function whose callers are not known. They are taken to use all that it gives.
    pub(super) fn run_alone(&mut self, id: FunctionId) {
        let (unit, function) = (self.unit, &self.unit.functions[id]);
        if function.body.is_none() || self.memory.is_spent() {
            return;
        }
        let (mark, flow) = (self.memory.open(), self.flow);
        let arguments = function.parameters.iter().map(|&id| &unit.variables[id]).map(|parameter| {
            let count = cell_count(unit, parameter.ty);
            (parameter.storage != Storage::Out).then(|| self.unknown(count, Cell::constant(0.0)))
        });
        let arguments = arguments.collect();
        self.run(id, arguments);
        let mut given: Vec<_> = self.memory.result(unit, id).collect();
        for &parameter in function.parameters.iter().filter(|&&id| unit.variables[id].storage != Storage::In)
        {
            given.extend(self.memory.variable(unit, parameter));
        }
        let given = given.into_iter().map(|address| self.memory.get(address));
        let given: Vec<_> = given.filter(|cell| cell.gap.is_some_and(|gap| gap.read.is_some())).collect();
        self.depend_on(&given, function.span, "reaches what this function gives");
        self.memory.close(mark);
        (self.flow, self.is_reached) = (flow, true);
    }

    /// What an `out` or `inout` parameter holds when its function has returned.
    fn handed_back(&mut self, function: FunctionId, parameter: VariableId) -> Vec<Cell> {
        let addresses = self.memory.variable(self.unit, parameter);
        let mut cells: Vec<_> = addresses.map(|address| self.memory.get(address)).collect();
        for gap in cells.iter_mut().filter_map(|cell| cell.gap.as_mut()) {
            if gap.variable == parameter && gap.read.is_none() {
                gap.left_by = Some(function);
            }
        }
        cells
    }

    #[inline(never)]
    pub(super) fn leave_function(&mut self, value: Option<&Expr<'a>>, span: Span) {
        let value = value.map(|value| self.value(value)).unwrap_or_default();
        let mut call = self.calls.pop().expect("statements are in functions");
        for (address, cell) in self.memory.result(self.unit, call.function).zip(value) {
            self.memory.set(address, cell);
        }
        if call.returns == 0 {
            call.end.fork = span;
        }
        call.returns += 1;
        // A loop that is only being rehearsed will come to this `return` again.
        if call.is_rehearsal == self.is_rehearsal {
            self.arrive(&mut call.end);
        }
        self.calls.push(call);
        self.flow.note_jump(Jump::Return, span);
        self.is_reached = false;
    }

    pub(super) fn returns_so_far(&self) -> u32 {
        self.calls.last().map_or(0, |call| call.returns)
    }
}
