//! Works out a random program's right outputs from its tree, sharing nothing with the compiler.
//!
//! It answers only where every implementation must agree to the bit: no value is read before it is
//! written, every index is in range, and every number is so short that no float operation rounds it.

use super::tree::{Base, CELL, Expression, Kind, LoopForm, Node, Program, Statement, Type};
use crate::harness::Values;

/// Numbers are multiples of `1 / GRID` below `LARGEST`: 21 bits, which leaves room for sums in any order.
const GRID: f64 = 256.0;
const LARGEST: f64 = 8192.0;

/// The program rounds, or does something that the language leaves open.
pub struct NoAnswer;

/// Why a statement or expression did not finish.
enum Exit {
    Break,
    Continue,
    Return(Vec<f64>),
    Discard,
    NoAnswer,
}

/// An invocation's outputs, or `None` if it discards.
pub fn evaluate(program: &Program, cell: [f64; 2]) -> Result<Option<Values>, NoAnswer> {
    let unwritten = |variable: &super::tree::Variable| vec![f64::NAN; program.components(variable.ty)];
    let mut machine = Machine { program, memory: program.variables.iter().map(unwritten).collect() };
    machine.memory[CELL] = cell.to_vec();
    for (variable, values) in &program.initial {
        machine.memory[*variable] = values.clone();
    }
    match machine.block(&program.functions.last().unwrap().body) {
        Err(Exit::NoAnswer) => Err(NoAnswer),
        Err(Exit::Discard) => Ok(None),
        _ => {
            let variables = program.variables.iter().zip(machine.memory);
            let outputs = variables.filter(|(variable, _)| variable.qualifier == "varying");
            let outputs: Values = outputs
                .map(|(variable, values)| {
                    (variable.name.clone(), values.iter().map(|&value| value as f32).collect())
                })
                .collect();
            if outputs.values().flatten().any(|value| value.is_nan()) {
                Err(NoAnswer)
            } else {
                Ok(Some(outputs))
            }
        }
    }
}

fn exact(value: f64) -> Result<f64, Exit> {
    if value.abs() < LARGEST && (value * GRID).fract() == 0.0 { Ok(value) } else { Err(Exit::NoAnswer) }
}

fn dot(a: impl Iterator<Item = f64>, b: impl Iterator<Item = f64>) -> Result<f64, Exit> {
    a.zip(b).map(|(a, b)| exact(a * b)).sum::<Result<f64, Exit>>().and_then(exact)
}

/// An operator or function that works component by component.
fn component(name: &str, kind: Kind, operands: &[f64]) -> Result<f64, Exit> {
    exact(match (name, operands) {
        ("-", [a]) => -a,
        ("!" | "not", [a]) => 1.0 - a,
        ("+", [a, b]) => a + b,
        ("-", [a, b]) => a - b,
        ("*" | "matrixCompMult", [a, b]) => a * b,
        ("/", [a, b]) if kind == Kind::Int => (a / b).trunc(),
        ("/", [a, b]) => a * exact(1.0 / b)?,
        ("<" | "lessThan", [a, b]) => f64::from(a < b),
        ("<=" | "lessThanEqual" | "step", [a, b]) => f64::from(a <= b),
        (">" | "greaterThan", [a, b]) => f64::from(a > b),
        (">=" | "greaterThanEqual", [a, b]) => f64::from(a >= b),
        ("equal", [a, b]) => f64::from(a == b),
        ("^^" | "notEqual", [a, b]) => f64::from(a != b),
        ("abs", [a]) => a.abs(),
        ("sign", [a]) => f64::from(*a > 0.0) - f64::from(*a < 0.0),
        ("floor", [a]) => a.floor(),
        ("ceil", [a]) => a.ceil(),
        ("fract", [a]) => a - a.floor(),
        ("mod", [a, b]) => a - b * (a * exact(1.0 / b)?).floor(),
        ("min", [a, b]) => a.min(*b),
        ("max", [a, b]) => a.max(*b),
        ("clamp", [a, low, high]) if low <= high => a.clamp(*low, *high),
        ("mix", [a, b, t]) => exact(a * (1.0 - t))? + exact(b * t)?,
        _ => f64::NAN,
    })
}

