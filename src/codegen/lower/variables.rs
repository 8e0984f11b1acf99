//! Gives variables their slots.

use super::place::Place;
use super::{Lowered, Lowering, Scope, Slot};
use crate::check::tree::{Element, Storage, Type, VariableId};
use crate::codegen::interface::Registers;
use crate::codegen::ssa::{Lane, Node, Op};
use crate::codegen::too_large;
use crate::il::File;
use crate::{BasicType, Precision, ScalarKind};

/// The precision that the IL needs for a value. Ints live in floats, and must come out exact: in 16
/// bits, 4095 / 64 rounds up to 64.
pub(super) fn float_precision(kind: ScalarKind, precision: Option<Precision>) -> Option<Precision> {
    match kind {
        ScalarKind::Bool => None,
        ScalarKind::Int => Some(Precision::High),
        ScalarKind::Float | ScalarKind::Sampler => Some(precision.unwrap_or(Precision::High)),
    }
}

impl Lowering<'_> {
    /// Adds the slots of a value. `register` names each column's register, or leaves it zero.
    fn add_slots(
        &mut self,
        ty: Type,
        precision: Option<Precision>,
        mut register: impl FnMut(BasicType) -> Option<(File, u32)>,
    ) -> Lowered<usize> {
        let first = self.slots.len();
        self.spend(self.components(ty))?;
        let mut next = Some((ty, precision));
        while let Some((ty, precision)) = next {
            match ty.element {
                Element::Basic(basic) => {
                    let precision = float_precision(basic.kind(), precision);
                    for _ in 0..ty.length.max(1) as usize * basic.columns() {
                        let lane = match register(basic) {
                            Some((file, index)) => [0, 1, 2, 3].map(|row| Lane::of(file, index, row)),
                            None => [Lane::ZERO; 4],
                        };
                        let end = self.slots.len() + basic.rows();
                        self.slots.extend([0, 1, 2, 3].map(|row| Slot {
                            lane: lane[usize::from(row)],
                            row,
                            precision,
                            kind: basic.kind(),
                            variable: None,
                        }));
                        self.slots.truncate(end);
                    }
                }
                Element::Struct(id) => {
                    self.spend(1)?;
                    if ty.length > 1 {
                        self.pending_types.push((Type { length: ty.length - 1, ..ty }, None));
                    }
                    let members = self.unit.structs[id.0 as usize].members.iter();
                    self.pending_types.extend(members.rev().map(|member| (member.ty, member.precision)));
                }
                Element::Void | Element::Error => {}
            }
            next = self.pending_types.pop();
        }
        Ok(first)
    }

    /// Adds the slots of a value that starts at zero, and gives the first.
    pub(super) fn add_value(&mut self, ty: Type, precision: Option<Precision>) -> Lowered<usize> {
        let first = self.slots.len();
        match ty {
            Type { element: Element::Basic(basic), length: 0 } if !basic.is_matrix() => {
                let precision = float_precision(basic.kind(), precision);
                self.slots.extend([0, 1, 2, 3].map(|row| Slot {
                    row,
                    kind: basic.kind(),
                    precision,
                    ..Slot::FLAG
                }));
                self.slots.truncate(first + basic.rows());
            }
            Type { element: Element::Struct(id), length: 0 } => {
                self.blank_structs.resize(self.unit.structs.len(), Vec::new());
                if self.blank_structs[id.0 as usize].is_empty() {
                    self.add_slots(ty, None, |_| None)?;
                    self.blank_structs[id.0 as usize] = self.slots[first..].to_vec();
                } else {
                    self.slots.extend_from_slice(&self.blank_structs[id.0 as usize]);
                    self.spend(self.slots.len() - first)?;
                }
            }
            _ => _ = self.add_slots(ty, precision, |_| None)?,
        }
        Ok(first)
    }

    /// Adds the slots of a variable that holds its value in them.
    fn add_variable(&mut self, id: VariableId) -> Lowered<usize> {
        let variable = &self.unit.variables[id.0 as usize];
        let first = self.add_value(variable.ty, variable.precision)?;
        self.slots[first..].iter_mut().for_each(|slot| slot.variable = Some(id));
        Ok(first)
    }

    pub(super) fn add_flag(&mut self) -> usize {
        self.slots.push(Slot::FLAG);
        self.slots.len() - 1
    }

    /// Adds slots that name registers of `file` from `next` on, and moves `next` past them.
    fn add_registers(
        &mut self,
        ty: Type,
        precision: Option<Precision>,
        file: File,
        next: &mut Registers,
    ) -> Lowered<usize> {
        self.add_slots(ty, precision, |basic| {
            let (file, count) = match basic.is_sampler() {
                true => (File::Sampler, &mut next.sampler),
                false => (file, &mut next.vector),
            };
            *count += 1;
            Some((file, *count - 1))
        })
    }

    /// Adds slots that name temporaries of their own.
    pub(super) fn add_temps(&mut self, ty: Type, precision: Option<Precision>) -> Lowered<usize> {
        let mut next = Registers { vector: self.temps, sampler: 0 };
        let first = self.add_registers(ty, precision, File::Temp, &mut next)?;
        self.temps = next.vector;
        if self.temps > u16::MAX.into() {
            return Err(
                too_large("its arrays and calls need more than 65535 temporaries", self.here()).into()
            );
        }
        Ok(first)
    }

    /// Gives slots to every variable that outlives a call: globals, and those in fixed registers.
    pub(super) fn place_globals(&mut self) -> Lowered {
        for (place, (variable, &start)) in self.unit.variables.iter().zip(self.registers).enumerate() {
            let (ty, precision, mut next) = (variable.ty, variable.precision, start);
            self.builder.offset = variable.span.start;
            let first = match (variable.storage, self.plan.is_fixed(VariableId(place as u32))) {
                _ if !variable.used => continue,
                (Storage::Input, _) => self.add_registers(ty, precision, File::Input, &mut next)?,
                (Storage::Uniform, _) => self.add_registers(ty, precision, File::Uniform, &mut next)?,
                (Storage::Output, true) => self.add_registers(ty, precision, File::Output, &mut next)?,
                (_, true) => self.add_temps(ty, precision)?,
                (Storage::Output | Storage::Global, false) => self.add_variable(VariableId(place as u32))?,
                _ => continue,
            };
            self.homes[place] = first as u32;
        }
        Ok(())
    }

    /// Starts a variable's life, with the value that is on the stack from `from`, or with zero.
    pub(super) fn declare(&mut self, id: VariableId, from: Option<usize>) -> Lowered {
        let variable = &self.unit.variables[id.0 as usize];
        let is_placed = variable.used && (variable.storage == Storage::Global || self.plan.is_fixed(id));
        if !is_placed {
            let first = self.add_variable(id)?;
            self.homes[id.0 as usize] = first as u32;
            let value = from.map_or(&[][..], |from| &self.stack[from..]);
            self.slots[first..].iter_mut().zip(value).for_each(|(slot, &lane)| slot.lane = lane);
            return Ok(());
        }
        let (place, top) = (self.place_of(id), self.stack.len());
        match from {
            Some(from) => self.write(&place, from)?,
            // Temporaries start at zero.
            None if self.runs_once() => {}
            None => {
                self.push_zeros(variable.ty)?;
                self.write(&place, top)?;
            }
        }
        self.stack.truncate(top);
        Ok(())
    }

    /// Whether this is `main`'s own code, outside loops. An initialiser may call `main` too.
    fn runs_once(&self) -> bool {
        matches!(self.scopes[..], [Scope::Inlined { function, .. }] if Some(function) == self.unit.main)
            && self.copying_since.is_none()
    }

    pub(super) fn push_zeros(&mut self, ty: Type) -> Lowered {
        self.spend(self.components(ty))?;
        self.stack.resize(self.stack.len() + self.components(ty), Lane::ZERO);
        Ok(())
    }

    pub(super) fn place_of(&self, id: VariableId) -> Place {
        let (ty, first) = (self.unit.variables[id.0 as usize].ty, self.homes[id.0 as usize] as usize);
        Place { variable: Some(id), ..self.place_at(first, ty) }
    }

    /// Splits a run of slots into its vectors and columns: the first slot and the width of each.
    pub(super) fn next_column(&self, first: usize, end: usize) -> Option<(usize, usize)> {
        let rest = self.slots.get(first + 1..end)?;
        Some((first, 1 + rest.iter().take_while(|slot| slot.row > 0).count()))
    }

    /// The lanes in `width` slots.
    pub(super) fn column(&self, first: usize, width: usize) -> [Lane; 4] {
        [0, 1, 2, 3].map(|row| self.slots[first + row.min(width - 1)].lane)
    }

    /// Ends `main`. Outputs start at zero, so zeros need no writing.
    pub(super) fn write_outputs(&mut self) {
        let end = self.marker(Op::End);
        for (place, variable) in self.unit.variables.iter().enumerate() {
            if variable.storage != Storage::Output
                || !variable.used
                || self.plan.is_fixed(VariableId(place as u32))
            {
                continue;
            }
            let (mut next, mut register) = (self.homes[place] as usize, self.registers[place].vector as u16);
            let last = next + self.components(variable.ty);
            while let Some((first, width)) = self.next_column(next, last) {
                let values = self.column(first, width);
                let mask = (0..width).fold(0, |mask, row| mask | u8::from(!values[row].is_zero()) << row);
                if mask != 0 {
                    self.builder.precision = self.slots[first].precision;
                    self.builder.graph[end].offset = self.last_writes[place];
                    let output = self.builder.push(Node { mask, ..Node::marker(Op::Output(register)) });
                    self.move_on(end, output, mask, values);
                }
                (next, register) = (first + width, register.wrapping_add(1));
            }
        }
    }
}
