//! Types as they are written: their qualifiers and names.

use super::Checker;
use super::arrays::Length;
use super::scope::Symbol;
use super::tree::Element;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::Qualifier;
use crate::syntax::ast::{self, Identifier, Specifier, WrittenQualifier};
use crate::{BasicType, Precision, Stage};

/// What a type is written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Variable,
    Parameter,
    Member,
    /// A uniform block, or the default layout of those. There are only qualifiers.
    Block,
    BlockMember,
    Result,
    /// An array's constructor. There are no qualifiers.
    Constructor,
}

/// A checked type, with the qualifiers that its role allows.
#[derive(Clone, Copy)]
pub(super) struct Qualified<'a> {
    pub element: Element,
    /// The length that follows the element's type, as in `float[2]`.
    pub length: Length,
    /// The precision that is written, if any. [`Checker::precision_of`] falls back on the default.
    pub precision: Option<Precision>,
    pub invariant: Option<&'a WrittenQualifier<'a>>,
    pub interpolation: Option<&'a WrittenQualifier<'a>>,
    pub centroid: Option<&'a WrittenQualifier<'a>>,
    pub layout: Option<&'a WrittenQualifier<'a>>,
    /// `const`, `attribute`, `uniform` or `varying`, or a variable's `in`, `out` or `inout`.
    pub storage: Option<Qualifier>,
    /// A parameter's `in`, `out` or `inout`.
    pub direction: Option<Qualifier>,
    pub span: Span,
}

impl Qualified<'_> {
    /// A type that has no qualifiers.
    #[inline]
    pub fn plain(element: Element, span: Span) -> Self {
        Qualified {
            element,
            length: Length::None,
            precision: None,
            invariant: None,
            interpolation: None,
            centroid: None,
            layout: None,
            storage: None,
            direction: None,
            span,
        }
    }
}

impl<'a> Checker<'a, '_> {
    #[inline(always)]
    pub(super) fn qualified(&mut self, ty: &ast::Type<'a>, role: Role) -> Qualified<'a> {
        let element = match ty.specifier {
            Specifier::Basic(basic) => self.basic_element(basic, ty.span),
            _ => self.element(ty, role),
        };
        let mut result = Qualified::plain(element, ty.span);
        if let Some(length) = ty.length {
            result.length = self.length_of_type(length, role);
        }
        if !ty.qualifiers.is_empty() {
            self.add_qualifiers(&mut result, ty, role);
        }
        result
    }

    #[inline(never)]
    fn add_qualifiers(&mut self, result: &mut Qualified<'a>, ty: &ast::Type<'a>, role: Role) {
        // Qualifiers must come in the order of their ranks, with at most one of each rank.
        let mut next_rank = 0;
        for written in ty.qualifiers.iter() {
            let (rank, is_allowed) = self.rank(written.kind, role);
            if (!is_allowed || rank < next_rank) && !self.log.is_stopped() {
                self.misplaced_qualifier(written, role, is_allowed);
            }
            next_rank = rank + 1;
            match written.kind {
                _ if !is_allowed => {}
                Qualifier::Invariant => result.invariant = Some(written),
                Qualifier::Smooth | Qualifier::Flat => result.interpolation = Some(written),
                Qualifier::Layout => result.layout = Some(written),
                Qualifier::Centroid => result.centroid = Some(written),
                Qualifier::Precision(precision) => {
                    result.precision = self.written_precision(precision, result.element, written.span)
                }
                Qualifier::In | Qualifier::Out | Qualifier::InOut if role == Role::Parameter => {
                    result.direction = Some(written.kind)
                }
                storage => result.storage = Some(storage),
            }
        }
    }

    /// A qualifier's place in their order, and whether this role can have it.
    #[inline]
    fn rank(&self, qualifier: Qualifier, role: Role) -> (u8, bool) {
        let (is_variable, is_in_block) =
            (role == Role::Variable, matches!(role, Role::Block | Role::BlockMember));
        match qualifier {
            Qualifier::Invariant => (0, is_variable),
            Qualifier::Smooth | Qualifier::Flat => (1, is_variable),
            Qualifier::Layout => (2, is_variable || is_in_block),
            Qualifier::Centroid => (3, is_variable),
            Qualifier::Attribute | Qualifier::Varying => (4, is_variable),
            Qualifier::Uniform => (4, is_variable || is_in_block),
            Qualifier::Const => (4, is_variable || role == Role::Parameter),
            Qualifier::In | Qualifier::Out if is_variable && self.is_300() => (4, true),
            Qualifier::InOut if is_variable && self.is_300() && self.stage == Stage::Fragment => (4, true),
            Qualifier::In | Qualifier::Out | Qualifier::InOut => (5, role == Role::Parameter),
            Qualifier::Precision(_) => (6, role != Role::Block),
        }
    }

    #[cold]
    fn misplaced_qualifier(&mut self, written: &WrittenQualifier, role: Role, is_allowed: bool) {
        let keyword = self.names.text(written.keyword);
        let subject = match role {
            Role::Variable => "a variable",
            Role::Parameter => "a parameter",
            Role::Member => "a struct's member",
            Role::Block => "a block",
            Role::BlockMember => "a block's member",
            Role::Result | Role::Constructor => "a function's result",
        };
        let (message, help) = match role {
            Role::Variable if !is_allowed => (
                format!("only a parameter can be `{keyword}`"),
                (!self.is_300()).then_some(
                    "on a variable that is GLSL ES 3.00; start with `#version 300 es`, or use `attribute`, `varying` or `gl_FragColor`",
                ),
            ),
            _ if !is_allowed && written.kind == Qualifier::Layout => {
                return self.log.error(
                    Code::MisplacedLayout,
                    written.span,
                    format!("{subject} cannot have a `layout`"),
                );
            }
            _ if !is_allowed => (format!("{subject} cannot be `{keyword}`"), None),
            _ => (
                format!("`{keyword}` is out of order, or one qualifier too many"),
                Some(if self.is_300() && role != Role::Parameter {
                    "the order is `invariant`, `flat` or `smooth`, `layout`, `centroid`, storage, precision; at most one of each"
                } else {
                    "the order is `invariant`, storage, `in` or `out`, precision; at most one of each"
                }),
            ),
        };
        self.log
            .report(Diagnostic::error(Code::Qualifier, message).at(written.span).with_optional_help(help));
    }

    /// A type that is named by a keyword, which may still need an extension. Only samplers come from those.
    #[inline]
    fn basic_element(&mut self, basic: BasicType, span: Span) -> Element {
        if basic.is_sampler()
            && let Some(extension) = basic.availability(self.version).and_then(|it| it.extension)
        {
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
            Specifier::Struct(definition)
                if role == Role::Variable || role == Role::Result && self.is_300() =>
            {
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
}
