//! Precision qualifiers, their defaults, and the ranges that they guarantee (section 4.5).

use super::Checker;
use super::qualifiers::{Qualified, Role};
use super::scope::precision_source;
use super::tree::{Element, Expr, ExprKind, FunctionId, Type};
use crate::bits::Bits;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::ast;
use crate::{BasicType, Precision, ScalarKind, Stage, Version};

/// The least and the greatest number that a precision guarantees (section 4.5.2, and 4.5.1 of GLSL ES 3.00).
#[inline]
fn range(version: Version, kind: ScalarKind, precision: Precision) -> (f64, f64) {
    let power = |exponents: [u32; 3]| (1_i64 << exponents[precision as usize]) as f64;
    let around_zero = |bound: f64| (-bound, bound);
    match (version, kind) {
        (Version::Es100, ScalarKind::Int) => around_zero(power([8, 10, 16])),
        (Version::Es300, ScalarKind::Int) => (-power([8, 15, 31]), power([8, 15, 31]) - 1.0),
        (_, ScalarKind::Uint) => (0.0, power([9, 16, 32]) - 1.0),
        (Version::Es300, _) if precision == Precision::High => around_zero(f64::INFINITY),
        _ => around_zero(power([1, 14, 62])),
    }
}

/// The highest of the operands' precisions. A truth value has none, whatever it was computed at.
pub(super) fn highest(operands: &[Expr]) -> Option<Precision> {
    let has_precision =
        |operand: &&Expr| matches!(operand.ty.element, Element::Basic(ty) if ty.kind() != ScalarKind::Bool);
    operands.iter().filter(has_precision).fold(None, |highest, operand| highest.max(operand.precision))
}

/// A constant that a precision need not be able to hold.
pub(super) struct OutOfRange {
    value: Bits,
    ty: BasicType,
    precision: Precision,
    span: Span,
    function: Option<FunctionId>,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn highest_precision(&self) -> Precision {
        if self.stage == Stage::Vertex || self.options.fragment_highp || self.is_300() {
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
                    self.log.report(error.at(span).with_help(
                        "test for it with `#ifdef GL_FRAGMENT_PRECISION_HIGH`; `fragment_highp` is off",
                    ));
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
        if precision.is_none() && ty.kind() != ScalarKind::Bool {
            return Some(self.missing_precision(ty, qualified.span));
        }
        precision
    }

    #[cold]
    fn missing_precision(&mut self, ty: BasicType, span: Span) -> Precision {
        let source = precision_source(ty).unwrap_or(ty);
        if self.reported.missing_precisions & 1 << source as u64 == 0 {
            self.reported.missing_precisions |= 1 << source as u64;
            let lack = if ty.is_sampler() {
                "that type has no default"
            } else {
                "a fragment shader has no default for floats"
            };
            let error = Diagnostic::error(
                Code::MissingPrecision,
                format!("this `{ty}` has no precision, and {lack}"),
            );
            let error = error.at(span).with_help(format!("start with `precision mediump {source};`"));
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
        if precision_source(basic) != Some(basic) || ty.length.is_some() {
            let found = if ty.length.is_some() { "an array".to_owned() } else { format!("`{basic}`") };
            let message = format!("a default precision is for `float`, `int` or a sampler, not {found}");
            let help = (basic == BasicType::Uint).then_some("`uint` takes that of `int`");
            self.log
                .report(Diagnostic::error(Code::PrecisionType, message).at(ty.span).with_optional_help(help));
        }
        self.symbols.set_default_precision(basic, precision);
    }

    /// Warns if a value is a constant that this precision need not be able to hold.
    #[inline(always)]
    pub(super) fn check_range(&mut self, value: &Expr, precision: Option<Precision>) {
        if let (ExprKind::Constant(components), Some(precision)) = (value.kind, precision) {
            self.check_constant_range(value, components, precision);
        }
    }

    fn check_constant_range(&mut self, value: &Expr, components: &[Bits], precision: Precision) {
        if let Element::Basic(ty) = value.ty.element
            && value.precision.is_none_or(|own| own > precision)
            // A long array would be searched again wherever it is named, so it has to be paid for.
            && (value.ty.length == 0 || self.spend_on_constant(components.len() as u32, value.span))
        {
            let (encoding, (least, greatest)) =
                (self.encoding(ty), range(self.version, ty.kind(), precision));
            let is_outside = |number: f64| number < least || number > greatest;
            if let Some(&outside) = components.iter().find(|&&bits| is_outside(encoding.number(bits))) {
                let (span, function) = (value.span, self.function.filter(|_| !self.symbols.is_global()));
                self.out_of_range.push(OutOfRange { value: outside, ty, precision, span, function });
            }
        }
    }

    /// Warns of the constants that are out of range, but for those in functions that never run: a library brings many.
    #[cold]
    pub(super) fn report_out_of_range(&mut self, runs: impl Fn(FunctionId) -> bool) {
        for constant in std::mem::take(&mut self.out_of_range) {
            if self.functions.main.is_none() || constant.function.is_none_or(&runs) {
                self.log.report(self.range_warning(constant));
            }
        }
    }

    fn range_warning(&self, OutOfRange { value, ty, precision, span, .. }: OutOfRange) -> Diagnostic {
        let number = self.encoding(ty).number(value);
        let holds = |&wider: &Precision| {
            let (least, greatest) = range(self.version, ty.kind(), wider);
            (least..=greatest).contains(&number)
        };
        let help = [Precision::Medium, Precision::High].into_iter().find(holds).map(|wider| {
            format!(
                "`{}` holds it; give that to the variable or sampler that it is used with",
                wider.keyword()
            )
        });
        let (keyword, scalar) = (precision.keyword(), BasicType::vector(ty.kind(), 1));
        let bounds = match range(self.version, ty.kind(), precision) {
            (_, greatest) if greatest > u32::MAX.into() => {
                format!("-2^{0} to 2^{0}", (greatest as u64).ilog2())
            }
            (least, greatest) => format!("{least} to {greatest}"),
        };
        let value = if ty.kind().is_integer() {
            self.encoding(ty).whole_text(value)
        } else {
            format!("{:?}", value.float())
        };
        let message = format!("{value} is outside the range that `{keyword} {scalar}` guarantees, {bounds}");
        Diagnostic::warning(Code::OutOfRange, message).at(span).with_optional_help(help)
    }
}
