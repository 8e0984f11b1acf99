//! A random program as a tree.

use super::blocks::Block;
use esslc::{Options, Precision, Stage};
use std::collections::BTreeMap;

/// What a program is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Es100,
    /// GLSL ES 1.00 in the `lenient3` profile, with 32-bit ints and 3.00's operators, functions and array values.
    Lenient3,
    Es300,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Float,
    Int,
    Bool,
    Uint,
}

impl Kind {
    pub fn is_integer(self) -> bool {
        matches!(self, Kind::Int | Kind::Uint)
    }

    /// The integer of this kind that has the same low 32 bits.
    pub fn wrap(self, number: i64) -> f64 {
        if self == Kind::Uint { (number as u32).into() } else { (number as i32).into() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Void,
    /// A scalar has one component.
    Vector(Kind, usize),
    /// Columns and rows.
    Matrix(usize, usize),
    Struct(usize),
    /// Its one component is its texture unit.
    Sampler,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub base: Base,
    /// 0 unless it is an array.
    pub length: usize,
}

pub const VOID: Type = Type::of(Base::Void);
pub const FLOAT: Type = Type::vector(Kind::Float, 1);
pub const INT: Type = Type::vector(Kind::Int, 1);
pub const UINT: Type = Type::vector(Kind::Uint, 1);
pub const BOOL: Type = Type::vector(Kind::Bool, 1);
pub const SAMPLER: Type = Type::of(Base::Sampler);
pub const VEC4: Type = Type::vector(Kind::Float, 4);

impl Type {
    pub const fn of(base: Base) -> Type {
        Type { base, length: 0 }
    }

    pub const fn vector(kind: Kind, width: usize) -> Type {
        Type::of(Base::Vector(kind, width))
    }

    pub const fn matrix(columns: usize, rows: usize) -> Type {
        Type::of(Base::Matrix(columns, rows))
    }

    /// Whether it is a scalar, a vector or a matrix.
    pub fn is_basic(self) -> bool {
        self.length == 0 && matches!(self.base, Base::Vector(..) | Base::Matrix(..))
    }

    pub fn kind(self) -> Kind {
        if let Base::Vector(kind, _) = self.base { kind } else { Kind::Float }
    }

    /// What indexing gives, and how many there are to choose from.
    pub fn element(self) -> Option<(Type, usize)> {
        match self.base {
            base if self.length > 0 => Some((Type::of(base), self.length)),
            Base::Vector(kind, width) if width > 1 => Some((Type::vector(kind, 1), width)),
            Base::Matrix(columns, rows) => Some((Type::vector(Kind::Float, rows), columns)),
            _ => None,
        }
    }

    pub fn has_precision(self) -> bool {
        !matches!(self.base, Base::Void | Base::Struct(_) | Base::Vector(Kind::Bool, _))
    }
}

#[derive(Clone)]
pub enum Node {
    /// The same number in every component.
    Literal(f64),
    Variable(usize),
    Member(usize),
    Swizzle(Vec<usize>),
    Index,
    Construct,
    /// Prefix with one operand and infix with two. Its operands run in no fixed order.
    Operator(&'static str),
    /// `&&`, `||` or `,`.
    Sequenced(&'static str),
    Conditional,
    BuiltIn(&'static str),
    /// `=`, or a compound assignment such as `+=`.
    Assign(&'static str),
    /// `++` or `--`.
    Step {
        operator: &'static str,
        is_prefix: bool,
    },
    /// It writes its second operand.
    Modf,
    /// An array's `.length()`.
    Length,
    Call(usize),
}

#[derive(Clone)]
pub struct Expression {
    pub ty: Type,
    pub node: Node,
    pub operands: Vec<Expression>,
}

impl Expression {
    pub fn new(ty: Type, node: Node, operands: impl Into<Vec<Expression>>) -> Expression {
        Expression { ty, node, operands: operands.into() }
    }

    pub fn literal(ty: Type, value: impl Into<f64>) -> Expression {
        let value = value.into();
        let value = if ty.kind().is_integer() { ty.kind().wrap(value as i64) } else { value };
        Expression::new(ty, Node::Literal(value), [])
    }

    /// The variable that a chain of members, swizzles and indices starts from.
    pub fn root(&self) -> Option<usize> {
        match self.node {
            Node::Variable(variable) => Some(variable),
            Node::Member(_) | Node::Swizzle(_) | Node::Index => self.operands[0].root(),
            _ => None,
        }
    }

    /// Whether it neither writes nor calls.
    pub fn is_pure(&self) -> bool {
        !matches!(self.node, Node::Assign(_) | Node::Step { .. } | Node::Modf | Node::Call(_))
            && self.operands.iter().all(Expression::is_pure)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopForm {
    For,
    While,
    Do,
}

#[derive(Clone)]
pub struct Loop {
    pub form: LoopForm,
    /// A global, or a variable that the loop declares.
    pub counter: usize,
    pub start: Expression,
    /// What comes between the counter's start and the loop.
    pub prelude: Vec<Statement>,
    pub test: Expression,
    /// A `while` has it last in its body. Without one, the test advances the counter.
    pub step: Option<Expression>,
    pub body: Vec<Statement>,
}

/// Some labels of a `switch`, and the statements up to the next.
#[derive(Clone)]
pub struct Section {
    /// `None` is `default`.
    pub labels: Vec<Option<f64>>,
    pub body: Vec<Statement>,
}

#[derive(Clone)]
pub enum Statement {
    Declare(usize, Option<Expression>),
    Evaluate(Expression),
    /// Adds a pure `vec4` to the output [`ASIDE`], which nothing else reads. Only a program's twin has these.
    Aside(Expression),
    If(Expression, Vec<Statement>, Vec<Statement>),
    Loop(Box<Loop>),
    Switch(Expression, Vec<Section>),
    Break,
    Continue,
    Return(Option<Expression>),
    Discard,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    /// Such as `uniform` or `inout`; empty for a plain variable. In either version and stage an input is an
    /// `attribute` and an output a `varying`. A block's member is a `member`.
    pub qualifier: &'static str,
}

#[derive(Clone)]
pub struct Function {
    pub parameters: Vec<usize>,
    pub body: Vec<Statement>,
    /// What it returns after the body.
    pub result: Option<Expression>,
}

/// Something that is declared with a precision.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Declaration {
    Variable(usize),
    /// A struct, and the place in it.
    Member(usize, usize),
    /// Of a function.
    Result(usize),
}

#[derive(Clone)]
pub struct Program {
    pub language: Language,
    pub stage: Stage,
    pub options: Options,
    /// It runs with the least `limits.loop_iterations` that its uncounted loops need.
    pub has_tight_cap: bool,
    /// It is compiled without its [`Statement::Aside`]s and, as its twin, with them. Its other outputs are
    /// invariant, so both must give the same bits.
    pub has_twin: bool,
    /// All its outputs are invariant.
    pub is_invariant: bool,
    /// Whatever is left out is `highp`.
    pub precisions: BTreeMap<Declaration, Precision>,
    /// The types of each struct's members.
    pub structs: Vec<Vec<Type>>,
    /// The globals come first.
    pub variables: Vec<Variable>,
    pub globals: usize,
    pub blocks: Vec<Block>,
    /// The last is `main`.
    pub functions: Vec<Function>,
    /// The values of the uniforms, the initial values of plain globals, and those of the inputs in the first cell.
    pub initial: Vec<(usize, Vec<f64>)>,
}

/// The variable that tells invocations apart: two whole numbers from 0 to 3.
pub const CELL: usize = 0;
/// The position or the colour.
pub const MAIN_OUTPUT: usize = 1;
/// The name of the output that a twin adds its other work to.
pub const ASIDE: &str = "aside";

impl Program {
    pub fn is_300(&self) -> bool {
        self.language == Language::Es300
    }

    /// Whether it has wrapping ints with all their operators, arrays as values, and the functions of 3.00.
    pub fn is_extended(&self) -> bool {
        self.language != Language::Es100
    }

    /// What each variable that starts with a value holds in one cell.
    pub fn initial_in(&self, [x, y]: [f64; 2]) -> impl Iterator<Item = (usize, Vec<f64>)> {
        self.initial.iter().map(move |(variable, values)| {
            let added = if self.variables[*variable].qualifier == "attribute" { x + 2.0 * y } else { 0.0 };
            (*variable, values.iter().map(|value| value + added).collect())
        })
    }

    pub fn components(&self, ty: Type) -> usize {
        let each = match ty.base {
            Base::Void => 0,
            Base::Sampler => 1,
            Base::Vector(_, width) => width,
            Base::Matrix(columns, rows) => columns * rows,
            Base::Struct(place) => self.structs[place].iter().map(|&member| self.components(member)).sum(),
        };
        each * ty.length.max(1)
    }

    /// Whether something is true of a type, or of any member inside it.
    fn holds(&self, ty: Type, is_wanted: fn(Type) -> bool) -> bool {
        let in_struct =
            |place: usize| self.structs[place].iter().any(|&member| self.holds(member, is_wanted));
        is_wanted(ty) || matches!(ty.base, Base::Struct(place) if in_struct(place))
    }

    pub fn holds_sampler(&self, ty: Type) -> bool {
        self.holds(ty, |ty| ty.base == Base::Sampler)
    }

    /// Whether a type cannot be assigned, compared or returned.
    pub fn is_opaque(&self, ty: Type) -> bool {
        self.holds_sampler(ty) || !self.is_extended() && self.holds(ty, |ty| ty.length > 0)
    }

    /// The names that OpenGL gives to the parts of a uniform, each with its number of components.
    pub fn leaves(&self, name: &str, ty: Type) -> Vec<(String, usize)> {
        match ty.base {
            Base::Struct(_) if ty.length > 0 => (0..ty.length)
                .flat_map(|place| self.leaves(&format!("{name}[{place}]"), Type::of(ty.base)))
                .collect(),
            Base::Struct(place) => {
                let members = self.structs[place].iter().enumerate();
                members
                    .flat_map(|(place, &member)| self.leaves(&format!("{name}.m{place}"), member))
                    .collect()
            }
            _ => vec![(name.to_owned(), self.components(ty))],
        }
    }
}
