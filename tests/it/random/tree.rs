//! A random program as a tree, and its GLSL.

use esslc::Stage;
use std::fmt::Write;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Float,
    Int,
    Bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Void,
    /// A scalar has one component.
    Vector(Kind, usize),
    Matrix(usize),
    Struct(usize),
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
pub const BOOL: Type = Type::vector(Kind::Bool, 1);
pub const VEC4: Type = Type::vector(Kind::Float, 4);

impl Type {
    pub const fn of(base: Base) -> Type {
        Type { base, length: 0 }
    }

    pub const fn vector(kind: Kind, width: usize) -> Type {
        Type::of(Base::Vector(kind, width))
    }

    pub fn kind(self) -> Kind {
        if let Base::Vector(kind, _) = self.base { kind } else { Kind::Float }
    }

    /// What indexing gives, and how many there are to choose from.
    pub fn element(self) -> Option<(Type, usize)> {
        match self.base {
            base if self.length > 0 => Some((Type::of(base), self.length)),
            Base::Vector(kind, width) if width > 1 => Some((Type::vector(kind, 1), width)),
            Base::Matrix(size) => Some((Type::vector(Kind::Float, size), size)),
            _ => None,
        }
    }

    fn name(self) -> String {
        match self.base {
            Base::Void => "void".into(),
            Base::Vector(kind, 1) => ["float", "int", "bool"][kind as usize].into(),
            Base::Vector(kind, width) => format!("{}{width}", ["vec", "ivec", "bvec"][kind as usize]),
            Base::Matrix(size) => format!("mat{size}"),
            Base::Struct(place) => format!("S{place}"),
        }
    }

    fn declare(self, name: &str) -> String {
        let length = if self.length > 0 { format!("[{}]", self.length) } else { String::new() };
        format!("{} {name}{length}", self.name())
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
        Expression::new(ty, Node::Literal(value.into()), [])
    }

