//! Places: the parts of variables that members, swizzles and indices pick out, and that can be read and written.
//!
//! Most places are simply some slots. `indexing.rs` deals with those that have an index that is known only at run time,
//! and `registers.rs` with slots that name registers. So there are three layers:
//!
//! | methods | work on |
//! | --- | --- |
//! | `read`, `write` | any place |
//! | `get`, `put` | a place whose run-time indices have been dealt with |
//! | `set` | one slot |

use super::indexing::RuntimeIndex;
use super::{Lowered, Lowering};
use crate::check::tree::{Element, Expr, ExprKind, Storage, Type, VariableId};
use crate::codegen::ssa::{Accuracy, Scalar};
use crate::il::{File, Opcode};
use crate::{Precision, ScalarKind};
use std::ops::Range;

/// A part of a variable, or of a value that has been put in slots. Its indices have been evaluated.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub variable: Option<VariableId>,
    /// Its first slot, if every run-time index were 0. With a swizzle, that of the whole vector.
    pub first: usize,
    /// How many slots it has.
    pub count: usize,
    /// Which rows of the vector at `first` are meant, if not all of them in order.
    pub swizzle: Option<[u8; 4]>,
    /// Its run-time indices into arrays and matrices are this part of `Lowering::indices`.
    first_index: usize,
    end_index: usize,
    /// A run-time index into a vector, which can only come last. It chooses one of the `count` slots.
    pub component_index: Option<Scalar>,
}

impl Place {
    /// The slot of one of its components.
    pub fn slot(&self, component: usize) -> usize {
        self.first + self.swizzle.map_or(component, |swizzle| swizzle[component].into())
    }

    pub fn indices(&self) -> Range<usize> {
        self.first_index..self.end_index
    }

    /// The same part of the element that is this many slots further on.
    pub fn advanced(&self, slots: usize) -> Place {
        Place { first: self.first + slots, ..*self }
    }
}

