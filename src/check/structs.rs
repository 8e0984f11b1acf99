//! Struct types, and the lists of members that uniform blocks have too.

use super::Checker;
use super::layout::BlockLayout;
use super::qualifiers::Role;
use super::scope::Symbol;
use super::tree::{Element, Member, Struct, StructId, Type};
use crate::builtins::DEPTH_RANGE_TYPE;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::il::DEPTH_RANGE_MEMBERS;
use crate::il::verify::MAX_STRUCT_DEPTH;
use crate::syntax::ast::{self, Identifier, List};
use crate::{BasicType, ScalarKind};
use bumpalo::collections::Vec as ArenaVec;

/// How a struct's members are found by name.
#[derive(Clone, Copy)]
enum MemberNames<'a> {
    /// Each member's name and index, sorted by name.
    Declared(&'a [(Identifier, u32)]),
    /// The struct is that of `gl_DepthRange`. The source need not mention its members, so they are found by
    /// their text.
    DepthRange,
}

/// What the checker knows of a struct, beyond what the tree says.
pub(super) struct StructFacts<'a> {
    members: MemberNames<'a>,
    has_array: bool,
    /// One of its own members is made of ints or uints.
    pub has_integers: bool,
    /// Each member is a number, a vector of numbers or a matrix.
    pub holds_only_numbers: bool,
    /// It lists the members of a uniform block.
    is_block: bool,
    /// How many levels of structs it has, counting itself.
    depth: u32,
    pub span: Span,
}

