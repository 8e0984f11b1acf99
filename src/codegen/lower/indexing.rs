//! Indices that are known only at run time. They are clamped, and there are two ways to apply one.
//!
//! - If the elements lie evenly in registers, the index becomes an address, and the access is *displaced* by it. An
//!   instruction has only one address for each register, so that works for one of a place's indices.
//! - Otherwise, to read takes a tree of selects over all the elements. To write gives every element a new value, which
//!   a select makes the old one for all but the chosen element.

use super::expression::basic_type;
use super::place::Place;
use super::registers::Displacement;
use super::{Lowered, Lowering};
use crate::ScalarKind;
use crate::bits::Encoding;
use crate::check::tree::{Expr, Storage, VariableId};
use crate::codegen::builder::Builder;
use crate::codegen::ssa::{Accuracy, Scalar, Vector};
use crate::il::{File, Mask, Opcode};
use std::ops::Range;

/// To choose among this many elements with selects is no worse than to keep them in fixed registers.
pub(super) const MAX_SELECTED_ELEMENTS: usize = 4;

/// The work to compare an index and select by it. That takes time even where value numbering saves the nodes.
const CHOICE_WORK: usize = 2;

/// A run-time choice among `length` elements that are `stride` slots apart.
#[derive(Clone, Copy)]
pub(super) struct RuntimeIndex {
    pub value: Scalar,
    pub length: usize,
    pub stride: usize,
}

/// How to apply some run-time indices.
#[derive(Clone, Copy)]
struct Method<'i> {
    /// These take selects, the outermost first.
    selected: &'i [RuntimeIndex],
    displacement: Option<Displacement>,
}

impl<'i> Method<'i> {
    /// The first index that takes selects, and how to apply the others.
    fn split_first(self) -> Option<(RuntimeIndex, Method<'i>)> {
        self.selected.split_first().map(|(&first, selected)| (first, Method { selected, ..self }))
    }
}

