//! Works out a random program's right outputs from its tree, sharing nothing with the compiler.
//!
//! It answers only where every implementation must agree to the bit: no value is read before it is
//! written, every index is in range, and every number is so short that no float operation rounds it.

use super::arithmetic::{NoAnswer, apply, construct};
use super::precision::Needs;
use super::tree::{Base, CELL, Expression, Loop, LoopForm, Node, Program, Statement, Type};
use crate::harness::Values;
use std::collections::{BTreeMap, BTreeSet};

/// What the invocations of a program were seen to do.
#[derive(Default)]
pub struct Seen {
    pub needs: Needs,
    /// By counter, the most trips of its loops.
    pub trips: BTreeMap<usize, u32>,
    /// The variables through which a lookup reached its sampler.
    pub sampled: BTreeSet<usize>,
    /// One section of a `switch` ran on into the next.
    pub falls_through: bool,
}

/// Why a statement or expression did not finish.
enum Exit {
    Break,
    Continue,
    Return(Vec<f64>),
    Discard,
    NoAnswer,
}

impl From<NoAnswer> for Exit {
    fn from(_: NoAnswer) -> Exit {
        Exit::NoAnswer
    }
}

/// An invocation's outputs, or `None` if it discards.
pub fn evaluate(program: &Program, cell: [f64; 2], seen: &mut Seen) -> Result<Option<Values>, NoAnswer> {
    let unwritten = |variable: &super::tree::Variable| vec![f64::NAN; program.components(variable.ty)];
    let mut machine = Machine { program, seen, memory: program.variables.iter().map(unwritten).collect() };
    machine.memory[CELL] = cell.to_vec();
    for (variable, values) in program.initial_in(cell) {
        machine.memory[variable] = values;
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

struct Machine<'p> {
    program: &'p Program,
    seen: &'p mut Seen,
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
            Statement::Aside(_) => {}
            Statement::Loop(looped) => self.repeat(looped)?,
            Statement::Switch(selector, sections) => {
                let labelled = |label| sections.iter().position(|section| section.labels.contains(&label));
                let first =
                    labelled(Some(self.value(selector)?[0])).or(labelled(None)).unwrap_or(sections.len());
                let outcome = sections[first..].iter().enumerate().try_for_each(|(passed, section)| {
                    self.seen.falls_through |= passed > 0;
                    self.block(&section.body)
                });
                match outcome {
                    Err(Exit::Break) => {}
                    other => other?,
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

    fn repeat(
        &mut self,
        Loop { form, counter, start, prelude, test, step, body }: &Loop,
    ) -> Result<(), Exit> {
        self.memory[*counter] = self.value(start)?;
        self.block(prelude)?;
        let mut trips = 0;
        while (trips == 0 && *form == LoopForm::Do) || self.holds(test)? {
            trips += 1;
            let most = self.seen.trips.entry(*counter).or_default();
            *most = trips.max(*most);
            match self.block(body) {
                // Only shrinking makes this: it would skip the step.
                Err(Exit::Continue) if *form == LoopForm::While && step.is_some() => {
                    return Err(Exit::NoAnswer);
                }
                Ok(()) | Err(Exit::Continue) => {}
                Err(Exit::Break) => break,
                Err(exit) => return Err(exit),
            }
            step.iter().try_for_each(|step| self.value(step).map(drop))?;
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

    /// Reads the place that `path` names.
    fn load(&mut self, path: &Expression, (variable, components): &Place) -> Result<Vec<f64>, Exit> {
        let values: Vec<f64> =
            components.iter().map(|&component| self.memory[*variable][component]).collect();
        self.seen.needs.note_value(self.program, path, &values);
        if values.iter().any(|value| value.is_nan()) { Err(Exit::NoAnswer) } else { Ok(values) }
    }

    fn store(&mut self, path: &Expression, (variable, components): &Place, values: &[f64]) {
        self.seen.needs.note_value(self.program, path, values);
        components
            .iter()
            .zip(values)
            .for_each(|(&component, &value)| self.memory[*variable][component] = value);
    }

    fn operate(
        &mut self,
        name: &str,
        expression: &Expression,
        operands: &[(Type, Vec<f64>)],
    ) -> Result<Vec<f64>, Exit> {
        if name == "texture2D" {
            self.seen.sampled.extend(expression.operands[0].root());
        }
        self.seen.needs.note_steps(expression, name, operands);
        Ok(apply(self.program, name, expression.ty, operands)?)
    }

    fn value(&mut self, expression: &Expression) -> Result<Vec<f64>, Exit> {
        if expression.root().is_some() {
            let place = self.place(expression)?;
            return self.load(expression, &place);
        }
        let values = self.compute(expression)?;
        self.seen.needs.note_value(self.program, expression, &values);
        Ok(values)
    }

    fn compute(&mut self, expression: &Expression) -> Result<Vec<f64>, Exit> {
        let Expression { ty, node, operands } = expression;
        let (ty, count) = (*ty, self.program.components(*ty));
        match *node {
            Node::Literal(value) => Ok(construct(ty, count, &[(Type::vector(ty.kind(), 1), vec![value])])?),
            Node::Variable(_) | Node::Member(_) | Node::Swizzle(_) | Node::Index => {
                let whole = self.value(&operands[0])?;
                Ok(self.picks(expression)?.into_iter().map(|pick| whole[pick]).collect())
            }
            Node::Construct => Ok(construct(ty, count, &self.values(operands)?)?),
            Node::Operator(name) | Node::BuiltIn(name) => {
                let values = self.values(operands)?;
                self.operate(name, expression, &values)
            }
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
                    let values = [(ty, self.load(&operands[0], &place)?), (operands[1].ty, value)];
                    value = self.operate(operator.trim_end_matches('='), expression, &values)?;
                }
                self.store(&operands[0], &place, &value);
                Ok(value)
            }
            Node::Step { operator, is_prefix } => {
                let place = self.place(&operands[0])?;
                let before = self.load(&operands[0], &place)?;
                let after =
                    self.operate(&operator[..1], expression, &[(ty, before.clone()), (ty, vec![1.0])])?;
                self.store(&operands[0], &place, &after);
                Ok(if is_prefix { after } else { before })
            }
            Node::Modf => {
                let (value, place) = (self.value(&operands[0])?, self.place(&operands[1])?);
                self.store(&operands[1], &place, &value.iter().map(|it| it.trunc()).collect::<Vec<_>>());
                Ok(value.into_iter().map(f64::fract).collect())
            }
            Node::Length => Ok(vec![operands[0].ty.length as f64]),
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
                Some(place) => self.load(argument, place)?,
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
        for ((parameter, _, place), argument) in passed.into_iter().zip(arguments) {
            place.iter().for_each(|place| self.store(argument, place, &self.memory[parameter].clone()));
        }
        Ok(result)
    }
}
