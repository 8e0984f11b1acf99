//! Types as they are written: their qualifiers, names and array lengths.

use super::Checker;
use super::scope::Symbol;
use super::tree::{Element, Type};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::ast::{self, Identifier, Specifier};
use crate::syntax::{Kind, Qualifier};
use crate::{BasicType, Precision};

/// What a type is written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Variable,
    Parameter,
    Member,
    Result,
}

/// A checked type, with the qualifiers that its role allows.
#[derive(Clone, Copy)]
pub(super) struct Qualified {
    pub element: Element,
    /// The precision that is written, if any. [`Checker::precision_of`] falls back on the default.
    pub precision: Option<Precision>,
    pub invariant: Option<Span>,
    /// `const`, `attribute`, `uniform` or `varying`.
    pub storage: Option<Qualifier>,
    /// `in`, `out` or `inout`.
    pub direction: Option<Qualifier>,
    pub span: Span,
}

impl<'a> Checker<'a, '_> {
    #[inline]
    pub(super) fn qualified(&mut self, ty: &ast::Type<'a>, role: Role) -> Qualified {
        let element = match ty.specifier {
            Specifier::Basic(basic) => self.basic_element(basic, ty.span),
            _ => self.element(ty, role),
        };
        let mut result = Qualified {
            element,
            precision: None,
            invariant: None,
            storage: None,
            direction: None,
            span: ty.span,
        };
        // Qualifiers must come in the order of their ranks, with at most one of each rank.
        let mut next_rank = 0;
        for token in ty.qualifiers {
            let Kind::Qualifier(qualifier) = token.kind else { continue };
            let (rank, is_allowed) = match qualifier {
                Qualifier::Invariant => (0, role == Role::Variable),
                Qualifier::Attribute | Qualifier::Uniform | Qualifier::Varying => (1, role == Role::Variable),
                Qualifier::Const => (1, matches!(role, Role::Variable | Role::Parameter)),
                Qualifier::In | Qualifier::Out | Qualifier::InOut => (2, role == Role::Parameter),
                Qualifier::Precision(_) => (3, true),
            };
            if (!is_allowed || rank < next_rank) && !self.log.is_stopped() {
                self.misplaced_qualifier(self.names.text(token.name), token.span, role, is_allowed);
            }
            next_rank = rank + 1;
            match qualifier {
                _ if !is_allowed => {}
                Qualifier::Invariant => result.invariant = Some(token.span),
                Qualifier::Precision(precision) => {
                    result.precision = self.written_precision(precision, element, token.span)
                }
                Qualifier::Const | Qualifier::Attribute | Qualifier::Uniform | Qualifier::Varying => {
                    result.storage = Some(qualifier)
                }
                Qualifier::In | Qualifier::Out | Qualifier::InOut => result.direction = Some(qualifier),
            }
        }
        result
    }

    #[cold]
    fn misplaced_qualifier(&mut self, keyword: &str, span: Span, role: Role, is_allowed: bool) {
        let subject = match role {
            Role::Variable => "a variable",
            Role::Parameter => "a parameter",
            Role::Member => "a struct's member",
            Role::Result => "a function's result",
        };
        let (message, help) = match role {
            Role::Variable if !is_allowed => (
                format!("only a parameter can be `{keyword}`"),
                Some("on a variable that is GLSL ES 3.00; use `attribute`, `varying` or `gl_FragColor`"),
            ),
            _ if !is_allowed => (format!("{subject} cannot be `{keyword}`"), None),
            _ => (
                format!("`{keyword}` is out of order, or one qualifier too many"),
                Some("the order is `invariant`, storage, `in` or `out`, precision; at most one of each"),
            ),
        };
        self.log.report(Diagnostic::error(Code::Qualifier, message).at(span).with_optional_help(help));
    }

    /// A type that is named by a keyword, which may still need an extension.
    #[inline]
    fn basic_element(&mut self, basic: BasicType, span: Span) -> Element {
        if let Some(extension) = basic.availability(self.version).and_then(|it| it.extension) {
            self.require(Some(extension), basic.name(), span);
        }
        Element::Basic(basic)
    }

    /// The type that any specifier names. It is out of line so that the usual case, a keyword, stays small.
    #[inline(never)]
    fn element(&mut self, ty: &ast::Type<'a>, role: Role) -> Element {
        match ty.specifier {
            Specifier::Void => Element::Void,
            Specifier::Basic(basic) => self.basic_element(basic, ty.span),
            Specifier::Named(name) => {
                let name = Identifier { name, span: ty.span };
                match self.look_up(name) {
                    Symbol::Struct(id) => Element::Struct(id),
                    Symbol::Type(basic) => Element::Basic(basic),
                    _ => {
                        self.misused(name, "a type");
                        Element::Error
                    }
                }
            }
            Specifier::Struct(definition) if role == Role::Variable => {
                self.define_struct(definition, ty.span)
            }
            Specifier::Struct(definition) => {
                let error =
                    Diagnostic::error(Code::InvalidType, "a struct cannot be defined here").at(ty.span);
                self.log.report(error.with_help("define it earlier, and use its name"));
                if let Some(name) = definition.name {
                    self.symbols.bind(name.name, Symbol::Error, name.span);
                }
                Element::Error
            }
        }
    }

    /// The type of one declared name, which holds a value.
    #[inline]
    pub(super) fn declared_type(&mut self, qualified: &Qualified, length: Option<&ast::Expr<'a>>) -> Type {
        match (qualified.element, length) {
            (Element::Void, _) => {
                self.log.error(Code::InvalidType, qualified.span, "only a function's result can be `void`");
                Type::ERROR
            }
            (element, None) => Type::of(element),
            (element, Some(length)) => self.array_type(element, length),
        }
    }

    fn array_type(&mut self, element: Element, length: &ast::Expr<'a>) -> Type {
        let length = self.expr(length);
        let (code, message) = match (length.ty.basic(), self.number(&length)) {
            _ if length.ty.is_error() || element == Element::Error => return Type::ERROR,
            (Some(BasicType::Int), Some(count)) if count >= 1.0 => {
                let ty = Type { element, length: count as u32 };
                return if self.fits(ty.components(&self.structs), length.span) { ty } else { Type::ERROR };
            }
            (Some(BasicType::Int), Some(_)) => (Code::ArrayLength, "an array's length must be at least 1"),
            _ => (Code::NotIntegralConstant, "an array's length must be a constant expression of type `int`"),
        };
        self.log.error(code, length.span, message);
        Type::ERROR
    }

    /// Whether a type of this size is within the limit.
    pub(super) fn fits(&mut self, components: u32, span: Span) -> bool {
        let limit = self.options.limits.variable_components;
        if components > limit {
            self.log.past_limit(span, "this type has too many components", "variable_components", limit);
        }
        components <= limit
    }
}