impl Lowering<'_> {
    /// Evaluates an index. All that follows takes it as a float, which is exact for any index that is in range.
    pub(super) fn index(&mut self, expr: &Expr) -> Lowered<Scalar> {
        let index = self.scalar(expr)?;
        let conversion = match self.unit.dialect.encoding(basic_type(expr).kind()) {
            Encoding::Float => return Ok(index),
            Encoding::Signed => Opcode::I2f,
            Encoding::Unsigned => Opcode::U2f,
        };
        (self.builder.accuracy, self.builder.offset) = (Accuracy::Exact, expr.span.start);
        Ok(self.builder.unary(conversion, Mask::X, [index; 4])[0])
    }

    /// The one of `length` elements that an index chooses, if that is known already.
    pub(super) fn known_index(&self, index: Scalar, length: usize) -> Option<usize> {
        // Indices are clamped, so an array of one leaves no choice. The cast clamps from below.
        if length == 1 {
            Some(0)
        } else {
            self.builder.graph.float(index).map(|it| (it as usize).min(length - 1))
        }
    }

    /// Whether a place has too many elements for selects, and no registers that it could be read from as it is.
    #[cold]
    pub(super) fn wants_fixed_registers(&mut self, id: VariableId, place: &Place) -> bool {
        let indices = &self.indices[place.indices()];
        if indices.iter().map(|index| index.length).product::<usize>() <= MAX_SELECTED_ELEMENTS {
            return false;
        }
        // A parameter that was given a uniform array can be read from the uniform's own registers.
        let is_parameter_in_slots = self.unit.variables[id].storage == Storage::In && !self.plan.is_fixed(id);
        match *indices {
            [index] if is_parameter_in_slots => !self.mirrors_registers(place, index),
            _ => true,
        }
    }

    /// Pushes the value of a place that has any number of run-time indices.
    pub(super) fn read_indexed(&mut self, place: &Place) -> Lowered {
        let mut selected = self.indices[place.indices()].to_vec();
        let displacement = self.take_displacement(place, &mut selected);
        self.read_selected(place, Method { selected: &selected, displacement })
    }

    /// Gives a place that has run-time indices the value that is on the stack from `value` on.
    pub(super) fn write_indexed(&mut self, place: &Place, value: usize) -> Lowered {
        let mut selected = self.indices[place.indices()].to_vec();
        // Slots that mirror read-only registers can be read through an address, but not written through one.
        let displacement = if self.is_in_fixed_registers(place) {
            self.take_displacement(place, &mut selected)
        } else {
            None
        };
        self.write_selected(place, Method { selected: &selected, displacement }, Scalar::ONE, value)
    }

    /// Takes the longest of a place's indices out of the list and makes an address of it, if the place allows that.
    fn take_displacement(&mut self, place: &Place, indices: &mut Vec<RuntimeIndex>) -> Option<Displacement> {
        let is_read_only = |id: VariableId| {
            matches!(self.unit.variables[id].storage, Storage::Input | Storage::Uniform | Storage::Block)
        };
        let lies_evenly = if self.is_in_fixed_registers(place) || place.variable.is_some_and(is_read_only) {
            // In an array of structs, the samplers and the numbers are in different files, with different strides.
            let is_sampler = |component| self.slots[place.slot(component)].kind == ScalarKind::Sampler;
            (1..place.count).all(|component| is_sampler(component) == is_sampler(0))
        } else {
            matches!(indices[..], [index] if self.mirrors_registers(place, index))
        };
        let longest =
            (0..indices.len()).max_by_key(|&which| indices[which].length).filter(|_| lies_evenly)?;
        let (_, stride) = self.register_stride(place, indices[longest])?;
        let index = indices.remove(longest);
        self.builder.accuracy = Accuracy::Exact;
        let address = self.builder.unary(Opcode::Arl, Mask::X, [index.value; 4])[0];
        Some(Displacement { address, length: index.length as u16, stride })
    }

    /// The file that the first two elements of an index are in, and how many registers apart they are. `None` unless
    /// they are in registers that an address may choose among.
    fn register_stride(&self, place: &Place, index: RuntimeIndex) -> Option<(File, u16)> {
        let [first, second] = [0, index.stride].map(|distance| self.slots[place.slot(0) + distance].scalar);
        let file = first.file().filter(|&file| second.file() == Some(file))?;
        let stride = u16::try_from(second.index().checked_sub(first.index())?).ok()?;
        // Flat code is meant for ARB assembly, which can index only uniforms.
        (stride > 0 && (file == File::Uniform || !self.options.flat)).then_some((file, stride))
    }

    /// Whether the slots of all the elements hold, unchanged, evenly spaced registers of one read-only variable.
    fn mirrors_registers(&mut self, place: &Place, index: RuntimeIndex) -> bool {
        let Some((file, stride)) = self.register_stride(place, index) else { return false };
        self.budget.charge(place.count * (index.length + self.unit.variables.len()));
        (0..place.count).all(|component| {
            let held = |element: usize| self.slots[place.slot(component) + element * index.stride].scalar;
            let register = |element: usize| held(0).index() + element as u32 * u32::from(stride);
            let expected = |element: usize| Scalar::register(file, register(element))[held(0).component()];
            (0..index.length).all(|element| held(element) == expected(element))
                && self.interface.is_one_variable(file, register(0), register(index.length - 1))
        })
    }

    /// Pushes the element that some indices choose. `place` is the first element.
    fn read_selected(&mut self, place: &Place, method: Method) -> Lowered {
        match method.split_first() {
            Some((index, rest)) => self.read_among(place, index, 0..index.length, rest),
            None => {
                self.get(place, method.displacement);
                self.spend(place.count)
            }
        }
    }

    /// Pushes the one of some `elements` that is nearest to an index, by choosing between their two halves.
    fn read_among(
        &mut self,
        place: &Place,
        index: RuntimeIndex,
        elements: Range<usize>,
        rest: Method,
    ) -> Lowered {
        if elements.len() == 1 {
            return self.read_selected(&place.advanced(elements.start * index.stride), rest);
        }
        let (top, middle) = (self.stack.len(), elements.start + elements.len() / 2);
        self.read_among(place, index, elements.start..middle, rest)?;
        self.read_among(place, index, middle..elements.end, rest)?;
        let tested = self.negative_if_below(index.value, middle);
        self.combine_on_stack(place, top, |builder, mask, low, high| {
            builder.compute(Opcode::Cmp, mask, [[tested; 4], low, high])
        });
        self.spend(CHOICE_WORK)
    }

    /// Writes every element that some indices could choose. `place` is the first. Each keeps its old value unless it is
    /// the chosen one and `guard` holds.
    fn write_selected(&mut self, place: &Place, method: Method, guard: Scalar, value: usize) -> Lowered {
        let Some((index, rest)) = method.split_first() else {
            return self.write_guarded(place, method.displacement, guard, value);
        };
        self.spend(CHOICE_WORK * index.length)?;
        let clamped = self.clamp(index.value, index.length);
        for element in 0..index.length {
            self.builder.accuracy = Accuracy::Exact;
            let number = self.builder.float(element as f32);
            let is_chosen = self.builder.on_scalars(Opcode::Seq, clamped, number);
            // Of truth values, the product is the "and".
            let guard = if guard == Scalar::ONE {
                is_chosen
            } else {
                self.builder.on_scalars(Opcode::Mul, is_chosen, guard)
            };
            self.write_selected(&place.advanced(element * index.stride), rest, guard, value)?;
        }
        Ok(())
    }

    fn write_guarded(
        &mut self,
        place: &Place,
        displacement: Option<Displacement>,
        guard: Scalar,
        value: usize,
    ) -> Lowered {
        let top = self.stack.len();
        self.stack.extend_from_within(value..value + place.count);
        if guard != Scalar::ONE {
            self.get(place, displacement);
            self.combine_on_stack(place, top, |builder, mask, new, old| {
                builder.select(guard, mask, new, old)
            });
        }
        self.put(place, displacement, top);
        self.stack.truncate(top);
        self.spend(place.count)
    }

    /// Replaces two values of a place's type, which are on the stack from `top` on, by one that is made column by column.
    fn combine_on_stack(
        &mut self,
        place: &Place,
        top: usize,
        mut combine: impl FnMut(&mut Builder, Mask, Vector, Vector) -> Vector,
    ) {
        let mut done = 0;
        while let Some(column) = self.column_at(place.first + done, place.first + place.count) {
            // A swizzle is one column, even one that is wider than its vector.
            let width = if place.swizzle.is_some() { place.count } else { column.width };
            let [a, b] = [0, place.count].map(|value| self.vector_on_stack(top + value + done, width));
            self.builder.accuracy = self.slots[column.first].accuracy;
            let combined = combine(&mut self.builder, Mask::first(width), a, b);
            self.stack[top + done..][..width].copy_from_slice(&combined[..width]);
            done += width;
        }
        self.stack.truncate(top + place.count);
    }

    /// Replaces the vector that is on the stack from `top` on by the component that an index chooses.
    pub(super) fn choose_component(&mut self, index: Scalar, top: usize, accuracy: Accuracy) {
        let mut chosen = self.stack[top];
        for row in 1..self.stack.len() - top {
            let tested = self.negative_if_below(index, row);
            self.builder.accuracy = accuracy;
            chosen = self.builder.compute(
                Opcode::Cmp,
                Mask::X,
                [tested, chosen, self.stack[top + row]].map(|it| [it; 4]),
            )[0];
        }
        self.stack.truncate(top);
        self.stack.push(chosen);
    }

    /// Gives a value to the component of a vector that an index chooses.
    pub(super) fn write_component(&mut self, vector: &Place, index: Scalar, value: Scalar) -> Lowered {
        let (top, mask) = (self.stack.len(), Mask::first(vector.count));
        self.read(vector)?;
        let clamped = self.clamp(index, vector.count);
        let rows = [0.0, 1.0, 2.0, 3.0].map(|row| self.builder.float(row));
        let negative_if_chosen =
            self.builder.binary(Opcode::Seq, mask, [clamped; 4], rows).map(Scalar::negated);
        let old = self.vector_on_stack(top, vector.count);
        self.builder.accuracy = self.slots[vector.first].accuracy;
        let new = self.builder.compute(Opcode::Cmp, mask, [negative_if_chosen, [value; 4], old]);
        self.stack[top..].copy_from_slice(&new[..vector.count]);
        self.write(vector, top)?;
        self.stack.truncate(top);
        Ok(())
    }

    /// `index - element`. This leaves the builder's accuracy exact.
    fn negative_if_below(&mut self, index: Scalar, element: usize) -> Scalar {
        self.builder.accuracy = Accuracy::Exact;
        let element = self.builder.float(element as f32);
        self.builder.on_scalars(Opcode::Add, index, element.negated())
    }

    /// This leaves the builder's accuracy exact, as comparisons with the result need.
    fn clamp(&mut self, index: Scalar, length: usize) -> Scalar {
        self.builder.accuracy = Accuracy::Exact;
        let last = self.builder.float(length as f32 - 1.0);
        let raised = self.builder.on_scalars(Opcode::Max, index, Scalar::ZERO);
        self.builder.on_scalars(Opcode::Min, raised, last)
    }
}
