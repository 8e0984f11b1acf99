//! The syntax tree. It lives in an arena, so nothing in it owns memory.

pub(crate) use super::list::List;
use super::token::{Jump, Name, Operator, Qualifier, Token};
use crate::BasicType;
use crate::bits::Bits;
use crate::diagnostic::Span;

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
    /// The depth of the deepest item.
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
    /// A prototype, with its body if it is a definition.
    Function(&'a Prototype<'a>, Option<&'a Stmt<'a>>),
    UniformBlock(&'a UniformBlock<'a>),
    /// `layout(..) uniform;`, as a `void` with those qualifiers.
    DefaultLayout(&'a Type<'a>),
    Semicolon(Span),
}

/// A type with its qualifiers, in whatever order they were written.
pub(crate) struct Type<'a> {
    pub qualifiers: List<'a, WrittenQualifier<'a>>,
    pub specifier: Specifier<'a>,
    /// As in `float[2]`.
    pub length: Option<&'a Expr<'a>>,
    /// Where the specifier is. It does not cover the qualifiers.
    pub span: Span,
}

pub(crate) struct WrittenQualifier<'a> {
    pub kind: Qualifier,
    pub keyword: Name,
    pub span: Span,
    /// What is in the parentheses of a `layout`.
    pub items: List<'a, LayoutItem<'a>>,
}

/// As in `std140` or `location = 1`.
pub(crate) struct LayoutItem<'a> {
    pub name: Identifier,
    pub value: Option<&'a Expr<'a>>,
}

pub(crate) struct UniformBlock<'a> {
    /// What comes before the block's name, as a `void` with those qualifiers.
    pub head: &'a Type<'a>,
    pub name: Identifier,
    pub members: List<'a, &'a Declaration<'a>>,
    pub instance: Option<&'a Declarator<'a>>,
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

/// A type and the names that are declared with it.
///
/// The parser also takes `invariant a, b;` for one, whose type is `invariant a` and whose only declarator,
/// `b`, comes after a comma. The checker tells it apart.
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

/// How many levels a `switch` counts as. The checker makes `if`s of it, which nest no deeper than this.
pub(crate) const SWITCH_LEVELS: u32 = 32;

pub(crate) struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    /// How many levels of statements it has, counting itself.
    pub(super) depth: u32,
}

pub(crate) enum StmtKind<'a> {
    Expr(&'a Expr<'a>),
    Declaration(&'a Declaration<'a>),
    Precision(&'a Type<'a>),
    /// Statements in braces. A lone `;` is an empty block.
    Block(List<'a, &'a Stmt<'a>>),
    If(&'a Expr<'a>, &'a Stmt<'a>, Option<&'a Stmt<'a>>),
    Loop(&'a LoopHead<'a>, &'a Stmt<'a>),
    /// The selector, and a block in which the labels are statements like any other.
    Switch(&'a Expr<'a>, &'a Stmt<'a>, Span),
    /// `case` with its value, or `default`.
    Label(Option<&'a Expr<'a>>, Span),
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
    /// A declaration of one variable with a value, as in `while (bool b = f())`.
    Declaration(&'a Declaration<'a>),
}

pub(crate) struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
    /// How many levels of expressions it has, counting itself.
    pub(super) depth: u32,
}

impl<'a> Expr<'a> {
    /// Takes `a[2]` apart, for where it turns out to be a type or a declarator.
    pub fn without_brackets(&'a self) -> (&'a Expr<'a>, Option<&'a Expr<'a>>) {
        match self.kind {
            ExprKind::Index(base, length) => (base, Some(length)),
            _ => (self, None),
        }
    }
}

pub(crate) enum ExprKind<'a> {
    Name(Name),
    Literal(BasicType, Bits),
    Parenthesized(&'a Expr<'a>),
    Construct(BasicType, List<'a, &'a Expr<'a>>),
    ConstructArray(&'a Type<'a>, List<'a, &'a Expr<'a>>),
    /// A call of a function, or of a struct's constructor.
    Call(Identifier, List<'a, &'a Expr<'a>>),
    Index(&'a Expr<'a>, &'a Expr<'a>),
    /// What stands for the length or index in `[]`.
    EmptyBrackets,
    Field(&'a Expr<'a>, Identifier),
    /// As in `a.length()`.
    Method(&'a Expr<'a>, Identifier),
    Prefix(Operator, &'a Expr<'a>),
    Postfix(Operator, &'a Expr<'a>),
    Binary(Operator, &'a Expr<'a>, &'a Expr<'a>),
    Assign(Option<Operator>, &'a Expr<'a>, &'a Expr<'a>),
    Choose(&'a Expr<'a>, &'a Expr<'a>, &'a Expr<'a>),
    Sequence(&'a Expr<'a>, &'a Expr<'a>),
}
