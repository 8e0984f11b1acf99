//! The values of expressions.

use super::Walker;
use super::cell::{Cell, Extent, Gap};
use super::memory::{cell_count, is_lumped};
use super::number::Interval;
use crate::bits::Bits;
use crate::builtins::Operation;
use crate::check::tree::{Element, Expr, ExprKind, Type};

/// A value's cells, with its type.
pub(super) struct Operand {
    pub ty: Type,
    pub cells: Vec<Cell>,
}

impl<'a> Walker<'a, '_> {
    pub(super) fn value(&mut self, expr: &Expr<'a>) -> Vec<Cell> {
        let count = cell_count(self.unit, expr.ty);
        self.memory.spend(1 + count);
        match expr.kind {
            _ if self.memory.is_spent() => vec![Cell::constant(0.0); count],
            ExprKind::Constant(components) => self.constant(components, expr.ty),
            ExprKind::Variable(_) | ExprKind::Member(..) | ExprKind::Index(..) | ExprKind::Swizzle(..) => {
                let place = self.place(expr);
                self.read(&place, expr.span)
            }
            ExprKind::Apply(operation, operands) => {
                let values = self.operands(operands);
                self.check_domain(operation, &values, operands);
                self.check_derivative(operation, &values, expr.span);
                self.apply(operation, expr.ty, &values)
            }
            ExprKind::Lookup(lookup, arguments) => {
                let values = self.operands(arguments);
                self.check_lookup(lookup, &values, expr.span);
                let texel = self.compute(values.iter().flat_map(|it| &it.cells));
                self.unknown(count, texel)
            }
            ExprKind::Aggregate(parts) => self.aggregate(parts, expr.ty),
            ExprKind::Call(function, arguments) => self.call(function, arguments),
            ExprKind::Assign { target, operation, value } => self.assign(target, operation, value),
            ExprKind::PostStep(target, _) => self.post_step(target),
            ExprKind::And(first, second) => self.choose(first, [Some(second), None], 0.0),
            ExprKind::Or(first, second) => self.choose(first, [None, Some(second)], 1.0),
            ExprKind::Choose([condition, first, second]) => {
                self.choose(condition, [Some(first), Some(second)], 0.0)
            }
            ExprKind::Comma(first, second) => {
                self.value(first);
                self.value(second)
            }
        }
    }

    fn operands(&mut self, operands: &[Expr<'a>]) -> Vec<Operand> {
        operands.iter().map(|operand| Operand { ty: operand.ty, cells: self.value(operand) }).collect()
    }

    #[inline(never)]
    fn constant(&mut self, components: &[Bits], ty: Type) -> Vec<Cell> {
        match ty.element {
            Element::Basic(basic) if !is_lumped(self.unit, ty) => {
                let encoding = self.unit.dialect.encoding(basic.kind());
                let cell = |&bits| {
                    let value = encoding.number(bits);
                    let is_exact = f64::from(value as f32) == value;
                    let range = if is_exact { Interval::point(value as f32) } else { Interval::ANY };
                    Cell { number: self.memory.fresh(range), ..Cell::constant(0.0) }
                };
                components.iter().map(cell).collect()
            }
            _ => self.unknown(cell_count(self.unit, ty), Cell::constant(0.0)),
        }
    }

    #[inline(never)]
    fn aggregate(&mut self, parts: &[Expr<'a>], ty: Type) -> Vec<Cell> {
        let cells: Vec<_> = parts.iter().flat_map(|part| self.value(part)).collect();
        if is_lumped(self.unit, ty) { self.unknown(1, Cell::varying_as(&cells)) } else { cells }
    }

    #[inline(never)]
    fn assign(&mut self, target: &Expr<'a>, operation: Option<Operation>, value: &Expr<'a>) -> Vec<Cell> {
        let place = self.place(target);
        let mut cells = self.value(value);
        if let Some(operation) = operation {
            let old = Operand { ty: target.ty, cells: self.read(&place, target.span) };
            cells = self.apply(operation, target.ty, &[old, Operand { ty: value.ty, cells }]);
        }
        self.store(&place, &cells, target.span);
        cells
    }

    #[inline(never)]
    fn post_step(&mut self, target: &Expr<'a>) -> Vec<Cell> {
        let place = self.place(target);
        let old = self.read(&place, target.span);
        let step = |cell| Cell { number: self.memory.fresh(Interval::ANY), ..self.compute([cell]) };
        let new: Vec<_> = old.iter().map(step).collect();
        self.store(&place, &new, target.span);
        old
    }

    /// The value of one of two sides. A side that has no expression is the constant `missing`.
    #[inline(never)]
    fn choose(&mut self, condition: &Expr<'a>, sides: [Option<&Expr<'a>>; 2], missing: f32) -> Vec<Cell> {
        let (truth, mut values) = (self.condition(condition), Vec::new());
        self.branch(truth, condition.span, |this, holds| {
            let side = sides[usize::from(!holds)];
            values.push(side.map_or_else(|| vec![Cell::constant(missing)], |side| this.value(side)));
        });
        let mut cells = values.pop().expect("one side is taken");
        for (cell, other) in cells.iter_mut().zip(values.iter().flatten()) {
            cell.number = self.memory.fresh(cell.number.range.union(other.number.range));
            cell.varies |= other.varies || truth.varies;
            cell.gap = Gap::join(cell.gap, other.gap, condition.span);
            if let Some(Gap { extent: Extent::Sometimes(since, _), .. }) = &mut cell.gap {
                *since = self.clock;
            }
        }
        cells
    }
}
