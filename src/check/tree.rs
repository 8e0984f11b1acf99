//! The typed tree: what the checker hands to the code generator. It exists only for a valid shader.

use crate::bits::Bits;
use crate::builtins::{Lookup, Operation};
use crate::diagnostic::Span;
use crate::ids::id_type;
use crate::il::{Interpolation, Packing};
use crate::language::Dialect;
use crate::{BasicType, Precision, Stage};

id_type! {
    /// An index into [`Unit::variables`].
    pub(crate) VariableId
}

id_type! {
    /// An index into [`Unit::functions`].
    pub(crate) FunctionId
}

id_type! {
    /// An index into [`Unit::structs`].
    pub(crate) StructId
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Element {
    Void,
    Basic(BasicType),
    Struct(StructId),
    /// The type of something already reported, so that nothing more is said about it.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Type {
    pub element: Element,
    /// 0 unless this is an array.
    pub length: u32,
}

impl From<BasicType> for Type {
    fn from(basic: BasicType) -> Type {
        Type::of(Element::Basic(basic))
    }
}

impl Type {
    pub(super) const ERROR: Type = Type::of(Element::Error);

    pub(super) fn is_error(self) -> bool {
        matches!(self.element, Element::Error)
    }

    pub const fn of(element: Element) -> Type {
        Type { element, length: 0 }
    }

    pub fn basic(self) -> Option<BasicType> {
        match self {
            Type { element: Element::Basic(basic), length: 0 } => Some(basic),
            _ => None,
        }
    }

    /// How many scalars a value flattens to: members and elements in order, matrices by column.
    /// A sampler counts as one.
    #[inline]
    pub fn components(self, structs: &[Struct]) -> u32 {
        if let Type { element: Element::Basic(basic), length: 0 } = self {
            return basic.components() as u32;
        }
        let each = match self.element {
            Element::Void | Element::Error => 0,
            Element::Basic(basic) => basic.components() as u32,
            Element::Struct(id) => structs[id].components,
        };
        each.saturating_mul(self.length.max(1))
    }

    pub fn has_sampler(self, structs: &[Struct]) -> bool {
        match self.element {
            Element::Void | Element::Error => false,
            Element::Basic(basic) => basic.is_sampler(),
            Element::Struct(id) => structs[id].has_sampler,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Member<'a> {
    pub name: &'a str,
    pub ty: Type,
    pub precision: Option<Precision>,
    /// How many components come before it in the struct.
    pub offset: u32,
    /// For a block's member, whatever its type: its own layout, its block's or the default says `row_major`.
    pub row_major: bool,
}

#[derive(Debug)]
pub(crate) struct Struct<'a> {
    /// Empty if it has none.
    pub name: &'a str,
    pub members: &'a [Member<'a>],
    pub components: u32,
    pub has_sampler: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// An attribute, a fragment shader's varying, or a built-in input.
    Input,
    /// A vertex shader's varying, a fragment shader's colour, or a built-in output.
    Output,
    Uniform,
    /// A uniform block, or an array of them. Its type is a struct of its members, which nothing else has.
    Block,
    Global,
    Local,
    /// A `const` variable. Its uses are folded, so no expression names it.
    Constant,
    In,
    Out,
    InOut,
}

/// A variable or a parameter. A built-in variable has one too, once it is used or declared invariant.
#[derive(Debug)]
pub(crate) struct Variable<'a> {
    pub name: &'a str,
    pub ty: Type,
    /// `None` for truth values and structs.
    pub precision: Option<Precision>,
    pub storage: Storage,
    pub invariant: bool,
    pub interpolation: Interpolation,
    pub centroid: bool,
    /// From `layout(location = ..)`.
    pub location: Option<u16>,
    /// From `layout(index = ..)`: 1 for the second colour to blend with.
    pub blend_index: u8,
    /// It is a fragment shader's output that starts as what the draw buffer holds.
    pub is_inout: bool,
    /// The value of a uniform after a link, flattened as a constant is.
    pub initial_value: Option<&'a [Bits]>,
    /// It is named by some expression, even one that never runs.
    pub used: bool,
    pub span: Span,
}

impl<'a> Variable<'a> {
    /// One that has no further qualifiers, and is not used yet.
    pub(super) fn new(
        name: &'a str,
        ty: Type,
        precision: Option<Precision>,
        storage: Storage,
        span: Span,
    ) -> Self {
        let (interpolation, location) = (Interpolation::Smooth, None);
        Variable {
            name,
            ty,
            precision,
            storage,
            invariant: false,
            interpolation,
            centroid: false,
            location,
            blend_index: 0,
            is_inout: false,
            initial_value: None,
            used: false,
            span,
        }
    }
}

/// What a uniform block has besides its variable, which bears the block's own name. An expression reads a member as a
/// `Member` of that variable, whether the source names an instance or not.
#[derive(Debug)]
pub(crate) struct UniformBlock<'a> {
    pub variable: VariableId,
    pub instance: Option<&'a str>,
    pub packing: Packing,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub ty: Type,
    /// The precision that the operation runs at, from its operands. `None` takes its consumer's.
    pub precision: Option<Precision>,
    pub span: Span,
}

