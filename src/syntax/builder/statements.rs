//! Statements.

use super::{Builder, Node, Terminal};
use crate::syntax::ast::*;
use crate::syntax::token::Kind;

impl<'a> Builder<'a, '_> {
    pub fn leaf(&self, kind: StmtKind<'a>) -> &'a Stmt<'a> {
        self.keep(Stmt { kind, depth: 1 })
    }

    pub fn block(&self, statements: List<'a, &'a Stmt<'a>>) -> &'a Stmt<'a> {
        let depth = statements.iter().fold(0, |depth, statement| depth.max(statement.depth)) + 1;
        self.keep(Stmt { kind: StmtKind::Block(statements), depth })
    }

    pub fn jump(&self, keyword: Terminal) -> &'a Stmt<'a> {
        let Kind::Jump(jump) = keyword.kind else { unreachable!("the grammar passes a jump") };
        self.leaf(StmtKind::Jump(jump, keyword.span))
    }

    pub fn branch(
        &self,
        test: Node<'a>,
        then: &'a Stmt<'a>,
        otherwise: Option<&'a Stmt<'a>>,
    ) -> &'a Stmt<'a> {
        let depth = then.depth.max(otherwise.map_or(0, |otherwise| otherwise.depth)) + 1;
        self.keep(Stmt { kind: StmtKind::If(test, then, otherwise), depth })
    }

    pub fn switch(&self, keyword: Terminal, selector: Node<'a>, body: &'a Stmt<'a>) -> &'a Stmt<'a> {
        self.keep(Stmt {
            kind: StmtKind::Switch(selector, body, keyword.span),
            depth: body.depth + SWITCH_LEVELS,
        })
    }

    pub fn label(&self, keyword: Terminal, value: Option<Node<'a>>, end: Terminal) -> &'a Stmt<'a> {
        self.leaf(StmtKind::Label(value, keyword.span.to(end.span)))
    }

    pub fn loop_head(
        &self,
        keyword: Terminal,
        start: Option<&'a Stmt<'a>>,
        condition: Option<&Condition<'a>>,
        step: Option<Node<'a>>,
        end: Terminal,
    ) -> &'a LoopHead<'a> {
        let kind = match keyword.kind {
            Kind::For => LoopKind::For,
            Kind::While => LoopKind::While,
            _ => LoopKind::Do,
        };
        self.keep(LoopHead {
            kind,
            start,
            condition: condition.copied(),
            step,
            span: keyword.span.to(end.span),
        })
    }

    /// A loop counts as two levels, because the walks of the tree take more stack there.
    pub fn looped(&self, head: &'a LoopHead<'a>, body: &'a Stmt<'a>) -> &'a Stmt<'a> {
        self.keep(Stmt { kind: StmtKind::Loop(head, body), depth: body.depth + 2 })
    }

    pub fn do_loop(&self, keyword: Terminal, body: &'a Stmt<'a>, test: Node<'a>) -> &'a Stmt<'a> {
        self.looped(self.loop_head(keyword, None, Some(&Condition::Expr(test)), None, keyword), body)
    }
}
