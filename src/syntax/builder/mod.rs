//! The grammar's actions: they make the tree's nodes, and measure its depth as they go.

mod declarations;
mod expressions;
mod statements;

use super::ast::*;
use super::names::Names;
use super::preprocessor::Preprocessed;
use super::token::Token;
use crate::diagnostic::Log;
use bumpalo::Bump;

type Node<'a> = &'a Expr<'a>;

pub(super) type Terminal<'a> = &'a Token;

pub(super) struct Builder<'a, 'b> {
    arena: &'a Bump,
    names: &'a Names<'a>,
    pub log: &'b mut Log,
    nesting_limit: u32,
    /// The depth of the deepest expression in the item being parsed.
    deepest_expression: u32,
    pub deepest_item: u32,
    /// After a syntax error, the terminals that the parser could have taken.
    pub expected: &'static [&'static str],
}

impl<'a, 'b> Builder<'a, 'b> {
    pub fn new(input: &'a Preprocessed<'a>, log: &'b mut Log, nesting_limit: u32) -> Self {
        let Preprocessed { arena, names, .. } = input;
        Builder { arena, names, log, nesting_limit, deepest_expression: 0, deepest_item: 0, expected: &[] }
    }

    #[inline]
    pub fn keep<T>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    #[inline]
    pub fn list<T>(&self, only: T) -> List<'a, T> {
        List::of(only, self.arena)
    }

    #[inline]
    pub fn add<T>(&self, list: List<'a, T>, item: T) -> List<'a, T> {
        list.join(self.list(item))
    }

    pub fn add_item(&mut self, items: List<'a, Item<'a>>, kind: ItemKind<'a>) -> List<'a, Item<'a>> {
        let (statements, span) = match kind {
            ItemKind::Function(prototype, body) => (body.map_or(1, |body| body.depth), prototype.name.span),
            ItemKind::Declaration(&Declaration { ty, .. })
            | ItemKind::Precision(ty)
            | ItemKind::DefaultLayout(ty) => (1, ty.span),
            ItemKind::UniformBlock(block) => (1, block.name.span),
            ItemKind::Semicolon(span) => (1, span),
        };
        let depth = statements + std::mem::take(&mut self.deepest_expression);
        if depth > self.nesting_limit {
            let what = "statements and expressions are nested too deeply in this";
            self.log.past_limit(span, what, "nesting", self.nesting_limit);
        }
        self.deepest_item = self.deepest_item.max(depth);
        self.add(items, Item { kind, depth })
    }
}
