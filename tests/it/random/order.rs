//! Finds expressions whose value depends on an order of evaluation that the language leaves open.

use super::tree::{Expression, Loop, Node, Program, Statement};
use std::collections::BTreeSet;

/// The variables that something may read or write, and those that it may write.
#[derive(Clone, Default)]
pub struct Effects {
    touched: BTreeSet<usize>,
    written: BTreeSet<usize>,
}

impl Effects {
    fn then(mut self, other: Effects) -> Effects {
        self.touched.extend(other.touched);
        self.written.extend(other.written);
        self
    }

    fn beside(self, other: Effects) -> Option<Effects> {
        (self.written.is_disjoint(&other.touched) && other.written.is_disjoint(&self.touched))
            .then(|| self.then(other))
    }

    fn writing(variable: Option<usize>) -> Effects {
        Effects { touched: variable.into_iter().collect(), written: variable.into_iter().collect() }
    }
}

/// `calls` has each earlier function's effects on globals. `None` if the order matters.
pub fn of_expression(program: &Program, calls: &[Effects], expression: &Expression) -> Option<Effects> {
    let operands = expression.operands.iter().map(|operand| of_expression(program, calls, operand));
    let mut operands = operands.collect::<Option<Vec<_>>>()?.into_iter();
    let all = match expression.node {
        Node::Sequenced(_) | Node::Conditional => operands.fold(Effects::default(), Effects::then),
        _ => operands.try_fold(Effects::default(), Effects::beside)?,
    };
    Some(match expression.node {
        Node::Variable(variable) => Effects { touched: [variable].into(), ..all },
        Node::Assign(_) | Node::Step { .. } => all.then(Effects::writing(expression.operands[0].root())),
        Node::Modf => all.then(Effects::writing(expression.operands[1].root())),
        Node::Call(function) => {
            let pairs = program.functions[function].parameters.iter().zip(&expression.operands);
            let mut copied_out =
                pairs.filter(|(parameter, _)| program.variables[**parameter].qualifier.ends_with("out"));
            let copies = copied_out.try_fold(Effects::default(), |copies, (_, argument)| {
                copies.beside(Effects::writing(argument.root()))
            })?;
            all.then(calls[function].clone()).then(copies)
        }
        _ => all,
    })
}

/// The effects of each function on globals, or `None` if the order matters anywhere.
pub fn of_functions(program: &Program) -> Option<Vec<Effects>> {
    let mut calls = Vec::new();
    for function in &program.functions {
        let result = function.result.clone().map(Statement::Evaluate);
        let mut effects =
            of_block(program, &calls, &function.body)?.then(of_block(program, &calls, result.as_slice())?);
        effects.touched.split_off(&program.globals);
        effects.written.split_off(&program.globals);
        calls.push(effects);
    }
    Some(calls)
}

fn of_block(program: &Program, calls: &[Effects], statements: &[Statement]) -> Option<Effects> {
    let mut effects = Effects::default();
    for statement in statements {
        let (expressions, blocks): (Vec<&Expression>, Vec<&[Statement]>) = match statement {
            Statement::Declare(_, value) | Statement::Return(value) => (value.iter().collect(), vec![]),
            Statement::Evaluate(value) | Statement::Aside(value) => (vec![value], vec![]),
            Statement::If(test, then, otherwise) => (vec![test], vec![then, otherwise]),
            Statement::Loop(looped) => {
                let Loop { start, prelude, test, step, body, .. } = &**looped;
                ([start, test].into_iter().chain(step).collect(), vec![prelude, body])
            }
            Statement::Switch(selector, sections) => {
                (vec![selector], sections.iter().map(|it| &*it.body).collect())
            }
            Statement::Break | Statement::Continue | Statement::Discard => continue,
        };
        for expression in expressions {
            effects = effects.then(of_expression(program, calls, expression)?);
        }
        for block in blocks {
            effects = effects.then(of_block(program, calls, block)?);
        }
    }
    Some(effects)
}
