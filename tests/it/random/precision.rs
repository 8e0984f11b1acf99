//! The oracle for precision: a program whose every value fits the precision that holds it has one right
//! answer, even on a device that gives each instruction no more than it asks for.
//!
//! [`fit`] raises the random precisions just far enough for that, and [`starve`] makes such a device.

use super::tree::{Base, Declaration, Expression, Kind, Loop, Node, Program, Statement, Type};
use esslc::il::{Class, File, Opcode};
use esslc::{Precision, Shader};
use std::collections::BTreeMap;

/// The coarsest precision that holds some numbers exactly.
fn least(kind: Kind, values: &[f64]) -> Precision {
    let of_one = |&value: &f64| match kind {
        Kind::Int | Kind::Uint if value.abs() < 256.0 => Precision::Low,
        Kind::Int | Kind::Uint if value.abs() < 1024.0 => Precision::Medium,
        Kind::Int | Kind::Uint => Precision::High,
        _ if value.abs() <= 2.0 && (value * 256.0).fract() == 0.0 => Precision::Low,
        _ if half::f16::from_f64(value).to_f64() == value => Precision::Medium,
        _ => Precision::High,
    };
    values.iter().map(of_one).max().unwrap_or(Precision::Low)
}

/// The precisions that the evaluator found to be needed.
#[derive(Default)]
pub struct Needs {
    /// By address, so they hold only for the tree that was evaluated.
    expressions: BTreeMap<*const Expression, Precision>,
    members: BTreeMap<Declaration, Precision>,
}

fn raise<K: Ord>(precisions: &mut BTreeMap<K, Precision>, key: K, needed: Precision) {
    let precision = precisions.entry(key).or_insert(needed);
    *precision = needed.max(*precision);
}

impl Needs {
    /// Notes a value that an expression gave, or that was stored in it.
    pub fn note_value(&mut self, program: &Program, expression: &Expression, values: &[f64]) {
        if !program.precisions.is_empty()
            && let Some(needed) = self.of_type(program, expression.ty, values)
        {
            raise(&mut self.expressions, expression, needed);
        }
    }

    /// A struct needs nothing itself, but its members do.
    fn of_type(&mut self, program: &Program, ty: Type, mut values: &[f64]) -> Option<Precision> {
        let Base::Struct(place) = ty.base else {
            return (ty.has_precision() && ty.base != Base::Sampler).then(|| least(ty.kind(), values));
        };
        for _ in 0..ty.length.max(1) {
            for (member, &ty) in program.structs[place].iter().enumerate() {
                if let Some(needed) = self.of_type(program, ty, values.split_off(..program.components(ty))?) {
                    raise(&mut self.members, Declaration::Member(place, member), needed);
                }
            }
        }
        None
    }

    /// Notes the room that an operation of several steps may need between them, in whatever order.
    pub fn note_steps(&mut self, expression: &Expression, name: &str, operands: &[(Type, Vec<f64>)]) {
        let has_matrix = operands.iter().any(|(ty, _)| matches!(ty.base, Base::Matrix(..)));
        let needed = match (name, expression.ty.kind()) {
            ("/", Kind::Float) => {
                least(Kind::Float, &operands[1].1.iter().map(|it| it.recip()).collect::<Vec<_>>())
            }
            ("determinant", _) => Precision::High,
            ("*", _) if !has_matrix => return,
            ("*" | "/" | "dot" | "cross" | "mix" | "mod", _) => {
                // In halves, a sum of four products of these has at most 11 bits.
                let is_short = |value: &f64| value.abs() <= 10.0 && (value * 2.0).fract() == 0.0;
                let are_short = operands.iter().all(|(_, values)| values.iter().all(is_short));
                if are_short { Precision::Medium } else { Precision::High }
            }
            _ => return,
        };
        raise(&mut self.expressions, expression, needed);
    }

    fn of(&self, expression: &Expression) -> Precision {
        self.expressions.get(&std::ptr::from_ref(expression)).copied().unwrap_or(Precision::Low)
    }
}

/// The program's precisions, raised until they meet its needs.
pub fn fit(program: &Program, needs: &Needs) -> BTreeMap<Declaration, Precision> {
    let mut fitter = Fitter { program, needs, precisions: program.precisions.clone() };
    if !program.precisions.is_empty() {
        needs.members.iter().for_each(|(&member, &needed)| raise(&mut fitter.precisions, member, needed));
        for (place, function) in program.functions.iter().enumerate() {
            let result = Some(Declaration::Result(place));
            fitter.block(&function.body, result);
            function.result.iter().for_each(|value| fitter.expression(value, result));
        }
    }
    fitter.precisions
}

/// One pass is enough, since raising a precision makes no operation coarser.
struct Fitter<'p> {
    program: &'p Program,
    needs: &'p Needs,
    precisions: BTreeMap<Declaration, Precision>,
}

