//! The syntax tree. It lives in an arena, so nothing in it owns memory.

use super::Name;
use super::lexer::{Jump, Operator, Token};
use crate::BasicType;
use crate::bits::Bits;
use crate::diagnostic::Span;
use bumpalo::Bump;
use std::cell::Cell;

/// A linked list, which grows in an arena without ever being copied. It is a ring, held by its last
/// link, so that one word gives both of its ends.
pub(crate) struct List<'a, T>(Option<&'a Link<'a, T>>);

struct Link<'a, T> {
    item: T,
    /// `None` is the link itself.
    next: Cell<Option<&'a Link<'a, T>>>,
}

impl<'a, T> Link<'a, T> {
    fn next(&'a self) -> &'a Self {
        self.next.get().unwrap_or(self)
    }
}

impl<'a, T> List<'a, T> {
    pub(super) const EMPTY: Self = List(None);

    #[inline]
    pub(super) fn of(item: T, arena: &'a Bump) -> Self {
        List(Some(arena.alloc(Link { item, next: Cell::new(None) })))
    }

    #[inline]
    pub(super) fn join(self, rest: Self) -> Self {
        let (Some(middle), Some(last)) = (self.0, rest.0) else { return List(self.0.or(rest.0)) };
        let first = middle.next();
        middle.next.set(Some(last.next()));
        last.next.set(Some(first));
        rest
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &'a T> + use<'a, T> {
        let (last, mut previous) = (self.0, self.0);
        std::iter::from_fn(move || {
            let link = previous?.next();
            previous = Some(link).filter(|&link| last.is_some_and(|last| !std::ptr::eq(link, last)));
            Some(&link.item)
        })
    }

    /// What `map` makes of each item, in order.
    #[inline]
    pub fn map_in<U>(&self, arena: &'a Bump, mut map: impl FnMut(&'a T) -> U) -> &'a mut [U] {
        let mut items = self.iter();
        arena.alloc_slice_fill_with(self.iter().count(), |_| map(items.next().expect("they were counted")))
    }

    /// The item, if there is exactly one.
    pub fn only(&self) -> Option<&'a T> {
        self.0.filter(|last| last.next.get().is_none()).map(|last| &last.item)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Identifier {
    pub name: Name,
    pub span: Span,
}

impl From<&Token> for Identifier {
    fn from(&Token { name, span, .. }: &Token) -> Identifier {
        Identifier { name, span }
    }
}

pub(crate) struct Shader<'a> {
    pub items: List<'a, Item<'a>>,
    /// That of the deepest item.
    pub depth: u32,
}

/// Something at global scope.
pub(crate) struct Item<'a> {
    pub kind: ItemKind<'a>,
    /// An upper bound on its levels of statements and expressions.
    pub depth: u32,
}

pub(crate) enum ItemKind<'a> {
    Declaration(&'a Declaration<'a>),
    Precision(&'a Type<'a>),
    /// With a block, if it is a definition.
    Function(&'a Prototype<'a>, Option<&'a Stmt<'a>>),
    Semicolon(Span),
}

/// A type with its qualifiers, in whatever order they were written.
pub(crate) struct Type<'a> {
    pub qualifiers: &'a [Token],
    pub specifier: Specifier<'a>,
    /// Of the specifier.
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum Specifier<'a> {
    Void,
    Basic(BasicType),
    Named(Name),
    Struct(&'a Struct<'a>),
}

pub(crate) struct Struct<'a> {
    pub name: Option<Identifier>,
    pub members: List<'a, &'a Declaration<'a>>,
}

/// `invariant a, b;` is one too, whose type is `a` and which has no first declarator.
pub(crate) struct Declaration<'a> {
    pub ty: &'a Type<'a>,
    pub declarators: List<'a, Declarator<'a>>,
    /// A declarator follows the type directly, not after a comma.
    pub has_first: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Declarator<'a> {
    pub name: Identifier,
    pub length: Option<&'a Expr<'a>>,
    pub value: Option<&'a Expr<'a>>,
}

pub(crate) struct Prototype<'a> {
    pub result: &'a Type<'a>,
    pub name: Identifier,
    pub parameters: List<'a, Parameter<'a>>,
}

pub(crate) struct Parameter<'a> {
    pub ty: &'a Type<'a>,
    pub name: Option<Identifier>,
    pub length: Option<&'a Expr<'a>>,
}

pub(crate) struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    /// Levels of statements, itself included.
    pub(super) depth: u32,
}

pub(crate) enum StmtKind<'a> {
    Expr(&'a Expr<'a>),
    Declaration(&'a Declaration<'a>),
    Precision(&'a Type<'a>),
    /// Also a lone `;`.
    Block(List<'a, &'a Stmt<'a>>),
    If(&'a Expr<'a>, &'a Stmt<'a>, Option<&'a Stmt<'a>>),
    Loop(&'a LoopHead<'a>, &'a Stmt<'a>),
    Jump(Jump, Span),
    Return(Option<&'a Expr<'a>>, Span),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LoopKind {
    For,
    While,
    Do,
}

/// All of a loop but its body.
pub(crate) struct LoopHead<'a> {
    pub kind: LoopKind,
    pub start: Option<&'a Stmt<'a>>,
    pub condition: Option<Condition<'a>>,
    pub step: Option<&'a Expr<'a>>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum Condition<'a> {
    Expr(&'a Expr<'a>),
    /// Of one variable, with a value.
    Declaration(&'a Declaration<'a>),
}

pub(crate) struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
    /// Levels of expressions, itself included.
    pub(super) depth: u32,
}

pub(crate) enum ExprKind<'a> {
    Name(Name),
    Literal(BasicType, Bits),
    Parenthesized(&'a Expr<'a>),
    Construct(BasicType, List<'a, &'a Expr<'a>>),
    /// Of a function, or of a struct's constructor.
    Call(Identifier, List<'a, &'a Expr<'a>>),
    Index(&'a Expr<'a>, &'a Expr<'a>),
    Field(&'a Expr<'a>, Identifier),
    Prefix(Operator, &'a Expr<'a>),
    Postfix(Operator, &'a Expr<'a>),
    Binary(Operator, &'a Expr<'a>, &'a Expr<'a>),
    Assign(Option<Operator>, &'a Expr<'a>, &'a Expr<'a>),
    Choose(&'a Expr<'a>, &'a Expr<'a>, &'a Expr<'a>),
    Sequence(&'a Expr<'a>, &'a Expr<'a>),
}
