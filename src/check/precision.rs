//! Precision qualifiers, their defaults, and the ranges that they guarantee (section 4.5).

use super::Checker;
use super::qualifiers::{Qualified, Role};
use super::tree::{Element, Expr, ExprKind, Type};
use crate::bits::Bits;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::ast;
use crate::{BasicType, Precision, ScalarKind, Stage};

/// The base-2 logarithm of the greatest magnitude guaranteed: for floats, then for ints, each from `lowp` up.
const RANGES: [[u32; 3]; 2] = [[1, 14, 62], [8, 10, 16]];

/// The highest of the operands' precisions. A truth value has none, whatever it was computed at.
pub(super) fn highest(operands: &[Expr]) -> Option<Precision> {
    let has_precision = |operand: &&Expr| operand.ty.basic().is_some_and(|ty| ty.kind() != ScalarKind::Bool);
    operands.iter().filter(has_precision).fold(None, |highest, operand| highest.max(operand.precision))
}

impl<'a> Checker<'a, '_> {
    pub(super) fn highest_precision(&self) -> Precision {
        if self.stage == Stage::Vertex || self.options.fragment_highp {
            Precision::High
        } else {
            Precision::Medium
        }
    }

    /// Checks a qualifier on a type.
    pub(super) fn written_precision(
        &mut self,
        precision: Precision,
        element: Element,
        span: Span,
    ) -> Option<Precision> {
        match element {
            Element::Basic(ty) if ty.kind() != ScalarKind::Bool => {
                if precision > self.highest_precision() {
                    let error =
                        Diagnostic::error(Code::NoHighp, "fragment shaders have no `highp` on this device");
                    self.log.report(
                        error.at(span).with_help("test for it with `#ifdef GL_FRAGMENT_PRECISION_HIGH`"),
                    );
                }
                return Some(precision);
            }
            Element::Error => {}
            _ => {
                let message = format!("`{}` cannot have a precision", self.type_name(Type::of(element)));
                self.log.error(Code::PrecisionType, span, message);
            }
        }
        None
    }

    /// The precision that a declaration gets: its own, or the default of its scope.
    #[inline]
    pub(super) fn precision_of(&mut self, qualified: &Qualified) -> Option<Precision> {
        let Element::Basic(ty) = qualified.element else { return None };
        let precision = qualified.precision.or_else(|| self.symbols.default_precision(ty));
        if precision.is_none() && ty.kind() == ScalarKind::Float {
            return Some(self.missing_precision(ty, qualified.span));
        }
        precision
    }

    #[cold]
    fn missing_precision(&mut self, ty: BasicType, span: Span) -> Precision {
        if !std::mem::replace(&mut self.reported.missing_precision, true) {
            let message =
                format!("this `{ty}` has no precision, and a fragment shader has no default for floats");
            let error = Diagnostic::error(Code::MissingPrecision, message).at(span);
            let error = error.with_help("start with `precision mediump float;`");
            self.log.forgive(self.options.leniency.missing_precision, error);
        }
        self.highest_precision()
    }

    /// Obeys a `precision` statement.
    pub(super) fn default_precision(&mut self, ty: &ast::Type<'a>) {
        let qualified = self.qualified(ty, Role::Result);
        let (Element::Basic(basic), Some(precision)) = (qualified.element, qualified.precision) else {
            return;
        };
        if basic.components() > 1 {
            let message = format!("a default precision is for `float`, `int` or a sampler, not `{basic}`");
            self.log.error(Code::PrecisionType, ty.span, message);
        }
        self.symbols.set_default_precision(basic, precision);
    }

    /// Warns if a value is a constant that this precision need not be able to hold.
    #[inline]
    pub(super) fn check_range(&mut self, value: &Expr, precision: Option<Precision>) {
        if let (ExprKind::Constant(components), Some(precision), Some(ty)) =
            (value.kind, precision, value.ty.basic())
            && value.precision.is_none_or(|own| own > precision)
        {
            let exponent = RANGES[usize::from(ty.kind() == ScalarKind::Int)][precision as usize];
            let (encoding, bound) = (self.encoding(ty), (1_i64 << exponent) as f64);
            if let Some(&outside) = components.iter().find(|&&bits| encoding.number(bits).abs() > bound) {
                self.out_of_range(outside, ty, precision, exponent, value.span);
            }
        }
    }

    #[cold]
    fn out_of_range(&mut self, value: Bits, ty: BasicType, precision: Precision, exponent: u32, span: Span) {
        let (keyword, scalar) = (precision.keyword(), BasicType::vector(ty.kind(), 1));
        let bound = if exponent > 16 { format!("2^{exponent}") } else { (1 << exponent).to_string() };
        let value = if scalar == BasicType::Int {
            self.encoding(ty).whole_text(value)
        } else {
            format!("{:?}", value.float())
        };
        let message =
            format!("{value} is outside the range that `{keyword} {scalar}` guarantees, -{bound} to {bound}");
        self.log.report(Diagnostic::warning(Code::OutOfRange, message).at(span));
    }
}
