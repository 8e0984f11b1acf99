//! Arrays: their lengths, their constructors and `.length()`.

use super::calls::Arguments;
use super::qualifiers::{Qualified, Role};
use super::tree::{Element, Expr, ExprKind, Type};
use super::{Checker, precision};
use crate::BasicType;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::ast::{self, Identifier};

/// What the brackets after a type or a name say.
#[derive(Clone, Copy)]
pub(super) enum Length {
    /// There are none.
    None,
    Given(u32, Span),
    /// They are empty, so an initialiser or a constructor's arguments have to tell.
    Open(Span),
    /// Something is wrong with them, and has been reported.
    Error,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn length(&mut self, length: &ast::Expr<'a>) -> Length {
        if let ast::ExprKind::EmptyBrackets = length.kind {
            return Length::Open(length.span);
        }
        let length = self.expr(length);
        let (code, message) = match (length.ty.basic(), self.number(&length)) {
            _ if length.ty.is_error() => return Length::Error,
            (Some(BasicType::Int | BasicType::Uint), Some(count)) if count >= 1.0 => {
                return Length::Given(count as u32, length.span);
            }
            (Some(BasicType::Int | BasicType::Uint), Some(_)) => {
                (Code::ArrayLength, "an array's length must be at least 1".to_owned())
            }
            _ => (
                Code::NotIntegralConstant,
                format!("an array's length must be a constant expression of type {}", self.integer_types()),
            ),
        };
        let help =
            (code == Code::NotIntegralConstant).then_some("use a whole number, a `const int` or a `#define`");
        self.log.report(Diagnostic::error(code, message).at(length.span).with_optional_help(help));
        Length::Error
    }

