//! Values that have another type than the one wanted.
//!
//! The language has no implicit conversions. The one from int to float is a mistake that a switch forgives.

use super::Checker;
use super::tree::{Expr, Type};
use crate::builtins::Operation;
use crate::diagnostic::{Code, Diagnostic};
use crate::{BasicType, ScalarKind};

/// The type that an int or a vector of them would be converted to; any other type itself.
pub(super) fn as_float(ty: Type) -> Type {
    match ty.basic() {
        Some(basic) if basic.kind() == ScalarKind::Int => {
            BasicType::vector(ScalarKind::Float, basic.rows()).into()
        }
        _ => ty,
    }
}

impl<'a> Checker<'a, '_> {
    /// Gives a value the type that is wanted of it; `None` if that is an error, which is reported with `code`.
    #[inline]
    pub(super) fn convert(&mut self, value: Expr<'a>, wanted: Type, code: Code) -> Option<Expr<'a>> {
        if value.ty == wanted { Some(value) } else { self.convert_mismatched(value, wanted, code) }
    }

    #[cold]
    fn convert_mismatched(&mut self, value: Expr<'a>, wanted: Type, code: Code) -> Option<Expr<'a>> {
        if value.ty.is_error() || wanted.is_error() {
            return None;
        }
        let (expected, found) = (self.type_name(wanted), self.type_name(value.ty));
        let mut error =
            Diagnostic::error(code, format!("expected `{expected}`, found `{found}`")).at(value.span);
        let help = match wanted.basic() {
            Some(to) => self.conversion_help(&value, to),
            None => (expected == found).then(|| "they are different structs with the same name".to_owned()),
        };
        error = error.with_optional_help(help);
        let Some(ty) = wanted.basic().filter(|_| as_float(value.ty) == wanted) else {
            self.log.report(error);
            return None;
        };
        self.log.forgive(self.options.leniency.int_to_float, error);
        self.has_conversions = true;
        let is_forgiven = self.options.leniency.int_to_float;
        is_forgiven.then(|| self.apply(Operation::Construct, ty, self.arena.alloc([value]), value.span))
    }

    /// Converts an int that stands beside a float, and tells whether that is allowed.
    pub(super) fn convert_to_float(&mut self, value: &mut Expr<'a>, code: Code) -> bool {
        *value = self.convert(*value, as_float(value.ty), code).unwrap_or(Expr::error(value.span));
        !value.ty.is_error()
    }
}