impl<'a> Expr<'a> {
    pub(super) fn error(span: Span) -> Expr<'a> {
        Expr { kind: ExprKind::Aggregate(&[]), ty: Type::ERROR, precision: None, span }
    }

    /// The components of a constant.
    pub fn constant(&self) -> Option<&'a [Bits]> {
        match self.kind {
            ExprKind::Constant(components) => Some(components),
            _ => None,
        }
    }

    /// The variable that this is, or is a part of.
    pub fn root(&self) -> Option<VariableId> {
        let mut part = self;
        loop {
            match part.kind {
                ExprKind::Variable(id) => return Some(id),
                ExprKind::Member(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => {
                    part = base
                }
                _ => return None,
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ExprKind<'a> {
    /// Any constant expression, folded and flattened. [`Dialect::encoding`] says how each component is held.
    Constant(&'a [Bits]),
    Variable(VariableId),
    /// A struct's member, by its index.
    Member(&'a Expr<'a>, u32),
    /// An array's element, a matrix's column or a vector's component.
    Index(&'a Expr<'a>, &'a Expr<'a>),
    /// The indices of the components that are chosen. Only as many as the result has are meaningful.
    Swizzle(&'a Expr<'a>, [u8; 4]),
    /// An operator, a built-in function or a constructor, all on basic types.
    /// Only `Equal` and `NotEqual` may also have structs and arrays as operands.
    Apply(Operation, &'a [Expr<'a>]),
    /// A texture function, with its arguments as written, but for an offset.
    Lookup(Lookup, &'a [Expr<'a>]),
    /// A struct's or an array's constructor.
    Aggregate(&'a [Expr<'a>]),
    Call(FunctionId, &'a [Expr<'a>]),
    /// `target = value`, or with an operation `target op= value`. `++x` is `x += 1`.
    Assign {
        target: &'a Expr<'a>,
        operation: Option<Operation>,
        value: &'a Expr<'a>,
    },
    /// `target++` with `Add`, `target--` with `Subtract`.
    PostStep(&'a Expr<'a>, Operation),
    And(&'a Expr<'a>, &'a Expr<'a>),
    Or(&'a Expr<'a>, &'a Expr<'a>),
    /// `condition ? first : second`.
    Choose(&'a [Expr<'a>; 3]),
    Comma(&'a Expr<'a>, &'a Expr<'a>),
}

/// A `for`, `while` or `do`. A `for`'s initialiser is an ordinary statement before it.
#[derive(Debug)]
pub(crate) struct Loop<'a> {
    /// `None` if there is none, which counts as true. A condition that declares a variable is an
    /// assignment to it.
    pub condition: Option<Expr<'a>>,
    /// False for `do`.
    pub tests_first: bool,
    pub step: Option<Expr<'a>>,
    pub body: &'a [Stmt<'a>],
    /// How often the body runs unless it jumps out. A loop without a count has drawn a warning.
    pub trips: Option<u32>,
    /// Tells it from the shader's other loops, counting from 0.
    pub number: u32,
    pub span: Span,
}

/// Scopes are resolved, so the statements of a nested block stand in their parent's list.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stmt<'a> {
    Expr(&'a Expr<'a>),
    /// Sets a variable to its initialiser, or to zero.
    Declare(VariableId, Option<&'a Expr<'a>>),
    If {
        condition: &'a Expr<'a>,
        then: &'a [Stmt<'a>],
        otherwise: &'a [Stmt<'a>],
    },
    Loop(&'a Loop<'a>),
    Break(Span),
    Continue(Span),
    Discard(Span),
    Return(Option<&'a Expr<'a>>, Span),
}

/// Every function that `main` or a global's initialiser can reach has a body, and none recurses.
#[derive(Debug)]
pub(crate) struct Function<'a> {
    pub name: &'a str,
    pub result: Type,
    pub precision: Option<Precision>,
    /// The parameters of the definition, even those that have no names.
    pub parameters: &'a [VariableId],
    pub body: Option<&'a [Stmt<'a>]>,
    pub span: Span,
}

/// A whole checked shader.
#[derive(Debug)]
pub(crate) struct Unit<'a> {
    pub dialect: Dialect,
    pub stage: Stage,
    /// A struct's members use only earlier structs.
    pub structs: &'a [Struct<'a>],
    /// In the order of declaration.
    pub variables: &'a [Variable<'a>],
    pub uniform_blocks: &'a [UniformBlock<'a>],
    pub functions: &'a [Function<'a>],
    /// A `Declare` for each global with an initialiser, in order. They run before `main`.
    pub initializers: &'a [Stmt<'a>],
    pub main: Option<FunctionId>,
    /// The calls of `pow` and `smoothstep` that were folded, as they were written. They are kept only for the lints.
    pub folded_calls: &'a [Expr<'a>],
    /// How many loops there are.
    pub loops: u32,
    /// `#pragma STDGL invariant(all)` was given.
    pub invariant_outputs: bool,
    /// `gl_FragColor` is written with `EXT_draw_buffers` enabled, so it goes to every draw buffer.
    pub broadcasts_color: bool,
    /// An upper bound on the levels of expressions and statements inside each other, with every
    /// call inlined.
    pub depth: u32,
}
