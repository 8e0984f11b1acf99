//! Making, reading and folding constants.
//!
//! A constant is a run of [`Bits`]. What number they stand for depends on the kind of scalar and on the
//! language's version, so the checker reads them only through [`Checker::encoding`].

use super::tree::{Element, Expr, ExprKind, Struct, Type};
use super::{Checker, precision};
use crate::BasicType;
use crate::bits::{Bits, Encoding};
use crate::builtins::{self, Operation, Value};
use crate::diagnostic::Span;
use crate::language::Dialect;

impl Type {
    /// How each of its [components](Type::components) is held.
    pub fn encodings(self, structs: &[Struct], dialect: Dialect) -> Vec<Encoding> {
        let mut encodings = Vec::new();
        let mut pending = vec![self];
        while let Some(ty) = pending.pop() {
            match ty.element {
                Element::Basic(basic) => {
                    let count = encodings.len() + ty.components(structs) as usize;
                    encodings.resize(count, dialect.encoding(basic.kind()));
                }
                Element::Struct(id) => {
                    pending.extend((ty.length > 1).then(|| Type { length: ty.length - 1, ..ty }));
                    pending.extend(structs[id].members.iter().rev().map(|member| member.ty));
                }
                Element::Void | Element::Error => {}
            }
        }
        encodings
    }
}

impl<'a> Checker<'a, '_> {
    #[inline]
    fn dialect(&self) -> Dialect {
        Dialect::new(self.version, self.options)
    }

    /// How each component of a type is held.
    #[inline]
    pub(super) fn encoding(&self, ty: BasicType) -> Encoding {
        self.dialect().encoding(ty.kind())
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
        let precision = operation.fixed_precision().or_else(|| precision::highest(operands));
        let kind = if operands.iter().all(|operand| operand.constant().is_some()) {
            let values = self.arena.alloc_slice_fill_iter(operands.iter().map(|operand| Value {
                ty: operand.ty.basic().expect("only basic types are operands"),
                scalars: operand.constant().unwrap_or_default(),
            }));
            let result = self.arena.alloc_slice_fill_copy(ty.components(), Bits::ZERO);
            builtins::fold(self.dialect(), operation, ty, values, result);
            if self.options.lint && matches!(operation, Operation::Pow | Operation::SmoothStep) {
                let kind = ExprKind::Apply(operation, operands);
                self.folded_calls.push(Expr { kind, ty: ty.into(), precision, span });
            }
            ExprKind::Constant(result)
        } else {
            operands.iter().for_each(|operand| self.check_range(operand, precision));
            ExprKind::Apply(operation, operands)
        };
        Expr { kind, ty: ty.into(), precision, span }
    }

    /// Whether two constants of one type are equal.
    pub(super) fn are_equal(&self, ty: Type, left: &[Bits], right: &[Bits]) -> bool {
        builtins::are_equal(&ty.encodings(&self.structs, self.dialect()), left, right)
    }

    /// Charges for folding a struct or an array, whose size the length of its source does not bound.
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
