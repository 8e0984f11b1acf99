//! The values that variables are declared with.

use super::arrays::Length;
use super::qualifiers::Qualified;
use super::tree::{Expr, Storage, Type};
use super::{Checker, Dependence};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::Qualifier;

impl<'a> Checker<'a, '_> {
    /// The type of `float a[] = value`, which has its value's length.
    pub(super) fn inferred_type(&mut self, qualified: &Qualified, value: &Expr) -> Type {
        if value.ty.length > 0 {
            return self.value_type(qualified, Length::Given(value.ty.length, value.span));
        } else if !value.ty.is_error() {
            let message = format!("expected an array, found `{}`", self.type_name(value.ty));
            self.log.error(Code::TypeMismatch, value.span, message);
        }
        Type::ERROR
    }

    /// The value that a variable starts with, unless something is wrong with it.
    #[inline]
    pub(super) fn initializer(
        &mut self,
        qualified: &Qualified,
        storage: Storage,
        ty: Type,
        value: Expr<'a>,
        dependence: Dependence,
    ) -> Option<Expr<'a>> {
        let is_outside = matches!(storage, Storage::Input | Storage::Output | Storage::Uniform);
        if ty.is_error()
            || value.ty.is_error()
            || is_outside && !self.allow_outside_initializer(qualified, &value)
        {
            return None;
        }
        let message = |_: &str, why: &str| format!("a variable that {why} cannot have an initialiser");
        if !self.check_value(ty, Code::InvalidType, value.span, message) {
            return None;
        }
        let value = self.convert(value, ty, Code::TypeMismatch)?;
        (value.constant().is_some()
            || storage == Storage::Local
            || self.allow_variable_initializer(storage, &value, dependence))
        .then_some(value)
    }

    /// Reports the initialiser of a variable whose value comes from, or goes to, the outside. It tells whether that is forgiven.
    #[cold]
    fn allow_outside_initializer(&mut self, qualified: &Qualified, value: &Expr) -> bool {
        let (code, what) = match qualified.storage {
            Some(Qualifier::Uniform) => (Code::UniformInitializer, "a uniform"),
            Some(Qualifier::Attribute) => (Code::AttributeInitializer, "an attribute"),
            Some(Qualifier::Varying) => (Code::VaryingInitializer, "a varying"),
            Some(Qualifier::In) => (Code::AttributeInitializer, "an input"),
            _ => (Code::VaryingInitializer, "an output"),
        };
        let error = Diagnostic::error(code, format!("{what} cannot have an initialiser")).at(value.span);
        if code == Code::UniformInitializer && value.constant().is_some() {
            let error = error.with_help("have the app set it, or make it `const`");
            return self.log.forgive_as_phones_do(self.options.leniency.uniform_initializer, error);
        }
        self.log.report(error);
        false
    }

    /// Reports that a constant's or a global's initialiser is not constant. It tells whether checking can go on with it.
    #[cold]
    fn allow_variable_initializer(&mut self, storage: Storage, value: &Expr, dependence: Dependence) -> bool {
        let error = |code, whose| {
            Diagnostic::error(code, format!("{whose} value must be a constant expression")).at(value.span)
        };
        let leniency = &self.options.leniency;
        if storage == Storage::Constant {
            return self.log.forgive_as_phones_do(
                leniency.variable_const,
                error(Code::ConstInitializer, "a constant's").with_help("remove `const`"),
            );
        }
        let may_read_globals = leniency.global_initializer_reads_globals
            && !(self.is_300() && self.options.restrictions.strict_version_300);
        let is_forgiven =
            leniency.any_global_initializer || may_read_globals && dependence <= Dependence::Globals;
        self.log.forgive(
            is_forgiven,
            error(Code::NotConstant, "a global's first").with_help("assign it in `main`"),
        );
        true
    }
}