    /// The variable that a chain of members, swizzles and indices starts from.
    pub fn root(&self) -> Option<usize> {
        match self.node {
            Node::Variable(variable) => Some(variable),
            Node::Member(_) | Node::Swizzle(_) | Node::Index => self.operands[0].root(),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopForm {
    For,
    While,
    Do,
}

#[derive(Clone)]
pub enum Statement {
    Declare(usize, Option<Expression>),
    Evaluate(Expression),
    If(Expression, Vec<Statement>, Vec<Statement>),
    /// Only a `for` has a step; the others advance their counter in the test.
    Loop {
        form: LoopForm,
        counter: usize,
        start: Expression,
        test: Expression,
        step: Option<Expression>,
        body: Vec<Statement>,
    },
    Break,
    Continue,
    Return(Option<Expression>),
    Discard,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    /// Such as `uniform` or `inout`; empty for a plain variable.
    pub qualifier: &'static str,
}

#[derive(Clone)]
pub struct Function {
    pub parameters: Vec<usize>,
    pub body: Vec<Statement>,
    /// What it returns after the body.
    pub result: Option<Expression>,
}

#[derive(Clone)]
pub struct Program {
    pub stage: Stage,
    /// The types of each struct's members.
    pub structs: Vec<Vec<Type>>,
    /// The globals come first.
    pub variables: Vec<Variable>,
    pub globals: usize,
    /// The last is `main`.
    pub functions: Vec<Function>,
    /// The values of the uniforms and the initial values of plain globals.
    pub initial: Vec<(usize, Vec<f64>)>,
}

/// The variable that tells invocations apart: two whole numbers from 0 to 3.
pub const CELL: usize = 0;

impl Program {
    pub fn components(&self, ty: Type) -> usize {
        let each = match ty.base {
            Base::Void => 0,
            Base::Vector(_, width) => width,
            Base::Matrix(size) => size * size,
            Base::Struct(place) => self.structs[place].iter().map(|&member| self.components(member)).sum(),
        };
        each * ty.length.max(1)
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

    pub fn glsl(&self) -> String {
        let mut out =
            String::from("precision highp float;\nprecision highp int;\nuniform highp sampler2D image;\n");
        for (place, members) in self.structs.iter().enumerate() {
            let members =
                members.iter().enumerate().map(|(place, ty)| ty.declare(&format!("m{place}")) + "; ");
            writeln!(out, "struct S{place} {{ {}}};", members.collect::<String>()).unwrap();
        }
        for (place, Variable { name, ty, qualifier }) in self.variables[..self.globals].iter().enumerate() {
            let initial =
                self.initial.iter().find(|(variable, _)| *variable == place && *qualifier != "uniform");
            let initial = initial.map(|(_, values)| {
                format!(" = {}({})", ty.name(), format!("{values:?}").trim_matches(['[', ']']))
            });
            if !name.starts_with("gl_") {
                writeln!(
                    out,
                    "{};",
                    format!("{qualifier} {}{}", ty.declare(name), initial.unwrap_or_default()).trim()
                )
                .unwrap();
            }
        }
        for (place, function) in self.functions.iter().enumerate() {
            let is_main = place + 1 == self.functions.len();
            let parameters = function.parameters.iter().map(|&parameter| {
                let Variable { name, ty, qualifier } = &self.variables[parameter];
                format!("{qualifier} {}", ty.declare(name))
            });
            let ty = function.result.as_ref().map_or(VOID, |result| result.ty);
            let name = if is_main { "main".into() } else { format!("f{place}") };
            writeln!(out, "{}({}) {{", ty.declare(&name), parameters.collect::<Vec<_>>().join(", ")).unwrap();
            if is_main && self.stage == Stage::Fragment {
                out += "  cell = floor(gl_FragCoord.xy);\n";
            }
            self.block(&function.body, 1, &mut out);
            self.block(
                function.result.clone().map(|result| Statement::Return(Some(result))).as_slice(),
                1,
                &mut out,
            );
            out += "}\n";
        }
        out
    }

    fn block(&self, statements: &[Statement], depth: usize, out: &mut String) {
        let indent = "  ".repeat(depth);
        let braced = |statements| {
            let mut text = String::from("{\n");
            self.block(statements, depth + 1, &mut text);
            text + &indent + "}"
        };
        let declare = |variable: usize| self.variables[variable].ty.declare(&self.variables[variable].name);
        for statement in statements {
            let text = match statement {
                Statement::Declare(variable, None) => declare(*variable) + ";",
                Statement::Declare(variable, Some(value)) => {
                    format!("{} = {};", declare(*variable), self.text(value))
                }
                Statement::Evaluate(value) => self.bare(value) + ";",
                Statement::If(test, then, otherwise) if otherwise.is_empty() => {
                    format!("if ({}) {}", self.bare(test), braced(then))
                }
                Statement::If(test, then, otherwise) => {
                    format!("if ({}) {} else {}", self.bare(test), braced(then), braced(otherwise))
                }
                Statement::Loop { form, counter, start, test, step, body } => {
                    let (start, test) =
                        (format!("{} = {};", declare(*counter), self.text(start)), self.bare(test));
                    match (form, step) {
                        (_, Some(step)) => {
                            format!("for ({start} {test}; {}) {}", self.bare(step), braced(body))
                        }
                        (LoopForm::Do, _) => format!("{start} do {} while ({test});", braced(body)),
                        _ => format!("{start} while ({test}) {}", braced(body)),
                    }
                }
                Statement::Break => "break;".into(),
                Statement::Continue => "continue;".into(),
                Statement::Return(None) => "return;".into(),
                Statement::Return(Some(value)) => format!("return {};", self.bare(value)),
                Statement::Discard => "discard;".into(),
            };
            writeln!(out, "{indent}{text}").unwrap();
        }
    }

    /// An expression that can stand as any operand.
    fn text(&self, expression: &Expression) -> String {
        match expression.node {
            Node::Operator(_)
            | Node::Sequenced(_)
            | Node::Conditional
            | Node::Assign(_)
            | Node::Step { .. } => {
                format!("({})", self.bare(expression))
            }
            _ => self.bare(expression),
        }
    }

    fn bare(&self, Expression { ty, node, operands }: &Expression) -> String {
        let parts: Vec<String> = operands.iter().map(|operand| self.text(operand)).collect();
        match node {
            Node::Literal(value) if *ty == FLOAT && *value >= 0.0 => format!("{value:?}"),
            Node::Literal(value) if *ty == INT && *value >= 0.0 => format!("{value}"),
            Node::Literal(value) if *ty == BOOL => (*value != 0.0).to_string(),
            Node::Literal(value) => format!("{}({value:?})", ty.name()),
            Node::Variable(variable) => self.variables[*variable].name.clone(),
            Node::Member(place) => format!("{}.m{place}", parts[0]),
            Node::Swizzle(lanes) => {
                format!("{}.{}", parts[0], lanes.iter().map(|&lane| &"xyzw"[lane..=lane]).collect::<String>())
            }
            Node::Index => format!("{}[{}]", parts[0], parts[1]),
            Node::Construct => format!("{}({})", ty.name(), parts.join(", ")),
            Node::Operator(operator) if parts.len() == 1 => format!("{operator}{}", parts[0]),
            Node::Operator(operator) | Node::Sequenced(operator) | Node::Assign(operator) => {
                parts.join(&format!(" {operator} "))
            }
            Node::Conditional => format!("{} ? {} : {}", parts[0], parts[1], parts[2]),
            Node::BuiltIn("texture2D") => format!("texture2D(image, {})", parts[0]),
            Node::BuiltIn(name) => format!("{name}({})", parts.join(", ")),
            Node::Step { operator, is_prefix: true } => format!("{operator}{}", parts[0]),
            Node::Step { operator, .. } => format!("{}{operator}", parts[0]),
            Node::Call(function) => format!("f{function}({})", parts.join(", ")),
        }
    }
}
