//! Qualifiers, types and declarations.

use super::{Builder, Node, Terminal};
use crate::diagnostic::Code;
use crate::syntax::ast::*;
use crate::syntax::token::{Kind, Qualifier, Token};

type Declarators<'a> = List<'a, Declarator<'a>>;
type Qualifiers<'a> = List<'a, WrittenQualifier<'a>>;

impl<'a> Builder<'a, '_> {
    #[inline]
    pub fn qualifier(&self, token: Terminal) -> Qualifiers<'a> {
        let Kind::Qualifier(kind) = token.kind else { unreachable!("the grammar passes a qualifier") };
        self.list(WrittenQualifier { kind, keyword: token.name, span: token.span, items: List::EMPTY })
    }

    pub fn layout(
        &self,
        keyword: Terminal,
        items: List<'a, LayoutItem<'a>>,
        end: Terminal,
    ) -> Qualifiers<'a> {
        let span = keyword.span.to(end.span);
        self.list(WrittenQualifier { kind: Qualifier::Layout, keyword: keyword.name, span, items })
    }

    pub fn layout_item(&self, name: Terminal, value: Option<Node<'a>>) -> List<'a, LayoutItem<'a>> {
        self.list(LayoutItem { name: name.into(), value })
    }

    /// Qualifiers that no type follows, but this token.
    pub fn lone_qualifiers(&self, qualifiers: Qualifiers<'a>, next: Terminal) -> &'a Type<'a> {
        self.keep(Type { qualifiers, specifier: Specifier::Void, length: None, span: next.span })
    }

    #[inline]
    pub fn named_type(
        &self,
        qualifiers: Qualifiers<'a>,
        terminal: Terminal,
        length: Option<Node<'a>>,
    ) -> &'a Type<'a> {
        let &Token { name, span, .. } = terminal;
        let specifier = match terminal.kind {
            Kind::Type(basic) => basic.map_or(Specifier::Void, Specifier::Basic),
            _ => Specifier::Named(name),
        };
        self.keep(Type { qualifiers, specifier, length, span })
    }

    pub fn struct_type(
        &self,
        qualifiers: Option<Qualifiers<'a>>,
        keyword: Terminal,
        name: Option<Terminal>,
        members: List<'a, &'a Declaration<'a>>,
        length: Option<Node<'a>>,
    ) -> &'a Type<'a> {
        let span = keyword.span.to(name.unwrap_or(keyword).span);
        let specifier = Specifier::Struct(self.keep(Struct { name: name.map(Identifier::from), members }));
        self.keep(Type { qualifiers: qualifiers.unwrap_or(List::EMPTY), specifier, length, span })
    }

    /// The type that an expression would be, if it is `S` or `S[2]`.
    pub(super) fn as_type(&self, expr: Node<'a>) -> Option<&'a Type<'a>> {
        let (element, length) = expr.without_brackets();
        let ExprKind::Name(name) = element.kind else { return None };
        Some(self.keep(Type {
            qualifiers: List::EMPTY,
            specifier: Specifier::Named(name),
            length,
            span: element.span,
        }))
    }

    pub fn uniform_block(
        &self,
        qualifiers: Qualifiers<'a>,
        name: Terminal,
        members: List<'a, &'a Declaration<'a>>,
        instance: Option<Declarators<'a>>,
    ) -> &'a UniformBlock<'a> {
        let (head, instance) = (self.lone_qualifiers(qualifiers, name), instance.and_then(|it| it.only()));
        self.keep(UniformBlock { head, name: name.into(), members, instance })
    }

    #[inline]
    pub fn declarator(
        &self,
        name: Terminal,
        length: Option<Node<'a>>,
        value: Option<Node<'a>>,
    ) -> Declarators<'a> {
        self.list(Declarator { name: name.into(), length, value })
    }

    #[inline]
    pub fn declaration(
        &self,
        ty: &'a Type<'a>,
        declarators: Declarators<'a>,
        has_first: bool,
    ) -> &'a Declaration<'a> {
        self.keep(Declaration { ty, declarators, has_first })
    }

    pub fn long_declaration(
        &self,
        ty: &'a Type<'a>,
        first: Option<Declarators<'a>>,
        rest: Declarators<'a>,
    ) -> &'a Declaration<'a> {
        let has_first = first.is_some();
        self.declaration(ty, first.unwrap_or(List::EMPTY).join(rest), has_first)
    }

    /// A declaration whose type was parsed as an expression.
    pub fn covered_declaration(
        &mut self,
        ty: Node<'a>,
        first: Declarators<'a>,
        rest: Option<Declarators<'a>>,
    ) -> &'a Declaration<'a> {
        let ty = self.as_type(ty).unwrap_or_else(|| {
            self.log.error(Code::Syntax, ty.span, "expected `;` after this");
            self.keep(Type {
                qualifiers: List::EMPTY,
                specifier: Specifier::Void,
                length: None,
                span: ty.span,
            })
        });
        self.declaration(ty, first.join(rest.unwrap_or(List::EMPTY)), true)
    }

    pub fn parameter(
        &self,
        ty: &'a Type<'a>,
        name: Option<Terminal>,
        length: Option<Node<'a>>,
    ) -> List<'a, Parameter<'a>> {
        self.list(Parameter { ty, name: name.map(Identifier::from), length })
    }

    pub fn missing_length(&mut self, open: Terminal, close: Terminal) -> Node<'a> {
        self.expr(ExprKind::EmptyBrackets, open.span.to(close.span), 0)
    }

    pub fn default_precision(&mut self, keyword: Terminal, ty: &'a Type<'a>) -> &'a Type<'a> {
        if !matches!(ty.qualifiers.only(), Some(WrittenQualifier { kind: Qualifier::Precision(_), .. })) {
            let message = "`precision` takes one of `lowp`, `mediump` and `highp`, then a type";
            self.log.error(Code::Syntax, keyword.span.to(ty.span), message);
        }
        ty
    }

    pub fn prototype(
        &self,
        result: &'a Type<'a>,
        name: Terminal,
        parameters: List<'a, Parameter<'a>>,
    ) -> &'a Prototype<'a> {
        let is_void = matches!(
            parameters.only(),
            Some(Parameter { ty: Type { specifier: Specifier::Void, qualifiers, length: None, .. }, name: None, .. })
                if qualifiers.is_empty()
        );
        let parameters = if is_void { List::EMPTY } else { parameters };
        self.keep(Prototype { result, name: name.into(), parameters })
    }
}