impl<'a> Checker<'a, '_> {
    fn facts_of(&self, ty: Type) -> Option<&StructFacts<'a>> {
        let Element::Struct(id) = ty.element else { return None };
        Some(&self.struct_facts[id])
    }

    /// Whether a type is an array, or has one inside.
    pub(super) fn has_array(&self, ty: Type) -> bool {
        ty.length > 0 || self.facts_of(ty).is_some_and(|facts| facts.has_array)
    }

    pub(super) fn has_sampler(&self, ty: Type) -> bool {
        ty.has_sampler(&self.structs)
    }

    /// Whether a type is that of a uniform block, or of an array of them.
    pub(super) fn is_block(&self, ty: Type) -> bool {
        self.facts_of(ty).is_some_and(|facts| facts.is_block)
    }

    /// The index of a struct's member.
    pub(super) fn find_member(&self, id: StructId, name: Identifier) -> Option<u32> {
        match self.struct_facts[id].members {
            MemberNames::Declared(members) => {
                let found = members.binary_search_by_key(&name.name, |(member, _)| member.name).ok()?;
                Some(members[found].1)
            }
            MemberNames::DepthRange => {
                let text = self.names.text(name.name);
                DEPTH_RANGE_MEMBERS.iter().position(|&member| member == text).map(|index| index as u32)
            }
        }
    }

    pub(super) fn define_struct(&mut self, definition: &ast::Struct<'a>, span: Span) -> Element {
        let name = definition.name.map_or("", |name| self.new_name(name));
        let id = self.define_members(name, &definition.members, None, span);
        if let Some(name) = definition.name {
            self.declare(name, id.map_or(Symbol::Error, Symbol::Struct));
        }
        id.map_or(Element::Error, Element::Struct)
    }

    /// Makes a struct of these members, unless one is in error. They are a uniform block's if there is a layout.
    pub(super) fn define_members(
        &mut self,
        name: &'a str,
        declarations: &List<'a, &'a ast::Declaration<'a>>,
        block: Option<BlockLayout>,
        span: Span,
    ) -> Option<StructId> {
        let (role, owner) =
            if block.is_some() { (Role::BlockMember, "block") } else { (Role::Member, "struct") };
        let count = declarations.iter().count();
        let mut members = ArenaVec::with_capacity_in(count, self.arena);
        let mut by_name = ArenaVec::with_capacity_in(count, self.arena);
        let (mut components, mut is_valid) = (0_u32, true);
        for declaration in declarations.iter() {
            let qualified = self.qualified(declaration.ty, role);
            let precision = self.precision_of(&qualified);
            let row_major =
                block.is_some_and(|layout| self.block_layout(layout, qualified.layout, true).row_major);
            if !declaration.has_first {
                self.log.error(Code::Syntax, qualified.span, format!("a {owner}'s member needs a name"));
                is_valid = false;
            }
            if block.is_some() && self.has_sampler(Type::of(qualified.element)) {
                let error = Diagnostic::error(Code::InvalidType, "a uniform block cannot hold a sampler");
                self.log.report(error.at(qualified.span).with_help("declare it as a `uniform` of its own"));
            }
            for declarator in declaration.declarators.iter() {
                if let Some(value) = declarator.value {
                    self.log.error(
                        Code::Syntax,
                        value.span,
                        format!("a {owner}'s member cannot have an initialiser"),
                    );
                }
                let (name, ty) =
                    (self.new_name(declarator.name), self.declared_type(&qualified, declarator.length));
                by_name.push((declarator.name, members.len() as u32));
                members.push(Member { name, ty, precision, offset: components, row_major });
                components = components.saturating_add(ty.components(&self.structs));
                is_valid &= !ty.is_error();
            }
        }
        by_name.sort_unstable_by_key(|&(member, index)| (member.name, index));
        for pair in by_name.windows(2).filter(|pair| pair[0].0.name == pair[1].0.name) {
            self.log.report(self.redeclaration(Code::VariableRedefined, pair[1].0, pair[0].0.span));
        }
        let names = MemberNames::Declared(by_name.into_bump_slice());
        let facts = StructFacts { is_block: block.is_some(), ..self.survey_members(&members, names, span) };
        // A block is no level for the device's limit, but it is one for the IL's.
        let limit = self.options.limits.struct_nesting.min(MAX_STRUCT_DEPTH);
        if facts.depth > (limit + u32::from(facts.is_block)).min(MAX_STRUCT_DEPTH) {
            self.log.past_limit(span, "structs are nested too deeply", "struct_nesting", limit);
        }
        let (has_sampler, members) =
            (members.iter().any(|member| self.has_sampler(member.ty)), members.into_bump_slice());
        (is_valid && self.fits(components, span))
            .then(|| self.add_struct(Struct { name, members, components, has_sampler }, facts))
    }

    fn survey_members(&self, members: &[Member], names: MemberNames<'a>, span: Span) -> StructFacts<'a> {
        let mut facts = StructFacts {
            members: names,
            has_array: false,
            has_integers: false,
            holds_only_numbers: true,
            is_block: false,
            depth: 1,
            span,
        };
        for &Member { ty, .. } in members {
            let kind = ty.basic().map(BasicType::kind);
            facts.has_array |= self.has_array(ty);
            facts.has_integers |= kind.is_some_and(ScalarKind::is_integer);
            facts.holds_only_numbers &=
                matches!(kind, Some(ScalarKind::Float | ScalarKind::Int | ScalarKind::Uint));
            facts.depth = facts.depth.max(self.facts_of(ty).map_or(0, |inner| inner.depth) + 1);
        }
        facts
    }

    fn add_struct(&mut self, structure: Struct<'a>, facts: StructFacts<'a>) -> StructId {
        self.structs.push(structure);
        self.struct_facts.push(facts);
        StructId(self.structs.len() as u32 - 1)
    }

    /// The one built-in struct, which is made when it is first needed.
    pub(super) fn depth_range_struct(&mut self) -> StructId {
        if let Some(index) =
            self.struct_facts.iter().position(|facts| matches!(facts.members, MemberNames::DepthRange))
        {
            return StructId(index as u32);
        }
        let (ty, precision) = (BasicType::Float.into(), Some(self.highest_precision()));
        let members = [0, 1, 2].map(|offset| Member {
            name: DEPTH_RANGE_MEMBERS[offset as usize],
            ty,
            precision,
            offset,
            row_major: false,
        });
        let members = &*self.arena.alloc(members);
        let structure = Struct { name: DEPTH_RANGE_TYPE, members, components: 3, has_sampler: false };
        self.add_struct(structure, self.survey_members(members, MemberNames::DepthRange, Span::default()))
    }
}