    /// The scalar types of integers, for a message.
    pub(super) fn integer_types(&self) -> &'static str {
        if self.is_300() { "`int` or `uint`" } else { "`int`" }
    }

    /// The length in `float[2]`. Every version has that for a parameter with no name, so a parameter is judged later,
    /// and a constructor has been judged already.
    #[inline(never)]
    pub(super) fn length_of_type(&mut self, length: &ast::Expr<'a>, role: Role) -> Length {
        if matches!(role, Role::Parameter | Role::Constructor) || self.require_array_types(length.span) {
            self.length(length)
        } else {
            Length::Error
        }
    }

    pub(super) fn require_array_types(&mut self, span: Span) -> bool {
        self.require_300("array types", "put the length after the variable's name", span)
    }

    /// The length of one declared name, from its own brackets or its type's.
    #[inline]
    pub(super) fn declared_length(&mut self, qualified: &Qualified, own: Option<&ast::Expr<'a>>) -> Length {
        match (qualified.length, own) {
            (length, None) | (length @ Length::Error, _) => length,
            (Length::None, Some(own)) => self.length(own),
            (_, Some(own)) => {
                self.log.error(Code::InvalidType, own.span, "there are no arrays of arrays");
                Length::Error
            }
        }
    }

    /// The type of one declared name that has no initialiser.
    #[inline]
    pub(super) fn declared_type(&mut self, qualified: &Qualified, own: Option<&ast::Expr<'a>>) -> Type {
        let length = self.declared_length(qualified, own);
        self.value_type(qualified, length)
    }

    /// The type of something that holds a value.
    #[inline(always)]
    pub(super) fn value_type(&mut self, qualified: &Qualified, length: Length) -> Type {
        match (qualified.element, length) {
            (Element::Basic(_) | Element::Struct(_), Length::None) => Type::of(qualified.element),
            _ => self.unusual_value_type(qualified, length),
        }
    }

    fn unusual_value_type(&mut self, &Qualified { element, span, .. }: &Qualified, length: Length) -> Type {
        match length {
            _ if element == Element::Void => {
                self.log.error(Code::InvalidType, span, "only a function's result can be `void`");
                Type::ERROR
            }
            Length::Given(length, span) if element != Element::Error => {
                let ty = Type { element, length };
                if self.fits(ty.components(&self.structs), span) { ty } else { Type::ERROR }
            }
            Length::Open(span) => {
                self.missing_length(span);
                Type::ERROR
            }
            _ => Type::ERROR,
        }
    }

    #[cold]
    pub(super) fn missing_length(&mut self, span: Span) {
        let help = self
            .is_300()
            .then_some("only a variable with an initialiser, or a constructor, can leave it out");
        let error = Diagnostic::error(Code::MissingLength, "an array needs a length");
        self.log.report(error.at(span).with_optional_help(help));
    }

    /// Whether a type of this size is within the limit.
    pub(super) fn fits(&mut self, components: u32, span: Span) -> bool {
        let limit = self.options.limits.variable_components;
        if components > limit {
            self.log.past_limit(span, "this type has too many components", "variable_components", limit);
        }
        components <= limit
    }

    /// Checks `float[2](a, b)` (section 5.4.4 of GLSL ES 3.00).
    pub(super) fn construct_array(
        &mut self,
        ty: &ast::Type<'a>,
        arguments: &Arguments<'a>,
        span: Span,
    ) -> Expr<'a> {
        if !self.require_300("array constructors", "assign each element", span) {
            return Expr::error(span);
        }
        match self.arguments(arguments) {
            Some(arguments) => self.finish_array(ty, arguments, span),
            None => Expr::error(span),
        }
    }

    /// This is apart from [`Checker::construct_array`] so that its locals are not on the stack during the recursion.
    #[inline(never)]
    fn finish_array(&mut self, ty: &ast::Type<'a>, arguments: &'a mut [Expr<'a>], span: Span) -> Expr<'a> {
        let (qualified, count) = (self.qualified(ty, Role::Constructor), arguments.len() as u32);
        let ty = match qualified.length {
            Length::Open(_) if count == 0 => {
                return self.fail(Code::TooFewArguments, span, "an array needs at least one element");
            }
            Length::Open(brackets) => self.value_type(&qualified, Length::Given(count, brackets)),
            length => self.value_type(&qualified, length),
        };
        if ty.is_error() {
            return Expr::error(span);
        } else if let Some(why) = self.why_opaque(ty) {
            let message = format!("`{}` {why}, so it has no constructor", self.type_name(ty));
            return self.fail(Code::ConstructorArguments, span, message);
        } else if count != ty.length {
            let code = if count < ty.length { Code::TooFewArguments } else { Code::UnusedArgument };
            let message =
                format!("`{}` needs an argument for each of its elements, not {count}", self.type_name(ty));
            return self.fail(code, span, message);
        }
        for argument in arguments.iter_mut() {
            let Some(converted) = self.convert(*argument, Type::of(ty.element), Code::ConstructorArguments)
            else {
                return Expr::error(span);
            };
            *argument = converted;
        }
        let precision = precision::highest(arguments);
        Expr { kind: self.aggregate(ty, arguments, span), ty, precision, span }
    }

    /// A struct or an array of these parts, folded if they are all constant.
    pub(super) fn aggregate(&mut self, ty: Type, parts: &'a [Expr<'a>], span: Span) -> ExprKind<'a> {
        let components = ty.components(&self.structs);
        if parts.iter().any(|part| part.constant().is_none()) || !self.spend_on_constant(components, span) {
            return ExprKind::Aggregate(parts);
        }
        let mut all = bumpalo::collections::Vec::with_capacity_in(components as usize, self.arena);
        parts.iter().flat_map(Expr::constant).for_each(|part| all.extend_from_slice_copy(part));
        ExprKind::Constant(all.into_bump_slice())
    }

    /// Checks `array.length()`, the only method. It is a constant, unless working out the array has effects.
    #[inline(never)]
    pub(super) fn method(&mut self, base: &ast::Expr<'a>, name: Identifier, span: Span) -> Expr<'a> {
        let (start, dependence) = (self.stores.latest(), self.dependence);
        let (base, text) = (self.kept_expr(base), self.names.text(name.name));
        if text != "length" {
            return self.fail(Code::Field, name.span, format!("there is no method `{text}`"));
        } else if let Some(ty) = base.ty.basic().filter(|ty| ty.is_vector()) {
            let message = format!("only an array has `.length()`, and this is `{ty}`");
            let help = format!("for its magnitude, write `length({})`", self.example_name(base));
            return self.fail_with_help(Code::Field, name.span, message, Some(help));
        } else if !self.require_300("`.length()`", "name the length with a constant", name.span)
            || base.ty.is_error()
        {
            return Expr::error(span);
        } else if base.ty.length == 0 {
            let message = format!("only an array has `.length()`, and this is `{}`", self.type_name(base.ty));
            return self.fail(Code::Field, name.span, message);
        }
        let length =
            self.scalar(BasicType::Int, self.encoding(BasicType::Int).whole(base.ty.length.into()), span);
        if self.stores.latest() > start {
            return Expr { kind: ExprKind::Comma(base, self.arena.alloc(length)), ..length };
        }
        self.dependence = dependence;
        length
    }
}