impl Lowering<'_> {
    /// The whole of a value whose slots start at `first`.
    #[inline(always)]
    pub(super) fn place_at(&self, first: usize, ty: Type) -> Place {
        let (count, no_indices) = (self.components(ty), self.indices.len());
        Place {
            variable: None,
            first,
            count,
            swizzle: None,
            first_index: no_indices,
            end_index: no_indices,
            component_index: None,
        }
    }

    /// The whole of a variable.
    pub(super) fn place_of(&self, id: VariableId) -> Place {
        Place {
            variable: Some(id),
            ..self.place_at(self.variables.first_slots[id] as usize, self.unit.variables[id].ty)
        }
    }

    /// The place that an expression names. If that is part of no variable, as in `f().xy`, the value gets new slots.
    /// When the caller has finished with the place, it drops those, and the place's run-time indices.
    #[inline(always)]
    pub(super) fn place(&mut self, expr: &Expr, inherited: Option<Precision>) -> Lowered<Place> {
        match expr.kind {
            ExprKind::Variable(id) => Ok(self.place_of(id)),
            _ => self.inner_place(expr, inherited),
        }
    }

    /// The place of anything but a whole variable.
    fn inner_place(&mut self, expr: &Expr, inherited: Option<Precision>) -> Lowered<Place> {
        let count = self.components(expr.ty);
        match expr.kind {
            ExprKind::Member(base, member) => {
                Ok(Place { count, ..self.place(base, inherited)?.advanced(self.member_offset(base, member)) })
            }
            ExprKind::Swizzle(base, swizzle) => {
                let vector = self.place(base, inherited)?;
                let swizzle =
                    vector.swizzle.map_or(swizzle, |inner| swizzle.map(|row| inner[usize::from(row)]));
                Ok(Place { swizzle: Some(swizzle), count, ..vector })
            }
            ExprKind::Index(base, index) if base.ty.length > 0 && base.constant().is_some() => {
                self.place_in_constant(expr, base, index, inherited)
            }
            ExprKind::Index(base, index) => {
                let whole = self.place(base, inherited)?;
                let index = self.index(index)?;
                Ok(self.part_of(whole, base.ty, index, count))
            }
            _ => {
                let top = self.stack.len();
                self.expression(expr, inherited)?;
                let first = self.add_zero_value(expr.ty, expr.precision.or(inherited))?;
                self.slots[first..]
                    .iter_mut()
                    .zip(self.stack.drain(top..))
                    .for_each(|(slot, it)| slot.scalar = it);
                Ok(self.place_at(first, expr.ty))
            }
        }
    }

    /// The element, column or component, of `count` slots, that an index chooses in a place of type `ty`.
    pub(super) fn part_of(&mut self, whole: Place, ty: Type, index: Scalar, count: usize) -> Place {
        let (is_vector, length) = (ty.basic().is_some_and(|basic| !basic.is_matrix()), whole.count / count);
        match self.known_index(index, length) {
            Some(row) if is_vector => Place { first: whole.slot(row), count, swizzle: None, ..whole },
            Some(element) => Place { count, ..whole.advanced(element * count) },
            None if is_vector => Place { component_index: Some(index), ..whole },
            None => {
                self.indices.push(RuntimeIndex { value: index, length, stride: count });
                Place { count, end_index: self.indices.len(), ..whole }
            }
        }
    }

    /// The first slot of a variable, or of a member of one, if to read it is only to copy its slots. That is sure as long
    /// as no variable is in fixed registers or promoted, and no block holds a truth value.
    #[inline(always)]
    pub(super) fn first_slot_of_value(&self, mut expr: &Expr) -> Option<usize> {
        if self.plan.may_fix_variables()
            || !self.promotions.promoted.is_empty()
            || self.variables.blocks_hold_truths
        {
            return None;
        }
        let mut offset = 0;
        loop {
            match expr.kind {
                ExprKind::Variable(id) => return Some(self.variables.first_slots[id] as usize + offset),
                ExprKind::Member(base, member) => {
                    (offset, expr) = (offset + self.member_offset(base, member), base)
                }
                _ => return None,
            }
        }
    }

    /// How many slots into the struct `base` one of its members starts.
    fn member_offset(&self, base: &Expr, member: u32) -> usize {
        let Element::Struct(id) = base.ty.element else { unreachable!("only structs have members") };
        self.unit.structs[id].members[member as usize].offset as usize
    }

    /// Pushes a place's value.
    pub(super) fn read(&mut self, place: &Place) -> Lowered {
        let top = self.stack.len();
        self.spend(place.count)?;
        if !place.indices().is_empty() && self.read_if_all_constant(place) {
            // It has come from a table.
        } else if self.promote_if_needed(place) {
            // This attempt will be thrown away, so anything that is not a constant will do.
            self.stack.resize(top + place.count, Scalar::register(File::Input, 0)[0]);
        } else if !place.indices().is_empty() || self.is_in_fixed_registers(place) {
            self.read_indexed(place)?;
        } else {
            self.stack.extend((0..place.count).map(|component| self.slots[place.slot(component)].scalar));
        }
        if self.variables.blocks_hold_truths
            && place.variable.is_some_and(|id| self.unit.variables[id].storage == Storage::Block)
        {
            self.convert_truths(place, top);
        }
        if let Some(index) = place.component_index {
            self.choose_component(index, top, self.slots[place.first].accuracy);
        }
        Ok(())
    }

    /// A `bool` in a block is an integer, which is true unless it is zero. This makes truth values of those in a
    /// place's value, which is on the stack from `top` on.
    fn convert_truths(&mut self, place: &Place, top: usize) {
        self.builder.accuracy = Accuracy::Exact;
        for component in 0..place.count {
            if self.slots[place.slot(component)].kind == ScalarKind::Bool {
                let value = &mut self.stack[top + component];
                *value = self.builder.on_scalars(Opcode::Ine, *value, Scalar::ZERO);
            }
        }
    }

    /// Gives a place the value that is on the stack from `value` on, and leaves that there.
    pub(super) fn write(&mut self, place: &Place, value: usize) -> Lowered {
        self.spend(place.count)?;
        if let Some(id) = place.variable {
            self.variables.last_writes[id] = self.builder.offset;
            self.promotions.note_write(id, place.count);
        }
        if self.promote_if_needed(place) {
            return Ok(());
        }
        if let Some(index) = place.component_index {
            self.write_component(&Place { component_index: None, ..*place }, index, self.stack[value])
        } else if place.indices().is_empty() {
            self.put(place, None, value);
            Ok(())
        } else {
            self.write_indexed(place, value)
        }
    }

    /// Promotes a place's variable if its run-time indices call for that. Tells whether it is promoted, now or from before.
    #[inline(always)]
    fn promote_if_needed(&mut self, place: &Place) -> bool {
        place.variable.is_some_and(|id| {
            self.promotions.includes(id)
                || !place.indices().is_empty() && self.wants_fixed_registers(id, place) && self.promote(id)
        })
    }
}
