//! Writes a random program as GLSL.

use super::blocks::Block;
use super::check::CELLS;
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

/// A vertex shader that gives a fragment shader's inputs the values that they have in the attribute `cell`.
pub fn feeder(program: &Program) -> String {
    if !program.is_300() {
        return "attribute vec4 position; void main() { gl_Position = position; }\n".into();
    }
    let writer = Writer { program, asides: Asides::Dropped };
    let is_input = |&variable: &usize| program.variables[variable].qualifier == "attribute";
    let outputs: String = (0..program.globals)
        .filter(is_input)
        .map(|input| writer.variable(input).replace("flat in", "flat out") + ";\n")
        .collect();
    let mut body = String::new();
    for cell @ [x, y] in CELLS {
        for (input, values) in program.initial_in(cell.map(f64::from)).filter(|(it, _)| is_input(it)) {
            let Variable { name, ty, .. } = &program.variables[input];
            body += &format!("  if (cell == vec2({x}, {y})) {name} = {};\n", writer.constant(*ty, &values));
        }
    }
    format!(
        "#version 300 es\nin vec4 position; in vec2 cell;\n{outputs}void main() {{\n  gl_Position = position;\n{body}}}\n"
    )
}

fn name_of(ty: Type) -> String {
    match ty.base {
        base if ty.length > 0 => format!("{}[{}]", name_of(Type::of(base)), ty.length),
        Base::Void => "void".into(),
        Base::Vector(kind, 1) => ["float", "int", "bool", "uint"][kind as usize].into(),
        Base::Vector(kind, width) => format!("{}{width}", ["vec", "ivec", "bvec", "uvec"][kind as usize]),
        Base::Matrix(columns, rows) if columns == rows => format!("mat{rows}"),
        Base::Matrix(columns, rows) => format!("mat{columns}x{rows}"),
        Base::Struct(place) => format!("S{place}"),
        Base::Sampler => "sampler2D".into(),
    }
}

fn number(kind: Kind, value: f64) -> String {
    match kind {
        Kind::Float => format!("{value:?}"),
        Kind::Int => format!("{value}"),
        Kind::Uint => format!("{value}u"),
        Kind::Bool => (value != 0.0).to_string(),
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
        match declaration {
            Declaration::Result(_) => format!("{precision}{} {name}", name_of(ty)),
            _ => format!("{precision}{} {name}{length}", name_of(Type::of(ty.base))),
        }
    }

    fn variable(&self, place: usize) -> String {
        let Variable { name, ty, qualifier } = &self.program.variables[place];
        let qualifier = match *qualifier {
            "member" => "",
            other if !self.program.is_300() => other,
            "attribute" if self.program.stage == Stage::Vertex => "in",
            "attribute" => "flat in",
            "varying" if ty.kind().is_integer() => "flat out",
            "varying" => "out",
            other => other,
        };
        // The name of a block's member may start with its instance's.
        let name = name.rsplit('.').next().unwrap();
        format!("{qualifier} {}", self.declare(Declaration::Variable(place), *ty, name)).trim().into()
    }

    fn constant(&self, ty: Type, mut values: &[f64]) -> String {
        let parts: Vec<_> = match ty.base {
            base if ty.length > 0 => values
                .chunks(values.len() / ty.length)
                .map(|part| self.constant(Type::of(base), part))
                .collect(),
            Base::Struct(place) => (self.program.structs[place].iter())
                .map(|&member| {
                    self.constant(member, values.split_off(..self.program.components(member)).unwrap())
                })
                .collect(),
            _ => values.iter().map(|&value| number(ty.kind(), value)).collect(),
        };
        format!("{}({})", name_of(ty), parts.join(", "))
    }

    fn block(&self, place: usize, block: &Block) -> String {
        let order = |row_major| if row_major { "row_major" } else { "column_major" };
        let member = |&(variable, row_major): &(usize, bool)| {
            let layout = if row_major == block.row_major {
                String::new()
            } else {
                format!("layout({}) ", order(row_major))
            };
            format!("{layout}{}; ", self.variable(variable))
        };
        let instance = match block.length {
            _ if !block.has_instance => String::new(),
            0 => format!(" b{place}"),
            length => format!(" b{place}[{length}]"),
        };
        let members: String = block.members.iter().map(member).collect();
        format!("layout(std140, {}) uniform B{place} {{ {members}}}{instance};\n", order(block.row_major))
    }

    fn globals(&self) -> String {
        let program = self.program;
        let mut out = String::from(if program.is_300() { "#version 300 es\n" } else { "" });
        // A fragment shader of 3.00 may not have the pragma.
        let has_pragma = program.is_invariant && !(program.is_300() && program.stage == Stage::Fragment);
        if has_pragma {
            out += "#pragma STDGL invariant(all)\n";
        }
        out += "precision highp float; precision highp int; precision highp sampler2D;\n";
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
            let initial = program
                .initial
                .iter()
                .find(|(variable, _)| *variable == place && matches!(*qualifier, "" | "const"));
            let initial = initial.map(|(_, values)| format!(" = {}", self.constant(*ty, values)));
            if !name.starts_with("gl_") && *qualifier != "member" {
                out += &format!("{}{};\n", self.variable(place), initial.unwrap_or_default());
            }
            if (program.has_twin || program.is_invariant && !has_pragma) && *qualifier == "varying" {
                out += &format!("invariant {name};\n");
            }
        }
        if program.has_twin {
            out += &format!("{} vec4 {ASIDE};\n", if program.is_300() { "out" } else { "varying" });
        }
        out.extend(program.blocks.iter().enumerate().map(|(place, block)| self.block(place, block)));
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
            Statement::Switch(selector, sections) => {
                let mut out = format!("switch ({}) {{\n", self.bare(selector));
                for Section { labels, body } in sections {
                    for label in labels {
                        let label = label.map(|value| format!("case {}", number(selector.ty.kind(), value)));
                        out += &format!("{indent}{}:\n", label.as_deref().unwrap_or("default"));
                    }
                    let lines = self.lines(body, &format!("{indent}  "));
                    out += if lines.is_empty() { ";\n" } else { &lines };
                }
                out + indent + "}"
            }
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
            Node::Literal(value) if matches!(ty.base, Base::Vector(_, 1)) && *value >= 0.0 => {
                number(ty.kind(), *value)
            }
            Node::Literal(value) => self.constant(*ty, &[*value]),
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
            Node::Modf => format!("modf({})", parts.join(", ")),
            Node::Length => format!("{}.length()", parts[0]),
            Node::BuiltIn("texture2D") if self.program.is_300() => format!("texture({})", parts.join(", ")),
            Node::BuiltIn(name) => format!("{name}({})", parts.join(", ")),
            Node::Step { operator, is_prefix: true } => format!("{operator}{}", parts[0]),
            Node::Step { operator, .. } => format!("{}{operator}", parts[0]),
            Node::Call(function) => format!("f{function}({})", parts.join(", ")),
        }
    }
}
