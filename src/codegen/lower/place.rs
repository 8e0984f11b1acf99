//! Reads and writes parts of variables, through members, swizzles and indices of either kind.
//!
//! An index known only at run time becomes a relative register where the elements lie evenly in
//! registers, and selects where they do not. Either way it is clamped.

use super::{Lowered, Lowering};
use crate::builtins::Machine;
use crate::check::tree::{Element, Expr, ExprKind, Storage, Type, VariableId};
use crate::codegen::ssa::{Lane, Node, Op, Vector, Window, first_lanes};
use crate::il::{File, Opcode, lanes};
use crate::{Precision, ScalarKind};

/// Choosing among this many elements with selects is no worse than keeping them in fixed registers.
const SELECTED_ELEMENTS: usize = 4;

/// A run-time choice among `length` elements that are `stride` slots apart.
#[derive(Clone, Copy)]
pub(super) struct Term {
    index: Lane,
    length: usize,
    stride: usize,
}

/// A part of a variable or of a temporary value, with its indices already evaluated.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub variable: Option<VariableId>,
    /// Its first slot, if every run-time index were 0.
    pub first: usize,
    pub count: usize,
    /// Its part of `Lowering::terms`.
    pub terms: (usize, usize),
    /// Which components of the vector at `first` are meant, if not all in order.
    pub swizzle: Option<[u8; 4]>,
    /// A run-time choice of one of the `count` components.
    pub component: Option<Lane>,
}

impl Place {
    fn slot(&self, component: usize) -> usize {
        self.first + self.swizzle.map_or(component, |swizzle| swizzle[component].into())
    }
}

/// The address and spacing of a relative access.
type Relative = Option<(Lane, u16, u16)>;

fn is_stored(lane: Lane) -> bool {
    matches!(lane.file(), Some(File::Temp | File::Output))
}

/// The register that `lane` is in, moved by `relative`.
fn access(op: fn(Window) -> Op, lane: Lane, relative: Relative, mask: u8, operand: Vector) -> Node {
    let (address, length, stride) = relative.unwrap_or((Lane::ZERO, 1, 1));
    let window = Window { file: lane.file().unwrap_or_default(), index: lane.index() as u16, length, stride };
    Node { address, ..Node::unary(op(window), mask, operand) }
}

