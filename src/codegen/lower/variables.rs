//! Gives variables their slots, starts their lives, and at the end hands the outputs to their registers.

use super::slots::{ColumnSlots, Slot};
use super::statement::Scope;
use super::{Lowered, Lowering};
use crate::check::tree::{Storage, Type, Unit, VariableId};
use crate::codegen::ssa::{Node, Op, Scalar, lanes_where};
use crate::codegen::too_large;
use crate::il::{File, Mask};
use crate::{Precision, ScalarKind};
use bumpalo::Bump;

pub(super) struct Variables<'a> {
    /// By variable: its first slot. No function recurses, so a variable is alive only once at a time.
    pub first_slots: &'a mut [u32],
    /// By variable: the offset at which the source text last wrote it. An output's move gets that, and so a useful line.
    pub last_writes: &'a mut [u32],
    /// By struct: the slots of a value that is zero, once one has been made.
    pub zero_structs: Vec<Vec<Slot>>,
    /// How many temporaries have been handed out as fixed registers.
    pub fixed_temps: u32,
    /// Some uniform block that is used has a `bool` in it.
    pub blocks_hold_truths: bool,
}

impl<'a> Variables<'a> {
    pub fn new(unit: &Unit, arena: &'a Bump) -> Variables<'a> {
        let count = unit.variables.len();
        Variables {
            first_slots: arena.alloc_slice_fill_copy(count, 0),
            last_writes: arena.alloc_slice_fill_copy(count, 0),
            zero_structs: Vec::new(),
            fixed_temps: 0,
            blocks_hold_truths: false,
        }
    }
}

impl Lowering<'_> {
    /// Gives slots to the variables that keep them from start to end: globals, and those in fixed registers.
    pub(super) fn add_lasting_variables(&mut self) -> Lowered {
        for (id, variable) in (0..).map(VariableId).zip(self.unit.variables) {
            self.builder.offset = variable.span.start;
            let first = self.slots.len();
            match (variable.storage, self.plan.is_fixed(id)) {
                _ if !variable.used => continue,
                (Storage::Input | Storage::Uniform, _) | (Storage::Output, true) => {
                    self.add_interface_variable(id)?
                }
                (Storage::Block, _) => self.add_block(id)?,
                (_, true) => self.add_fixed_temps(variable.ty, variable.precision)?,
                (Storage::Output | Storage::Global, false) => self.add_variable(id)?,
                _ => continue,
            }
            self.variables.first_slots[id] = first as u32;
            if variable.is_inout {
                self.fetch(id)?;
            }
        }
        Ok(())
    }

    /// Starts an `inout` output as what its draw buffer holds.
    fn fetch(&mut self, id: VariableId) -> Lowered {
        let top = self.stack.len();
        self.interface.for_each_fetched_column(id, |column| {
            self.stack.extend(&Scalar::register(column.file, column.register.into())[..column.ty.rows()]);
        });
        self.write(&self.place_of(id), top)?;
        self.stack.truncate(top);
        Ok(())
    }

    /// Adds the slots of a variable that holds its value in them.
    fn add_variable(&mut self, id: VariableId) -> Lowered {
        let variable = &self.unit.variables[id];
        let first = self.add_zero_value(variable.ty, variable.precision)?;
        self.slots[first..].iter_mut().for_each(|slot| slot.variable = Some(id));
        Ok(())
    }

    /// Adds slots that name the registers of an input, an output or a uniform.
    fn add_interface_variable(&mut self, id: VariableId) -> Lowered {
        self.spend(self.components(self.unit.variables[id].ty))?;
        self.interface.for_each_column(id, |column| {
            self.add_column(
                column.ty,
                column.precision,
                Scalar::register(column.file, column.register.into()),
            );
        });
        Ok(())
    }

    /// Adds slots that name the registers of a uniform block.
    fn add_block(&mut self, id: VariableId) -> Lowered {
        self.spend(self.components(self.unit.variables[id].ty))?;
        let blocks = self.interface.blocks.as_ref().expect("the variable is a block");
        blocks.for_each_column(id, &mut |ty, precision, scalars| {
            self.variables.blocks_hold_truths |= ty.kind() == ScalarKind::Bool;
            self.add_column(ty, precision, scalars);
        });
        Ok(())
    }

    /// Adds slots that name temporaries of their own, one for each column.
    pub(super) fn add_fixed_temps(&mut self, ty: Type, precision: Option<Precision>) -> Lowered {
        let first = self.slots.len();
        self.add_zero_columns(ty, precision)?;
        let taken = &mut self.variables.fixed_temps;
        for slot in &mut self.slots[first..] {
            *taken += u32::from(slot.row == 0);
            slot.scalar = Scalar::register(File::Temp, *taken - 1)[usize::from(slot.row)];
        }
        if *taken > u16::MAX.into() {
            return Err(
                too_large("its arrays and calls need more than 65535 temporaries", self.here()).into()
            );
        }
        Ok(())
    }

    /// Starts a variable's life, with the value that is on the stack from `value` on, or else with zero.
    pub(super) fn declare(&mut self, id: VariableId, value: Option<usize>) -> Lowered {
        let variable = &self.unit.variables[id];
        let has_lasting_slots =
            variable.used && (variable.storage == Storage::Global || self.plan.is_fixed(id));
        if !has_lasting_slots {
            let first = self.slots.len();
            self.add_variable(id)?;
            self.variables.first_slots[id] = first as u32;
            if let Some(value) = value {
                self.slots[first..]
                    .iter_mut()
                    .zip(&self.stack[value..])
                    .for_each(|(slot, &it)| slot.scalar = it);
            }
            return Ok(());
        }
        let (place, top) = (self.place_of(id), self.stack.len());
        match value {
            Some(value) => self.write(&place, value)?,
            // Temporaries start at zero.
            None if self.runs_once() => {}
            None => {
                self.push_zeros(variable.ty)?;
                self.write(&place, top)?;
                self.stack.truncate(top);
            }
        }
        Ok(())
    }

    /// Whether this point is in `main`'s own code, outside loops, for the first time.
    /// With `leniency.any_global_initializer`, a global's initialiser can call `main`, which then runs twice.
    fn runs_once(&self) -> bool {
        matches!(self.scopes[..], [Scope::Inlined { function, .. }] if Some(function) == self.unit.main)
            && !self.budget.is_duplicating()
    }

    pub(super) fn push_zeros(&mut self, ty: Type) -> Lowered {
        self.spend(self.components(ty))?;
        self.stack.resize(self.stack.len() + self.components(ty), Scalar::ZERO);
        Ok(())
    }

    /// Ends `main`: moves the outputs that live in slots to their registers.
    pub(super) fn write_outputs(&mut self) {
        let end = self.builder.marker(Op::End);
        for (id, variable) in (0..).map(VariableId).zip(self.unit.variables) {
            if variable.storage != Storage::Output || !variable.used || self.plan.is_fixed(id) {
                continue;
            }
            let mut first = self.variables.first_slots[id] as usize;
            self.interface.for_each_column(id, |column| {
                let width = column.ty.rows();
                let values = self.scalars_in(ColumnSlots { first, width });
                // Output registers start at zero.
                let mask = Mask::first(width) - lanes_where(&values, Scalar::is_either_zero);
                if !mask.is_empty() {
                    self.builder.accuracy = self.slots[first].accuracy;
                    // A move takes its offset from its edge.
                    self.builder.graph[end].offset = self.variables.last_writes[id];
                    let output = self.builder.push(Node::without_operands(Op::Output(column.register), mask));
                    self.builder.move_on_edge(end, output, mask, values);
                }
                first += width;
            });
        }
    }
}
