//! Cuts a failing program down, one small change at a time, while it goes on failing.

use super::tree::{Expression, Node, Program, Statement};

pub fn shrink(mut program: Program, still_fails: impl Fn(&Program) -> bool) -> Program {
    loop {
        let (mut place, mut has_shrunk) = (0, false);
        while let Some(smaller) = changed(&program, place) {
            if still_fails(&smaller) {
                (program, has_shrunk) = (smaller, true);
            } else {
                place += 1;
            }
        }
        if !has_shrunk {
            return program;
        }
    }
}

/// The program after one of its possible changes, unless there are not that many.
fn changed(program: &Program, place: usize) -> Option<Program> {
    let (mut program, mut chooser) = (program.clone(), Chooser { to_skip: place });
    let is_changed = program.functions.iter_mut().rev().any(|function| {
        chooser.block(&mut function.body)
            || function.result.iter_mut().any(|result| chooser.expression(result))
    });
    is_changed.then_some(program)
}

/// Each method says whether it made the change.
struct Chooser {
    to_skip: usize,
}

impl Chooser {
    fn takes(&mut self) -> bool {
        self.to_skip = self.to_skip.wrapping_sub(1);
        self.to_skip == usize::MAX
    }

    /// Drops a statement, or puts one of its blocks in its place. A loop's header stays, so that it ends.
    fn block(&mut self, statements: &mut Vec<Statement>) -> bool {
        for place in (0..statements.len()).rev() {
            let replacements = match &statements[place] {
                Statement::If(_, then, otherwise) => vec![&[][..], then, otherwise],
                Statement::Loop(looped) => vec![&[][..], &looped.prelude, &looped.body],
                Statement::Switch(_, sections) => {
                    [&[][..]].into_iter().chain(sections.iter().map(|it| &*it.body)).collect()
                }
                _ => vec![&[][..]],
            };
            if let Some(replacement) = replacements.into_iter().find(|_| self.takes()).map(<[_]>::to_vec) {
                statements.splice(place..=place, replacement);
                return true;
            }
        }
        statements.iter_mut().any(|statement| match statement {
            Statement::Declare(_, Some(value))
            | Statement::Evaluate(value)
            | Statement::Aside(value)
            | Statement::Return(Some(value)) => self.expression(value),
            Statement::If(test, then, otherwise) => {
                self.block(then) || self.block(otherwise) || self.expression(test)
            }
            Statement::Loop(looped) => self.block(&mut looped.body) || self.block(&mut looped.prelude),
            Statement::Switch(selector, sections) => {
                sections.iter_mut().any(|section| self.block(&mut section.body)) || self.expression(selector)
            }
            _ => false,
        })
    }

    /// Replaces an expression by 1 or by an operand.
    fn expression(&mut self, expression: &mut Expression) -> bool {
        let ty = expression.ty;
        let one = (ty.is_basic() && !matches!(expression.node, Node::Literal(_)))
            .then(|| Expression::literal(ty, 1));
        let operands = expression.operands.iter().filter(|operand| operand.ty == ty);
        match one.iter().chain(operands).find(|_| self.takes()).cloned() {
            Some(simpler) => *expression = simpler,
            None => return expression.operands.iter_mut().any(|operand| self.expression(operand)),
        }
        true
    }
}
