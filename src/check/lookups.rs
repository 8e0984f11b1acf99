//! Calls of the texture functions.

use super::tree::{Expr, ExprKind};
use super::{Checker, Dependence};
use crate::bits::Encoding;
use crate::builtins::{Detail, Lookup, Operation};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::{BasicType, Precision, ScalarKind};

impl<'a> Checker<'a, '_> {
    /// A well-typed lookup.
    pub(super) fn lookup(
        &mut self,
        lookup: Lookup,
        ty: BasicType,
        arguments: &'a [Expr<'a>],
        span: Span,
    ) -> Expr<'a> {
        self.dependence = Dependence::Anything;
        let precision =
            if lookup.detail == Detail::Size { Some(Precision::High) } else { arguments[0].precision };
        let expr = Expr { kind: ExprKind::Lookup(lookup, arguments), ty: ty.into(), precision, span };
        if matches!(lookup.detail, Detail::Fetch | Detail::Size)
            && self.encoding(BasicType::Int) == Encoding::Float
        {
            return self.through_uints(lookup, ty, arguments, expr);
        }
        expr
    }

    /// Fetches and sizes count in true integers. Where an `int` is a float, a `uint` stands in for each.
    #[cold]
    fn through_uints(
        &mut self,
        lookup: Lookup,
        ty: BasicType,
        arguments: &[Expr<'a>],
        expr: Expr<'a>,
    ) -> Expr<'a> {
        let held = |ty: BasicType| match ty.kind() {
            ScalarKind::Int => BasicType::vector(ScalarKind::Uint, ty.rows()),
            _ => ty,
        };
        let arguments = self.arena.alloc_slice_copy(arguments);
        for argument in &mut arguments[1..] {
            let ty = held(argument.ty.basic().expect("the signature has only basic types"));
            *argument = self.apply(Operation::Construct, ty, self.arena.alloc([*argument]), argument.span);
        }
        self.has_conversions = true;
        let result = Expr { kind: ExprKind::Lookup(lookup, arguments), ty: held(ty).into(), ..expr };
        self.apply(Operation::Construct, ty, self.arena.alloc([result]), expr.span)
    }

    /// A well-typed lookup whose offset is still among its arguments.
    pub(super) fn offset_lookup(
        &mut self,
        lookup: Lookup,
        ty: BasicType,
        arguments: &'a mut [Expr<'a>],
        span: Span,
    ) -> Expr<'a> {
        let last = arguments.len() - 1;
        if lookup.detail == Detail::Bias {
            arguments.swap(last - 1, last);
        }
        match self.texel_offset(&arguments[last]) {
            Some(offset) => self.lookup(Lookup { offset, ..lookup }, ty, &arguments[..last], span),
            None => Expr::error(span),
        }
    }

    /// An offset past the device's limits is undefined. If the options let it pass, it is applied as it stands.
    fn texel_offset(&mut self, argument: &Expr) -> Option<[i8; 3]> {
        let Some(components) = argument.constant() else {
            let error = Diagnostic::error(Code::TexelOffset, "a texel offset must be a constant expression");
            self.log.report(error.at(argument.span).with_help("add it to the coordinate instead"));
            return None;
        };
        let (limits, encoding) = (&self.options.limits, self.encoding(BasicType::Int));
        let (least, greatest) =
            (-i64::from(limits.negative_texel_offset), i64::from(limits.positive_texel_offset));
        let numbers = components.iter().map(|&bits| encoding.number(bits) as i64);
        let mut offset = [0; 3];
        for (axis, number) in offset.iter_mut().zip(numbers.clone()) {
            let Ok(number) = i8::try_from(number) else {
                let (least, greatest) = (least.max(i8::MIN.into()), greatest.min(i8::MAX.into()));
                self.log.report(outside(number, least, greatest).at(argument.span));
                return None;
            };
            *axis = number;
        }
        if let Some(number) = numbers.into_iter().find(|number| !(least..=greatest).contains(number)) {
            let is_error = self.options.restrictions.texel_offset_range;
            let error = outside(number, least, greatest).at(argument.span);
            self.log.report(if is_error {
                error.under_restriction("texel_offset_range")
            } else {
                error.into_warning()
            });
        }
        Some(offset)
    }
}

fn outside(offset: i64, least: i64, greatest: i64) -> Diagnostic {
    let message = format!("the texel offset {offset} is outside the device's range, {least} to {greatest}");
    Diagnostic::error(Code::TexelOffset, message)
}