impl Lowering<'_> {
    pub(super) fn place_at(&self, first: usize, ty: Type) -> Place {
        let terms = (self.terms.len(), self.terms.len());
        Place { variable: None, first, count: self.components(ty), terms, swizzle: None, component: None }
    }

    /// Evaluates the indices in an expression. Anything but a variable is put in new slots, which
    /// the caller drops, along with the terms, when it has finished with the place.
    pub(super) fn place(&mut self, expr: &Expr, inherited: Option<Precision>) -> Lowered<Place> {
        let count = self.components(expr.ty);
        match expr.kind {
            ExprKind::Variable(id) => Ok(self.place_of(id)),
            ExprKind::Member(base, member) => {
                let (place, offset) = (self.place(base, inherited)?, self.member_offset(base, member));
                Ok(Place { first: place.first + offset as usize, count, ..place })
            }
            ExprKind::Swizzle(base, swizzle) => {
                let place = self.place(base, inherited)?;
                let swizzle =
                    place.swizzle.map_or(swizzle, |inner| swizzle.map(|row| inner[usize::from(row & 3)]));
                Ok(Place { swizzle: Some(swizzle), count, ..place })
            }
            ExprKind::Index(base, index) => {
                let place = self.place(base, inherited)?;
                let index = self.scalar(index)?;
                let is_vector = base.ty.basic().is_some_and(|basic| !basic.is_matrix());
                let length = place.count / count;
                let known = self.builder.graph.value(index).or((length == 1).then_some(0.0));
                Ok(match known.map(|index| (index as usize).min(length - 1)) {
                    Some(row) if is_vector => Place { first: place.slot(row), count, swizzle: None, ..place },
                    Some(element) => Place { first: place.first + element * count, count, ..place },
                    None if is_vector => Place { component: Some(index), ..place },
                    None => {
                        self.terms.push(Term { index, length, stride: count });
                        Place { count, terms: (place.terms.0, self.terms.len()), ..place }
                    }
                })
            }
            _ => {
                let top = self.stack.len();
                self.expression(expr, inherited)?;
                let first = self.add_value(expr.ty, expr.precision.or(inherited))?;
                self.slots[first..]
                    .iter_mut()
                    .zip(self.stack.drain(top..))
                    .for_each(|(slot, lane)| slot.lane = lane);
                Ok(self.place_at(first, expr.ty))
            }
        }
    }

    /// The first slot of a variable, or of a member of one, whose slots hold its value.
    pub(super) fn plain_slot(&self, mut expr: &Expr) -> Option<usize> {
        let mut offset = 0;
        loop {
            match (expr.kind, self.slots_hold_values) {
                (ExprKind::Variable(id), true) => return Some((self.homes[id.0 as usize] + offset) as usize),
                (ExprKind::Member(base, member), true) => {
                    (offset, expr) = (offset + self.member_offset(base, member), base)
                }
                _ => return None,
            }
        }
    }

    fn member_offset(&self, base: &Expr, member: u32) -> u32 {
        let Element::Struct(id) = base.ty.element else { unreachable!("only structs have members") };
        self.unit.structs[id.0 as usize].members[member as usize].offset
    }

    /// Pushes a place's value.
    pub(super) fn read(&mut self, place: &Place) -> Lowered {
        let top = self.stack.len();
        self.spend(place.count)?;
        if self.awaits_registers(place) {
            // This attempt will be thrown away, so any unknown value will do.
            self.stack.resize(top + place.count, Lane::of(File::Input, 0, 0));
        } else if place.terms.0 == place.terms.1 && !is_stored(self.slots[place.first].lane) {
            match place.swizzle {
                None => {
                    self.stack.extend(self.slots[place.first..][..place.count].iter().map(|slot| slot.lane))
                }
                Some(_) => self.stack.extend((0..place.count).map(|row| self.slots[place.slot(row)].lane)),
            }
        } else {
            let (terms, relative) = self.split_terms(place);
            self.read_among(place, &terms, relative)?;
        }
        if let Some(index) = place.component {
            self.choose_component(index, top, self.slots[place.first].precision);
        }
        Ok(())
    }

    /// Stores the value that is on the stack from `from`, and leaves it there.
    pub(super) fn write(&mut self, place: &Place, from: usize) -> Lowered {
        self.spend(place.count)?;
        if let Some(id) = place.variable {
            self.last_writes[id.0 as usize] = self.builder.offset;
            self.promotions.note_write(id, place.count);
        }
        if self.awaits_registers(place) {
            return Ok(());
        }
        if let Some(index) = place.component {
            let (vector, top) = (Place { component: None, ..*place }, self.stack.len());
            self.read(&vector)?;
            let (index, mask) = (self.clamp(index, place.count), first_lanes(place.count));
            let rows = [0.0, 1.0, 2.0, 3.0].map(|row| self.builder.constant(row));
            let chosen = self.builder.binary(Opcode::Seq, mask, [index; 4], rows).map(Lane::negated);
            let operands = [chosen, [self.stack[from]; 4], self.vector_at(top, place.count)];
            self.builder.precision = self.slots[place.first].precision;
            let merged = self.builder.compute(Opcode::Cmp, mask, operands);
            self.stack[top..].copy_from_slice(&merged[..place.count]);
            self.write(&vector, top)?;
            self.stack.truncate(top);
        } else if place.terms.0 == place.terms.1 {
            self.store(place, None, from);
        } else {
            let (terms, relative) = match is_stored(self.slots[place.first].lane) {
                true => self.split_terms(place),
                false => (self.terms[place.terms.0..place.terms.1].to_vec(), None),
            };
            self.write_among(place, &terms, relative, Lane::ONE, from)?;
        }
        Ok(())
    }

    /// Whether this is in a promoted variable. A long array that is indexed at run time becomes one.
    #[inline]
    fn awaits_registers(&mut self, place: &Place) -> bool {
        self.promotions.includes(place.variable)
            || place.terms.0 != place.terms.1
                && place.variable.is_some_and(|id| self.promote_array(id, place))
    }

    fn promote_array(&mut self, id: VariableId, place: &Place) -> bool {
        let terms = &self.terms[place.terms.0..place.terms.1];
        terms.iter().map(|term| term.length).product::<usize>() > SELECTED_ELEMENTS
            && !(self.unit.variables[id.0 as usize].storage == Storage::In
                && terms.len() == 1
                && !self.plan.is_fixed(id)
                && self.is_copy_of_registers(place, terms[0]))
            && self.promote(id)
    }

    /// How many registers apart a term's first two elements are, if they are alike but for that.
    fn spacing(&self, place: &Place, term: Term) -> Option<u16> {
        let [first, second] = [0, term.stride].map(|step| self.slots[place.slot(0) + step].lane);
        let file = first.file().filter(|&file| file != File::Constant && second.file() == Some(file))?;
        let allowed = !self.options.flat || file == File::Uniform;
        u16::try_from(second.index().checked_sub(first.index())?).ok().filter(|&step| step > 0 && allowed)
    }

    /// Whether the elements lie evenly in the registers of one read-only variable, as in a copy of
    /// a uniform array.
    fn is_copy_of_registers(&mut self, place: &Place, term: Term) -> bool {
        let Some(step) = self.spacing(place, term).map(u32::from) else { return false };
        self.work += (place.count * (term.length + self.registers.len())) as u64;
        let file = self.slots[place.slot(0)].lane.file().unwrap_or_default();
        let storage = if file == File::Input { Storage::Input } else { Storage::Uniform };
        let starts = self.unit.variables.iter().zip(self.registers).filter(|(v, _)| v.storage == storage);
        let starts =
            starts.map(|(_, start)| if file == File::Sampler { start.sampler } else { start.vector });
        (0..place.count).all(|component| {
            let lane = |element: usize| self.slots[place.slot(component) + element * term.stride].lane;
            let register = |element: usize| lane(0).index() + element as u32 * step;
            (0..term.length)
                .all(|element| lane(element) == Lane::of(file, register(element), lane(0).component()))
                && starts.clone().all(|start| start <= register(0) || start > register(term.length - 1))
        })
    }

    /// Takes out the longest term that can be a relative register, and leaves the others to selects.
    fn split_terms(&mut self, place: &Place) -> (Vec<Term>, Relative) {
        let mut terms = self.terms[place.terms.0..place.terms.1].to_vec();
        let is_interface = |id: VariableId| {
            matches!(self.unit.variables[id.0 as usize].storage, Storage::Input | Storage::Uniform)
        };
        let lies_evenly = match terms[..] {
            _ if is_stored(self.slots[place.first].lane) || place.variable.is_some_and(is_interface) => {
                // Samplers and numbers in one struct are spaced differently.
                let is_sampler = |component| self.slots[place.slot(component)].kind == ScalarKind::Sampler;
                (1..place.count).all(|component| is_sampler(component) == is_sampler(0))
            }
            [term] => self.is_copy_of_registers(place, term),
            _ => false,
        };
        let longest = (0..terms.len()).max_by_key(|&term| terms[term].length).filter(|_| lies_evenly);
        let relative = longest.and_then(|longest| {
            let step = self.spacing(place, terms[longest])?;
            let term = terms.remove(longest);
            self.builder.precision = None;
            Some((self.builder.scalar(Opcode::Arl, term.index, Lane::ZERO), term.length as u16, step))
        });
        (terms, relative)
    }

    /// Pushes the element that `terms` choose, by halving the first of them.
    fn read_among(&mut self, place: &Place, terms: &[Term], relative: Relative) -> Lowered {
        let Some((&term, rest)) = terms.split_first() else {
            self.fetch(place, relative);
            return self.spend(place.count);
        };
        self.read_range(place, (term, rest), relative, 0..term.length)
    }

    fn read_range(
        &mut self,
        place: &Place,
        terms: (Term, &[Term]),
        relative: Relative,
        range: std::ops::Range<usize>,
    ) -> Lowered {
        let (term, rest) = terms;
        if range.len() == 1 {
            return self.read_among(
                &Place { first: place.first + range.start * term.stride, ..*place },
                rest,
                relative,
            );
        }
        let (top, middle) = (self.stack.len(), range.start + range.len() / 2);
        self.read_range(place, terms, relative, range.start..middle)?;
        self.read_range(place, terms, relative, middle..range.end)?;
        let below = self.distance(term.index, middle);
        self.merge_top(place, top, |lowering, mask, low, high| {
            lowering.builder.compute(Opcode::Cmp, mask, [[below; 4], low, high])
        });
        Ok(())
    }

    /// `index - element`, which is negative for the elements before this one.
    fn distance(&mut self, index: Lane, element: usize) -> Lane {
        self.builder.precision = None;
        let element = self.builder.constant(element as f32);
        self.builder.scalar(Opcode::Add, index, element.negated())
    }

    /// Replaces two values of a place's shape, on the stack from `top`, by one made column by column.
    fn merge_top(
        &mut self,
        place: &Place,
        top: usize,
        mut merge: impl FnMut(&mut Self, u8, Vector, Vector) -> Vector,
    ) {
        let mut done = 0;
        while done < place.count {
            let column = self.next_column(place.first + done, place.first + place.count);
            let width = column.filter(|_| place.swizzle.is_none()).map_or(place.count, |(_, width)| width);
            let [a, b] = [0, place.count].map(|value| self.vector_at(top + value + done, width));
            self.builder.precision = self.slots[place.first + done].precision;
            let merged = merge(self, first_lanes(width), a, b);
            self.stack[top + done..][..width].copy_from_slice(&merged[..width]);
            done += width;
        }
        self.stack.truncate(top + place.count);
    }

    /// Replaces the vector on the stack from `top` by one of its components.
    fn choose_component(&mut self, index: Lane, top: usize, precision: Option<Precision>) {
        let mut chosen = self.stack[top];
        for row in 1..self.stack.len() - top {
            let below = self.distance(index, row);
            self.builder.precision = precision;
            chosen =
                self.builder.compute(Opcode::Cmp, 1, [[below; 4], [chosen; 4], [self.stack[top + row]; 4]])
                    [0];
        }
        self.stack.truncate(top);
        self.stack.push(chosen);
    }

    fn clamp(&mut self, index: Lane, length: usize) -> Lane {
        self.builder.precision = None;
        let last = self.builder.constant(length as f32 - 1.0);
        let raised = self.builder.scalar(Opcode::Max, index, Lane::ZERO);
        self.builder.scalar(Opcode::Min, raised, last)
    }

    /// Writes every element that `terms` could choose, each only if it is chosen and `guard` holds.
    fn write_among(
        &mut self,
        place: &Place,
        terms: &[Term],
        relative: Relative,
        guard: Lane,
        from: usize,
    ) -> Lowered {
        let Some((term, rest)) = terms.split_first() else {
            let top = self.stack.len();
            self.stack.extend_from_within(from..from + place.count);
            if guard != Lane::ONE {
                self.fetch(place, relative);
                self.merge_top(place, top, |lowering, mask, new, old| {
                    lowering.builder.select(guard, mask, new, old)
                });
            }
            self.store(place, relative, top);
            self.stack.truncate(top);
            return self.spend(place.count);
        };
        let index = self.clamp(term.index, term.length);
        for element in 0..term.length {
            self.builder.precision = None;
            let number = self.builder.constant(element as f32);
            let chosen = self.builder.scalar(Opcode::Seq, index, number);
            let guard =
                if guard == Lane::ONE { chosen } else { self.builder.scalar(Opcode::Mul, chosen, guard) };
            let element = Place { first: place.first + element * term.stride, ..*place };
            self.write_among(&element, rest, relative, guard, from)?;
        }
        Ok(())
    }

    /// Pushes the lanes in a place's slots, or what the registers that they name hold.
    fn fetch(&mut self, place: &Place, relative: Relative) {
        let mut last = None;
        for component in 0..place.count {
            let slot = self.slots[place.slot(component)];
            let lane = slot.lane;
            if relative.is_none() && !is_stored(lane) {
                self.stack.push(lane);
                continue;
            }
            let node = match last {
                Some((port, node)) if port == lane.port() => node,
                _ if is_stored(lane) => {
                    self.builder.precision = slot.precision;
                    self.builder.push(access(Op::Load, lane, relative, 15, [Lane::ZERO; 4]))
                }
                _ => self.builder.intern(access(Op::View, lane, relative, 15, [Lane::ZERO; 4])),
            };
            last = Some((lane.port(), node));
            self.stack.push(node.lane(lane.component()));
        }
    }

    /// Puts the value on the stack from `from` in a place's slots, or in the registers that they name.
    fn store(&mut self, place: &Place, relative: Relative, from: usize) {
        if !is_stored(self.slots[place.first].lane) {
            return (0..place.count)
                .for_each(|component| self.set(place.slot(component), self.stack[from + component]));
        }
        let (mut mask, mut values) = (0, [Lane::ZERO; 4]);
        for component in 0..place.count {
            let slot = self.slots[place.slot(component)];
            values[slot.lane.component()] = self.stack[from + component];
            mask |= 1 << slot.lane.component();
            if component + 1 == place.count
                || self.slots[place.slot(component + 1)].lane.port() != slot.lane.port()
            {
                self.builder.precision = slot.precision;
                self.builder.push(access(Op::Store, slot.lane, relative, std::mem::take(&mut mask), values));
            }
        }
    }

    /// `width` lanes of the stack.
    pub(super) fn vector_at(&self, from: usize, width: usize) -> Vector {
        let mut vector = [Lane::ZERO; 4];
        lanes(first_lanes(width)).for_each(|row| vector[row] = self.stack[from + row]);
        vector
    }
}
