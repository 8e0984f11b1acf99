//! Making, reading and folding constants.
//!
//! A constant is a run of [`Bits`]. What number they stand for depends on the kind of scalar and on the
//! language's version, so the checker reads them only through [`Checker::encoding`].

use super::tree::{Expr, ExprKind};
use super::{Checker, precision};
use crate::BasicType;
use crate::bits::{Bits, Encoding};
use crate::builtins::{self, Operation, Value};
use crate::diagnostic::Span;
use crate::language::Dialect;

impl<'a> Checker<'a, '_> {
    /// How each component of a type is held.
    #[inline]
    pub(super) fn encoding(&self, ty: BasicType) -> Encoding {
        Dialect::new(self.version, self.options).encoding(ty.kind())
    }

    /// The number that an expression is, if it is a constant scalar. True is 1, and false is 0.
    #[inline]
    pub(super) fn number(&self, expr: &Expr) -> Option<f64> {
        let &[bits] = expr.constant()? else { return None };
        Some(self.encoding(expr.ty.basic()?).number(bits))
    }

    pub(super) fn scalar(&self, ty: BasicType, value: Bits, span: Span) -> Expr<'a> {
        Expr { kind: ExprKind::Constant(self.arena.alloc([value])), ty: ty.into(), precision: None, span }
    }

    /// A well-typed operation on basic types, folded if its operands are constant.
    pub(super) fn apply(
        &mut self,
        operation: Operation,
        ty: BasicType,
        operands: &'a [Expr<'a>],
        span: Span,
    ) -> Expr<'a> {
        let precision = precision::highest(operands);
        let kind = if operands.iter().all(|operand| operand.constant().is_some()) {
            let values = self.arena.alloc_slice_fill_iter(operands.iter().map(|operand| Value {
                ty: operand.ty.basic().expect("only basic types are operands"),
                scalars: operand.constant().unwrap_or_default(),
            }));
            let result = self.arena.alloc_slice_fill_copy(ty.components(), Bits::ZERO);
            builtins::fold(operation, ty, values, result);
            ExprKind::Constant(result)
        } else {
            operands.iter().for_each(|operand| self.check_range(operand, precision));
            ExprKind::Apply(operation, operands)
        };
        Expr { kind, ty: ty.into(), precision, span }
    }

    /// Charges for folding a struct, whose size the length of its source does not bound.
    pub(super) fn spend_on_constant(&mut self, components: u32, span: Span) -> bool {
        let rest = self.constant_budget.checked_sub(components);
        self.constant_budget = rest.unwrap_or(0);
        if rest.is_none() {
            let limit = self.options.limits.constant_components;
            self.log.past_limit(span, "constant expressions are too large", "constant_components", limit);
        }
        rest.is_some()
    }
}
