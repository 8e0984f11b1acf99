//! Which types have values that can be assigned, compared, chosen between, constructed and returned.

use super::Checker;
use super::tree::{Element, Type};
use crate::diagnostic::{Code, Diagnostic, Span};

/// Makes a message of a type's name, and of why it is refused, as in "is an array".
type Message<'m> = &'m dyn Fn(&str, &str) -> String;

impl Checker<'_, '_> {
    /// Why no version has values of a type, if none does.
    pub(super) fn why_opaque(&self, ty: Type) -> Option<&'static str> {
        match ty.element {
            Element::Basic(basic) if ty.length == 0 => basic.is_sampler().then_some("is a sampler"),
            Element::Struct(_) if self.is_block(ty) => Some("is a uniform block"),
            Element::Basic(_) | Element::Struct(_) => self.has_sampler(ty).then_some("holds a sampler"),
            Element::Void => Some("has no values"),
            Element::Error => None,
        }
    }

    /// Whether this shader can use something of a type as a value. If it should not, that is reported.
    #[inline]
    pub(super) fn check_value(
        &mut self,
        ty: Type,
        code: Code,
        span: Span,
        message: impl Fn(&str, &str) -> String,
    ) -> bool {
        ty.basic().is_some_and(|basic| !basic.is_sampler())
            || self.check_unusual_value(ty, code, span, &message)
    }

    fn check_unusual_value(&mut self, ty: Type, code: Code, span: Span, message: Message) -> bool {
        let error = |this: &Self, why| Diagnostic::error(code, message(&this.type_name(ty), why)).at(span);
        if let Some(why) = self.why_opaque(ty) {
            self.log.report(error(self, why));
            return false;
        }
        self.is_300() || !self.has_array(ty) || self.allow_from_300(error(self, why_array(ty)))
    }

    /// Whether `?:` or the comma can take something of a type. If it should not, that is reported.
    pub(super) fn check_passed_on(&mut self, operator: &str, ty: Type, span: Span) -> bool {
        let message = |ty: &str, why: &str| format!("`{operator}` does not take `{ty}`, which {why}");
        let is_void = ty.element == Element::Void;
        if self.is_300() && self.options.restrictions.plain_operands && (is_void || self.has_array(ty)) {
            let why = self.why_opaque(ty).unwrap_or(why_array(ty));
            let error = Diagnostic::error(Code::Operands, message(&self.type_name(ty), why));
            self.log.report(error.at(span).under_restriction("plain_operands"));
            return false;
        }
        is_void || self.check_value(ty, Code::Operands, span, message)
    }
}

fn why_array(ty: Type) -> &'static str {
    if ty.length > 0 { "is an array" } else { "holds an array" }
}
