//! The symbol table: nested scopes in the arena, each with its default precisions.

use super::tree::{FunctionId, StructId, VariableId};
use crate::builtins::Signature;
use crate::diagnostic::Span;
use crate::syntax::Name;
use crate::{BasicType, Precision, ScalarKind, Stage, Version};
use bumpalo::Bump;
use std::cell::Cell;

#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Variable(VariableId),
    /// A member, by its index, of a uniform block that has no instance name.
    BlockMember(VariableId, u32),
    /// A uniform block's own name, which is only reserved.
    Block,
    Struct(StructId),
    Type(BasicType),
    Functions(Overloads),
    /// A name that has been reported as undeclared.
    Error,
}

#[derive(Clone, Copy)]
pub(super) struct Overloads {
    pub built_in: &'static [Signature],
    /// The last overload that the shader declared. Each leads to the one before, by `FunctionFacts::older`.
    pub newest: Option<FunctionId>,
}

pub(super) struct Binding<'a> {
    pub symbol: Symbol,
    pub span: Span,
    name: Name,
    /// How deep its scope is: 1 for the global scope, and 0 for built-in names, which lie outside it.
    level: u32,
    /// What the name meant before.
    hidden: Option<&'a Binding<'a>>,
    /// The binding that was made before it in the same scope.
    older: Option<&'a Binding<'a>>,
}

/// Indexed by `BasicType as usize`. Only `float`, `int` and the samplers have an entry.
type DefaultPrecisions = [Option<Precision>; BasicType::ALL.len()];

struct Scope<'a> {
    parent: Option<&'a Scope<'a>>,
    level: u32,
    precisions: Cell<DefaultPrecisions>,
    newest: Cell<Option<&'a Binding<'a>>>,
}

pub(super) struct SymbolTable<'a> {
    arena: &'a Bump,
    /// What each name means now, so that looking one up takes no search.
    visible: &'a mut [Option<&'a Binding<'a>>],
    scope: &'a Scope<'a>,
}

/// The type whose default precision a type takes: `vec3` takes that of `float`.
#[inline]
pub(super) fn precision_source(ty: BasicType) -> Option<BasicType> {
    match ty.kind() {
        ScalarKind::Bool => None,
        ScalarKind::Float => Some(BasicType::Float),
        ScalarKind::Int | ScalarKind::Uint => Some(BasicType::Int),
        ScalarKind::Sampler => Some(ty),
    }
}

/// The default precisions before any `precision` statement (section 4.5.3).
const fn predeclared_precisions(float: Option<Precision>, int: Precision) -> DefaultPrecisions {
    let mut precisions = [None; BasicType::ALL.len()];
    precisions[BasicType::Float as usize] = float;
    precisions[BasicType::Int as usize] = Some(int);
    let mut types = BasicType::ALL;
    while let [ty, rest @ ..] = types {
        if let Some(sampler) = ty.sampler() {
            precisions[*ty as usize] = sampler.default_precision;
        }
        types = rest;
    }
    precisions
}

impl<'a> SymbolTable<'a> {
    /// A table for this many names, in the global scope.
    pub fn new(arena: &'a Bump, names: usize, stage: Stage, version: Version) -> SymbolTable<'a> {
        let mut precisions = match stage {
            Stage::Vertex => const { predeclared_precisions(Some(Precision::High), Precision::High) },
            Stage::Fragment => const { predeclared_precisions(None, Precision::Medium) },
        };
        if version >= Version::Es300 {
            // It was their extensions that gave them one.
            precisions[BasicType::Sampler3D as usize] = None;
            precisions[BasicType::Sampler2DShadow as usize] = None;
        }
        let scope =
            Scope { parent: None, level: 1, precisions: Cell::new(precisions), newest: Cell::new(None) };
        SymbolTable { arena, visible: arena.alloc_slice_fill_copy(names, None), scope: arena.alloc(scope) }
    }

    pub fn enter(&mut self) {
        let parent = self.scope;
        let (level, precisions) = (parent.level + 1, parent.precisions.clone());
        self.scope =
            self.arena.alloc(Scope { parent: Some(parent), level, precisions, newest: Cell::new(None) });
    }

    pub fn leave(&mut self) {
        for binding in std::iter::successors(self.scope.newest.get(), |binding| binding.older) {
            self.visible[binding.name] = binding.hidden;
        }
        self.scope = self.scope.parent.expect("the global scope is never left");
    }

    pub fn is_global(&self) -> bool {
        self.scope.parent.is_none()
    }

    pub fn find(&self, name: Name) -> Option<&'a Binding<'a>> {
        self.visible[name]
    }

    pub fn find_in_this_scope(&self, name: Name) -> Option<&'a Binding<'a>> {
        self.find(name).filter(|binding| binding.level == self.scope.level)
    }

    pub fn bind(&mut self, name: Name, symbol: Symbol, span: Span) {
        let (level, hidden, older) = (self.scope.level, self.find(name), self.scope.newest.get());
        let binding = &*self.arena.alloc(Binding { symbol, span, name, level, hidden, older });
        self.scope.newest.set(Some(binding));
        self.visible[name] = Some(binding);
    }

    /// Gives a name that means nothing a meaning outside every scope.
    pub fn bind_outermost(&mut self, name: Name, symbol: Symbol) {
        let binding = Binding { symbol, span: Span::default(), name, level: 0, hidden: None, older: None };
        self.visible[name] = Some(self.arena.alloc(binding));
    }

    /// The names that the shader has declared, from the innermost scope out.
    pub fn declared_names(&self) -> impl Iterator<Item = Name> {
        std::iter::successors(Some(self.scope), |scope| scope.parent)
            .flat_map(|scope| std::iter::successors(scope.newest.get(), |binding| binding.older))
            .map(|binding| binding.name)
    }

    pub fn default_precision(&self, ty: BasicType) -> Option<Precision> {
        self.scope.precisions.as_array_of_cells()[precision_source(ty)? as usize].get()
    }

    pub fn set_default_precision(&mut self, ty: BasicType, precision: Precision) {
        if let Some(source) = precision_source(ty) {
            self.scope.precisions.as_array_of_cells()[source as usize].set(Some(precision));
        }
    }
}
