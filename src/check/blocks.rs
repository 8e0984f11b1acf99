//! Uniform blocks (section 4.3.7 of GLSL ES 3.00).

use super::arrays::Length;
use super::layout::BlockLayout;
use super::qualifiers::Role;
use super::scope::Symbol;
use super::tree::{Element, Expr, ExprKind, Storage, Type, UniformBlock, Variable, VariableId};
use super::{Checker, VariableFacts, versions};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::Qualifier;
use crate::syntax::ast::{self, Declarator};

impl<'a> Checker<'a, '_> {
    /// Obeys `layout(..) uniform;`.
    pub(super) fn set_default_layout(&mut self, head: &ast::Type<'a>) {
        if head.qualifiers.iter().all(|written| written.kind != Qualifier::Layout) {
            return self.log.error(Code::Syntax, head.span, "expected a type, found `;`");
        }
        self.default_layout = self.block_head(head);
    }

    /// The layout that the qualifiers before a block's name give it.
    fn block_head(&mut self, head: &ast::Type<'a>) -> BlockLayout {
        let qualified = self.qualified(head, Role::Block);
        if let (None, Some(layout), Some(_)) = (qualified.storage, qualified.layout, head.qualifiers.only()) {
            self.log.error(Code::Qualifier, layout.span, "expected `uniform` after this");
        }
        self.block_layout(self.default_layout, qualified.layout, false)
    }

    pub(super) fn uniform_block(&mut self, block: &ast::UniformBlock<'a>) {
        let span = block.name.span;
        if !self.is_300() {
            self.log.report(versions::lacking("uniform blocks", "declare each member as a `uniform`", span));
        }
        let (layout, name) = (self.block_head(block.head), self.new_name(block.name));
        let members = self.define_members(name, &block.members, Some(layout), span);
        let length = block.instance.map_or(Some(0), |instance| self.instances(instance));
        let ty = members
            .zip(length)
            .map_or(Type::ERROR, |(id, length)| Type { element: Element::Struct(id), length });
        let variable =
            self.add_variable(Variable::new(name, ty, None, Storage::Block, span), VariableFacts::default());
        let instance = block.instance.map(|instance| self.new_name(instance.name));
        self.uniform_blocks.push(UniformBlock { variable, instance, packing: layout.packing });

        self.declare(block.name, Symbol::Block);
        if let Some(instance) = block.instance {
            return self.declare(instance.name, Symbol::Variable(variable));
        }
        let declarators = block.members.iter().flat_map(|declaration| declaration.declarators.iter());
        for (index, declarator) in (0..).zip(declarators) {
            self.declare(declarator.name, Symbol::BlockMember(variable, index));
        }
    }

    /// The length of an array of blocks, or 0 for a single one; `None` after an error.
    fn instances(&mut self, instance: &Declarator<'a>) -> Option<u32> {
        if let Some(value) = instance.value {
            let error =
                Diagnostic::error(Code::UniformInitializer, "a uniform block cannot have an initialiser");
            self.log.report(error.at(value.span));
        }
        match instance.length.map_or(Length::None, |length| self.length(length)) {
            Length::None => return Some(0),
            // Each element is a block of its own, so the limit on a variable's size is for one of them.
            Length::Given(length, span) => return self.fits(length, span).then_some(length),
            Length::Open(span) => self.missing_length(span),
            Length::Error => {}
        }
        None
    }

    /// A member of a block that has no instance name, named on its own.
    pub(super) fn block_member(&mut self, block: VariableId, index: u32, span: Span) -> Expr<'a> {
        let block = self.variable(block, span);
        let Element::Struct(id) = block.ty.element else { return Expr::error(span) };
        let member = &self.structs[id].members[index as usize];
        Expr {
            kind: ExprKind::Member(self.arena.alloc(block), index),
            ty: member.ty,
            precision: member.precision,
            span,
        }
    }
}
