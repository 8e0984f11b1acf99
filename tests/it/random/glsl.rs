//! Writes a random program as GLSL.

use super::tree::*;
use esslc::Stage;

/// Whether to write the [`Statement::Aside`]s.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asides {
    Kept,
    Dropped,
}

pub fn glsl(program: &Program, asides: Asides) -> String {
    let writer = Writer { program, asides };
    let functions: String = (0..program.functions.len()).map(|place| writer.function(place)).collect();
    writer.globals() + &functions
}

fn name_of(ty: Type) -> String {
    match ty.base {
        Base::Void => "void".into(),
        Base::Vector(kind, 1) => ["float", "int", "bool"][kind as usize].into(),
        Base::Vector(kind, width) => format!("{}{width}", ["vec", "ivec", "bvec"][kind as usize]),
        Base::Matrix(size) => format!("mat{size}"),
        Base::Struct(place) => format!("S{place}"),
        Base::Sampler => "sampler2D".into(),
    }
}

struct Writer<'p> {
    program: &'p Program,
    asides: Asides,
}

impl Writer<'_> {
    fn declare(&self, declaration: Declaration, ty: Type, name: &str) -> String {
        let precision = self.program.precisions.get(&declaration);
        let precision =
            precision.map_or("", |&precision| ["lowp ", "mediump ", "highp "][precision as usize]);
        let length = if ty.length > 0 { format!("[{}]", ty.length) } else { String::new() };
        format!("{precision}{} {name}{length}", name_of(ty))
    }

    fn variable(&self, place: usize) -> String {
        let Variable { name, ty, qualifier } = &self.program.variables[place];
        format!("{qualifier} {}", self.declare(Declaration::Variable(place), *ty, name)).trim().into()
    }

    fn globals(&self) -> String {
        let program = self.program;
        let mut out =
            String::from("precision highp float; precision highp int; precision highp sampler2D;\n");
        for (place, members) in program.structs.iter().enumerate() {
            let declare = |(member, &ty)| {
                self.declare(Declaration::Member(place, member), ty, &format!("m{member}")) + "; "
            };
            out += &format!(
                "struct S{place} {{ {}}};\n",
                members.iter().enumerate().map(declare).collect::<String>()
            );
        }
        for (place, Variable { name, ty, qualifier }) in
            program.variables[..program.globals].iter().enumerate()
        {
            let initial =
                program.initial.iter().find(|(variable, _)| *variable == place && *qualifier != "uniform");
            let initial = initial.map(|(_, values)| {
                format!(" = {}({})", name_of(*ty), format!("{values:?}").trim_matches(['[', ']']))
            });
            if !name.starts_with("gl_") {
                out += &format!("{}{};\n", self.variable(place), initial.unwrap_or_default());
            }
            if program.has_twin && *qualifier == "varying" {
                out += &format!("invariant {name};\n");
            }
        }
        if program.has_twin {
            out += &format!("varying vec4 {ASIDE};\n");
        }
        out
    }

    fn function(&self, place: usize) -> String {
        let Function { parameters, body, result } = &self.program.functions[place];
        let is_main = place + 1 == self.program.functions.len();
        let name = if is_main { "main".into() } else { format!("f{place}") };
        let head =
            self.declare(Declaration::Result(place), result.as_ref().map_or(VOID, |result| result.ty), &name);
        let parameters: Vec<_> = parameters.iter().map(|&parameter| self.variable(parameter)).collect();
        let sets_cell = is_main && self.program.stage == Stage::Fragment;
        format!(
            "{head}({}) {{\n{}{}{}}}\n",
            parameters.join(", "),
            if sets_cell { "  cell = floor(gl_FragCoord.xy);\n" } else { "" },
            self.lines(body, "  "),
            self.lines(result.clone().map(|result| Statement::Return(Some(result))).as_slice(), "  "),
        )
    }

    fn lines(&self, statements: &[Statement], indent: &str) -> String {
        let is_kept =
            |statement: &&Statement| self.asides == Asides::Kept || !matches!(statement, Statement::Aside(_));
        let line = |statement| format!("{indent}{}\n", self.statement(statement, indent));
        statements.iter().filter(is_kept).map(line).collect()
    }

    fn braced(&self, statements: &[Statement], indent: &str) -> String {
        format!("{{\n{}{indent}}}", self.lines(statements, &format!("{indent}  ")))
    }

    fn statement(&self, statement: &Statement, indent: &str) -> String {
        match statement {
            Statement::Declare(variable, None) => self.variable(*variable) + ";",
            Statement::Declare(variable, Some(value)) => {
                format!("{} = {};", self.variable(*variable), self.text(value))
            }
            Statement::Evaluate(value) => self.bare(value) + ";",
            Statement::Aside(value) => format!("{ASIDE} += {};", self.text(value)),
            Statement::If(test, then, otherwise) => {
                let otherwise = match &otherwise[..] {
                    [] => String::new(),
                    [chained @ Statement::If(..)] => format!(" else {}", self.statement(chained, indent)),
                    _ => format!(" else {}", self.braced(otherwise, indent)),
                };
                format!("if ({}) {}{otherwise}", self.bare(test), self.braced(then, indent))
            }
            Statement::Loop(looped) => self.looped(looped, indent),
            Statement::Break => "break;".into(),
            Statement::Continue => "continue;".into(),
            Statement::Return(None) => "return;".into(),
            Statement::Return(Some(value)) => format!("return {};", self.bare(value)),
            Statement::Discard => "discard;".into(),
        }
    }

    /// Each line that a warning about the loop can point to names its counter.
    fn looped(
        &self,
        Loop { form, counter, start, prelude, test, step, body }: &Loop,
        indent: &str,
    ) -> String {
        let name = &self.program.variables[*counter].name;
        let target = if *counter < self.program.globals { name.clone() } else { self.variable(*counter) };
        let (start, test) = (format!("{target} = {};", self.text(start)), self.bare(test));
        let before = format!("{start}\n{}{indent}", self.lines(prelude, indent));
        match (form, step) {
            (LoopForm::For, Some(step)) => {
                let (before, start) = if prelude.is_empty() { ("", &*start) } else { (&*before, ";") };
                format!("{before}for ({start} {test}; {}) {}", self.bare(step), self.braced(body, indent))
            }
            (LoopForm::Do, _) => {
                format!("{before}do /* {name} */ {} while ({test});", self.braced(body, indent))
            }
            _ => {
                let body: Vec<_> =
                    body.iter().cloned().chain(step.clone().map(Statement::Evaluate)).collect();
                format!("{before}while ({test}) {}", self.braced(&body, indent))
            }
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
            Node::Literal(value) => format!("{}({value:?})", name_of(*ty)),
            Node::Variable(variable) => self.program.variables[*variable].name.clone(),
            Node::Member(place) => format!("{}.m{place}", parts[0]),
            Node::Swizzle(lanes) => {
                format!("{}.{}", parts[0], lanes.iter().map(|&lane| &"xyzw"[lane..=lane]).collect::<String>())
            }
            Node::Index => format!("{}[{}]", parts[0], parts[1]),
            Node::Construct => format!("{}({})", name_of(*ty), parts.join(", ")),
            Node::Operator(operator) if parts.len() == 1 => format!("{operator}{}", parts[0]),
            Node::Operator(operator) | Node::Sequenced(operator) | Node::Assign(operator) => {
                parts.join(&format!(" {operator} "))
            }
            Node::Conditional => format!("{} ? {} : {}", parts[0], parts[1], parts[2]),
            Node::BuiltIn(name) => format!("{name}({})", parts.join(", ")),
            Node::Step { operator, is_prefix: true } => format!("{operator}{}", parts[0]),
            Node::Step { operator, .. } => format!("{}{operator}", parts[0]),
            Node::Call(function) => format!("f{function}({})", parts.join(", ")),
        }
    }
}