impl Fitter<'_> {
    fn block(&mut self, statements: &[Statement], result: Option<Declaration>) {
        for statement in statements {
            match statement {
                Statement::Declare(variable, Some(value)) => {
                    self.expression(value, Some(Declaration::Variable(*variable)))
                }
                Statement::Return(Some(value)) => self.expression(value, result),
                Statement::Evaluate(value) => self.expression(value, None),
                Statement::If(test, then, otherwise) => {
                    self.expression(test, None);
                    self.block(then, result);
                    self.block(otherwise, result);
                }
                Statement::Loop(looped) => {
                    let Loop { counter, start, prelude, test, step, body, .. } = &**looped;
                    self.expression(start, Some(Declaration::Variable(*counter)));
                    step.iter().chain([test]).for_each(|part| self.expression(part, None));
                    self.block(prelude, result);
                    self.block(body, result);
                }
                Statement::Switch(selector, sections) => {
                    self.expression(selector, None);
                    sections.iter().for_each(|section| self.block(&section.body, result));
                }
                _ => {}
            }
        }
    }

    /// The declaration whose precision an expression runs at, by section 4.5.2.
    fn decider(&self, Expression { node, operands, .. }: &Expression) -> Option<Declaration> {
        let deciding = match (node, operands.first().map(|first| first.ty.base)) {
            (Node::Variable(variable), _) => return Some(Declaration::Variable(*variable)),
            (Node::Member(member), Some(Base::Struct(place))) => {
                return Some(Declaration::Member(place, *member));
            }
            (Node::Call(function), _) => return Some(Declaration::Result(*function)),
            (Node::Length, _) => return None,
            (Node::Index | Node::Modf | Node::Assign("=") | Node::BuiltIn("texture2D"), _) => &operands[..1],
            (Node::Sequenced(_), _) => &operands[1..],
            _ => operands,
        };
        let numbers = deciding.iter().filter(|operand| operand.ty.has_precision());
        numbers.filter_map(|operand| self.decider(operand)).max_by_key(|decider| self.precisions.get(decider))
    }

    fn raise(&mut self, declaration: Option<Declaration>, needed: Precision) {
        if let Some(precision) = declaration.and_then(|declaration| self.precisions.get_mut(&declaration)) {
            *precision = needed.max(*precision);
        }
    }

    /// An expression with no precision of its own takes its consumer's.
    fn expression(&mut self, expression: &Expression, consumer: Option<Declaration>) {
        let decider = self.decider(expression).or(consumer);
        self.raise(decider, self.needs.of(expression));
        for (place, operand) in expression.operands.iter().enumerate() {
            let consumer = match (&expression.node, expression.ty.base) {
                (Node::Call(function), _) => {
                    Some(Declaration::Variable(self.program.functions[*function].parameters[place]))
                }
                (Node::Construct, Base::Struct(of)) if expression.ty.length == 0 => {
                    Some(Declaration::Member(of, place))
                }
                (Node::BuiltIn("texture2D"), _) => None,
                _ => decider,
            };
            // An index and the left of a comma are no part of the value.
            if !matches!((&expression.node, place), (Node::Index, 1) | (Node::Sequenced(_), 0)) {
                self.raise(consumer, self.needs.of(operand));
            }
            self.expression(operand, consumer);
        }
    }
}

/// Copies the operands of each `.L` or `.M` instruction at that precision first, since the executor's
/// minimum precision rounds only results. `None` if there is no such instruction.
pub fn starve(shader: &Shader) -> Option<Shader> {
    let first = shader.register_count(File::Temp);
    let (text, mut instructions) = (shader.to_string(), shader.instructions().iter());
    let (mut out, mut is_coarse) = (String::new(), false);
    for line in text.lines() {
        if line == "main:" {
            out += &format!("TEMP r{first}, r{}, r{};\n", first + 1, first + 2);
        }
        let mut parts: Vec<String> = line.split(", ").map(String::from).collect();
        if line.starts_with(' ')
            && let Some(instruction) = instructions.next()
            && let Some(precision @ (Precision::Low | Precision::Medium)) = instruction.precision
        {
            is_coarse = true;
            let suffix = if precision == Precision::Low { 'L' } else { 'M' };
            let computes = instruction.opcode.class() == Class::Alu
                && !matches!(instruction.opcode, Opcode::Swz | Opcode::I2f | Opcode::U2f);
            for place in (0..instruction.sources().len()).filter(|_| computes) {
                let is_read = |&(lane, _): &(usize, char)| instruction.lanes_read(place) >> lane & 1 == 1;
                let mask: String = "xyzw".char_indices().filter(is_read).map(|(_, letter)| letter).collect();
                let (copy, source) =
                    (format!("r{}", first + place), parts[1 + place].trim_end_matches(';').to_owned());
                out += &format!("MOV.{suffix} {copy}.{mask}, {source};\n");
                let swizzle = if mask == "x" { ".x" } else { "" };
                parts[1 + place] = parts[1 + place].replace(&source, &(copy + swizzle));
            }
        }
        out += &(parts.join(", ") + "\n");
    }
    is_coarse.then(|| out.parse().unwrap_or_else(|error| panic!("{error}\n{out}")))
}