/// An operator or a built-in function, on operands with these types and values.
fn apply(name: &str, ty: Type, count: usize, operands: &[(Type, Vec<f64>)]) -> Result<Vec<f64>, Exit> {
    let (a, b) = (&operands[0].1, &operands[operands.len() - 1].1);
    let matrix =
        operands.iter().find_map(|(ty, _)| if let Base::Matrix(size) = ty.base { Some(size) } else { None });
    Ok(match (name, matrix) {
        ("==", _) => vec![f64::from(a == b)],
        ("!=", _) => vec![f64::from(a != b)],
        ("any", _) => vec![f64::from(a.contains(&1.0))],
        ("all", _) => vec![f64::from(!a.contains(&0.0))],
        ("dot", _) => vec![dot(a.iter().copied(), b.iter().copied())?],
        ("texture2D", _) => vec![a[0], a[1], exact(a[0] - a[1])?, 0.0],
        ("cross", _) => {
            let parts = [(1, 2), (2, 0), (0, 1)]
                .map(|(i, j)| dot([a[i], -a[j]].into_iter(), [b[j], b[i]].into_iter()));
            parts.into_iter().collect::<Result<_, _>>()?
        }
        ("*", Some(size)) if a.len() > 1 && b.len() > 1 => {
            let rows = a.len() / size;
            let cells = b.chunks(size).flat_map(|column| (0..rows).map(move |row| (row, column)));
            cells
                .map(|(row, column)| dot(a[row..].iter().step_by(rows).copied(), column.iter().copied()))
                .collect::<Result<_, _>>()?
        }
        _ => {
            let at = |place: usize| {
                operands.iter().map(|(_, values)| values[place.min(values.len() - 1)]).collect::<Vec<_>>()
            };
            (0..count).map(|place| component(name, ty.kind(), &at(place))).collect::<Result<_, _>>()?
        }
    })
}

fn construct(ty: Type, count: usize, operands: &[(Type, Vec<f64>)]) -> Vec<f64> {
    let given: Vec<f64> = operands.iter().flat_map(|(_, values)| values.clone()).collect();
    let cells = |size: usize| (0..count).map(move |place| (place / size, place % size));
    match (ty.base, operands[0].0.base) {
        (Base::Struct(_), _) => given,
        (Base::Matrix(size), Base::Matrix(from)) => {
            cells(size)
                .map(|(column, row)| {
                    if column.max(row) < from { given[column * from + row] } else { f64::from(column == row) }
                })
                .collect()
        }
        (Base::Matrix(size), _) if given.len() == 1 => {
            cells(size).map(|(column, row)| if column == row { given[0] } else { 0.0 }).collect()
        }
        _ => (given.into_iter().cycle().take(count))
            .map(|value| match ty.kind() {
                Kind::Float => value,
                Kind::Int => value.trunc(),
                Kind::Bool => f64::from(value != 0.0),
            })
            .collect(),
    }
}

struct Machine<'p> {
    program: &'p Program,
    /// By variable. A component that has not been written is NaN.
    memory: Vec<Vec<f64>>,
}

/// A variable, and some of its components.
type Place = (usize, Vec<usize>);

