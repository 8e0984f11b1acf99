//! The parts of variables and of other values that members, indices and swizzles choose.

use super::Walker;
use super::cell::Cell;
use super::memory::{Address, cell_count, is_lumped};
use super::number::Interval;
use crate::check::tree::{Element, Expr, ExprKind, Storage, VariableId};
use crate::diagnostic::Span;

enum Whole {
    Variable(VariableId, Address),
    Value(Vec<Cell>),
}

pub(super) struct Place {
    whole: Whole,
    /// The cells of the whole that each choice of the unknown indices would give, one choice after another.
    choices: Vec<usize>,
    /// How many cells each choice has.
    width: usize,
    /// There is only one choice, and its cells stand for nothing else.
    is_exact: bool,
    /// Some index varies.
    varies: bool,
}

impl Place {
    /// Keeps these of each choice's cells.
    fn narrow(&mut self, kept: impl ExactSizeIterator<Item = usize> + Clone) {
        let choices = self.choices.chunks(self.width);
        self.choices = choices.flat_map(|choice| kept.clone().map(|cell| choice[cell])).collect();
        self.width = kept.len();
    }
}

impl<'a> Walker<'a, '_> {
    pub(super) fn place(&mut self, expr: &Expr<'a>) -> Place {
        let width = cell_count(self.unit, expr.ty);
        self.memory.spend(1 + width / 8);
        let (ExprKind::Member(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _)) = expr.kind
        else {
            let whole = match expr.kind {
                ExprKind::Variable(id) => Whole::Variable(id, self.memory.variable(self.unit, id).start),
                _ => Whole::Value(self.value(expr)),
            };
            return Place { whole, choices: (0..width).collect(), width, is_exact: true, varies: false };
        };
        let mut place = self.place(base);
        let element =
            if let ExprKind::Index(_, index) = expr.kind { self.index(index, &mut place) } else { None };
        match (expr.kind, base.ty.element, element) {
            _ if is_lumped(self.unit, base.ty) => {
                (place.choices, place.width, place.is_exact) = (vec![0; width], width, false);
            }
            (ExprKind::Member(_, member), Element::Struct(id), _) => {
                let start = self.unit.structs[id].members[member as usize].offset as usize;
                place.narrow(start..start + width);
            }
            (ExprKind::Swizzle(_, components), ..) => {
                place.narrow(components[..width].iter().map(|&component| usize::from(component)));
            }
            (.., Some(element)) if element < place.width / width => {
                place.narrow(element * width..(element + 1) * width);
            }
            _ => (place.width, place.is_exact) = (width, false),
        }
        place
    }

    /// Walks an index, and gives its value if that is known.
    #[inline(never)]
    fn index(&mut self, index: &Expr<'a>, place: &mut Place) -> Option<usize> {
        let cell = self.value(index)[0];
        self.depend_on(&[cell], index.span, "decides this index");
        place.varies |= cell.varies;
        let is_trusted = !self.is_rehearsal || index.constant().is_some();
        cell.number.range.only().filter(|&value| is_trusted && value >= 0.0).map(|value| value as usize)
    }

    /// The value of a place, which an expression reads.
    pub(super) fn read(&mut self, place: &Place, span: Span) -> Vec<Cell> {
        self.load(place).into_iter().map(|cell| cell.read_at(span)).collect()
    }

    pub(super) fn load(&mut self, place: &Place) -> Vec<Cell> {
        self.memory.spend(place.choices.len());
        let mut cells = Vec::with_capacity(place.width);
        for lane in 0..place.width {
            let choices = place.choices[lane..].iter().step_by(place.width).map(|&cell| match &place.whole {
                Whole::Variable(_, start) => self.memory.get(start + cell).guarded(self.guard),
                Whole::Value(value) => value[cell],
            });
            let either = |mut either: Cell, other: Cell| {
                either.number.range = either.number.range.union(other.number.range);
                Cell { varies: either.varies || other.varies, gap: other.gap.and(either.gap), ..either }
            };
            let mut cell = choices.reduce(either).expect("a place has a choice");
            if !place.is_exact {
                cell.number = self.memory.fresh(cell.number.range);
                cell.varies |= place.varies;
            }
            cells.push(cell);
        }
        cells
    }

    /// A store that may go to any of several cells counts as setting them all.
    pub(super) fn store(&mut self, place: &Place, value: &[Cell], span: Span) {
        let Whole::Variable(id, start) = place.whole else { unreachable!("only variables are written") };
        let is_output = self.unit.variables[id].storage == Storage::Output;
        if is_output {
            self.depend_on_output(value, id, span);
        }
        for (&cell, &new) in place.choices.iter().zip(value.iter().cycle()) {
            let old = self.memory.get(start + cell);
            let mut new = match place.is_exact {
                true => new,
                false => Cell {
                    number: self.memory.fresh(Interval::ANY),
                    varies: old.varies || new.varies || place.varies,
                    gap: old.gap.and(new.gap),
                },
            };
            // What has been read has been warned of. An `inout` argument can come back as unwritten as it went.
            new.gap = new.gap.filter(|gap| !is_output || gap.variable == id && gap.read.is_none());
            self.memory.set(start + cell, new);
        }
    }
}