impl Machine<'_> {
    fn block(&mut self, statements: &[Statement]) -> Result<(), Exit> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn holds(&mut self, test: &Expression) -> Result<bool, Exit> {
        Ok(self.value(test)?[0] != 0.0)
    }

    fn statement(&mut self, statement: &Statement) -> Result<(), Exit> {
        match statement {
            Statement::Declare(variable, None) => self.memory[*variable].fill(f64::NAN),
            Statement::Declare(variable, Some(value)) => self.memory[*variable] = self.value(value)?,
            Statement::Evaluate(value) => drop(self.value(value)?),
            Statement::If(test, then, otherwise) => {
                let arm = if self.holds(test)? { then } else { otherwise };
                self.block(arm)?;
            }
            Statement::Loop { form, counter, start, test, step, body } => {
                self.memory[*counter] = self.value(start)?;
                let mut skips_test = *form == LoopForm::Do;
                while std::mem::take(&mut skips_test) || self.holds(test)? {
                    match self.block(body) {
                        Ok(()) | Err(Exit::Continue) => {}
                        Err(Exit::Break) => break,
                        Err(exit) => return Err(exit),
                    }
                    step.iter().try_for_each(|step| self.value(step).map(drop))?;
                }
            }
            Statement::Break => return Err(Exit::Break),
            Statement::Continue => return Err(Exit::Continue),
            Statement::Return(None) => return Err(Exit::Return(Vec::new())),
            Statement::Return(Some(value)) => return Err(Exit::Return(self.value(value)?)),
            Statement::Discard => return Err(Exit::Discard),
        }
        Ok(())
    }

    /// The components of its operand that a member, swizzle or index picks.
    fn picks(&mut self, expression: &Expression) -> Result<Vec<usize>, Exit> {
        let (whole, count) = (expression.operands[0].ty, self.program.components(expression.ty));
        let first = match (&expression.node, whole.base) {
            (Node::Swizzle(lanes), _) => return Ok(lanes.clone()),
            (Node::Member(member), Base::Struct(place)) => {
                self.program.structs[place][..*member].iter().map(|&ty| self.program.components(ty)).sum()
            }
            _ => match self.value(&expression.operands[1])?[0] {
                index if index < 0.0 || index as usize >= whole.element().unwrap().1 => {
                    return Err(Exit::NoAnswer);
                }
                index => index as usize * count,
            },
        };
        Ok((first..first + count).collect())
    }

    fn place(&mut self, expression: &Expression) -> Result<Place, Exit> {
        if let Node::Variable(variable) = expression.node {
            return Ok((variable, (0..self.memory[variable].len()).collect()));
        }
        let (variable, components) = self.place(&expression.operands[0])?;
        Ok((variable, self.picks(expression)?.into_iter().map(|pick| components[pick]).collect()))
    }

    fn load(&self, (variable, components): &Place) -> Result<Vec<f64>, Exit> {
        components.iter().map(|&component| exact(self.memory[*variable][component])).collect()
    }

    fn store(&mut self, (variable, components): &Place, values: &[f64]) {
        components
            .iter()
            .zip(values)
            .for_each(|(&component, &value)| self.memory[*variable][component] = value);
    }

    fn value(&mut self, expression: &Expression) -> Result<Vec<f64>, Exit> {
        let Expression { ty, node, operands } = expression;
        let (ty, count) = (*ty, self.program.components(*ty));
        if expression.root().is_some() {
            let place = self.place(expression)?;
            return self.load(&place);
        }
        match *node {
            Node::Literal(value) => Ok(construct(ty, count, &[(super::tree::FLOAT, vec![exact(value)?])])),
            Node::Variable(_) | Node::Member(_) | Node::Swizzle(_) | Node::Index => {
                let whole = self.value(&operands[0])?;
                Ok(self.picks(expression)?.into_iter().map(|pick| whole[pick]).collect())
            }
            Node::Construct => Ok(construct(ty, count, &self.values(operands)?)),
            Node::Operator(name) | Node::BuiltIn(name) => apply(name, ty, count, &self.values(operands)?),
            Node::Sequenced(operator) => match (operator, self.value(&operands[0])?) {
                ("&&", left) if left == [0.0] => Ok(left),
                ("||", left) if left == [1.0] => Ok(left),
                _ => self.value(&operands[1]),
            },
            Node::Conditional => {
                let arm = if self.holds(&operands[0])? { 1 } else { 2 };
                self.value(&operands[arm])
            }
            Node::Assign(operator) => {
                let (place, mut value) = (self.place(&operands[0])?, self.value(&operands[1])?);
                if operator != "=" {
                    value = apply(
                        &operator[..1],
                        ty,
                        count,
                        &[(ty, self.load(&place)?), (operands[1].ty, value)],
                    )?;
                }
                self.store(&place, &value);
                Ok(value)
            }
            Node::Step { operator, is_prefix } => {
                let place = self.place(&operands[0])?;
                let before = self.load(&place)?;
                let after = apply(&operator[..1], ty, count, &[(ty, before.clone()), (ty, vec![1.0])])?;
                self.store(&place, &after);
                Ok(if is_prefix { after } else { before })
            }
            Node::Call(function) => self.call(function, operands),
        }
    }

    fn values(&mut self, operands: &[Expression]) -> Result<Vec<(Type, Vec<f64>)>, Exit> {
        operands.iter().map(|operand| Ok((operand.ty, self.value(operand)?))).collect()
    }

    fn call(&mut self, function: usize, arguments: &[Expression]) -> Result<Vec<f64>, Exit> {
        let function = &self.program.functions[function];
        let mut passed = Vec::new();
        for (&parameter, argument) in function.parameters.iter().zip(arguments) {
            let qualifier = self.program.variables[parameter].qualifier;
            let place = qualifier.ends_with("out").then(|| self.place(argument)).transpose()?;
            let value = match &place {
                Some((_, components)) if qualifier == "out" => vec![f64::NAN; components.len()],
                Some(place) => self.load(place)?,
                None => self.value(argument)?,
            };
            passed.push((parameter, value, place));
        }
        passed.iter().for_each(|(parameter, value, _)| self.memory[*parameter].clone_from(value));
        let result = match (self.block(&function.body), &function.result) {
            (Ok(()), Some(result)) => self.value(result)?,
            (Ok(()), None) => Vec::new(),
            (Err(Exit::Return(value)), _) => value,
            (Err(exit), _) => return Err(exit),
        };
        for (parameter, _, place) in passed {
            place.iter().for_each(|place| self.store(place, &self.memory[parameter].clone()));
        }
        Ok(result)
    }
}
