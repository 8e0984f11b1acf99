//! Declarations and definitions of functions.

use super::arrays::Length;
use super::qualifiers::Role;
use super::scope::{Overloads, Symbol};
use super::tree::{Element, Function, FunctionId, Storage, Type, Variable, VariableId};
use super::{Checker, VariableFacts};
use crate::Precision;
use crate::builtins::{self, Signature};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::ast::{self, Identifier};
use crate::syntax::{Name, Qualifier};
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub(super) struct Parameter {
    pub ty: Type,
    pub precision: Option<Precision>,
    pub storage: Storage,
    is_const: bool,
}

/// The function that is called, and where.
pub(super) type Call = (FunctionId, Span);

/// What the checker knows of a function, beyond what the tree says.
pub(super) struct FunctionFacts<'a> {
    pub parameters: &'a [Parameter],
    /// The overload declared before it.
    pub older: Option<FunctionId>,
    /// Where its prototype is, if it has one apart from its definition.
    prototype: Option<Span>,
    /// The calls that its body makes.
    pub calls: &'a [Call],
    /// The depth of its own body, without what it calls.
    pub depth: u32,
}

pub(super) struct Functions<'a> {
    pub list: ArenaVec<'a, Function<'a>>,
    pub facts: ArenaVec<'a, FunctionFacts<'a>>,
    pub by_signature: FxHashMap<(Name, &'a [Type]), FunctionId>,
    /// The calls in the globals' initialisers, followed by those in the body being checked.
    pub calls: ArenaVec<'a, Call>,
    /// It is set once `main` has a body.
    pub main: Option<FunctionId>,
    /// The depth of the deepest declaration at global scope.
    pub initializer_depth: u32,
}

impl<'a> Functions<'a> {
    pub fn new(arena: &'a Bump) -> Functions<'a> {
        Functions {
            list: ArenaVec::with_capacity_in(8, arena),
            facts: ArenaVec::with_capacity_in(8, arena),
            // The most that a table of 8 slots holds.
            by_signature: FxHashMap::with_capacity_and_hasher(7, Default::default()),
            calls: ArenaVec::with_capacity_in(8, arena),
            main: None,
            initializer_depth: 0,
        }
    }

    pub fn note_initializer(&mut self, depth: u32) {
        self.initializer_depth = self.initializer_depth.max(depth);
    }

    pub fn finish(self) -> &'a [Function<'a>] {
        self.list.into_bump_slice()
    }
}

impl<'a> Checker<'a, '_> {
    /// Checks a prototype, or a definition if there is a body.
    pub(super) fn function(
        &mut self,
        prototype: &ast::Prototype<'a>,
        body: Option<&ast::Stmt<'a>>,
        depth: u32,
    ) {
        let (name, span) = (self.new_name(prototype.name), prototype.name.span);
        let qualified = self.qualified(prototype.result, Role::Result);
        let result = match qualified.length {
            Length::None => Type::of(qualified.element),
            length => self.value_type(&qualified, length),
        };
        let precision = self.precision_of(&qualified);
        if result.element != Element::Void {
            let code =
                if self.has_array(result) && !self.is_300() { Code::ArrayResult } else { Code::InvalidType };
            self.check_value(result, code, qualified.span, |ty, why| {
                format!("a function cannot return `{ty}`, which {why}")
            });
        }
        let parameters = prototype.parameters.map_in(self.arena, |parameter| self.parameter(parameter));
        if name == "main" && (!parameters.is_empty() || result.element != Element::Void) {
            self.log.error(Code::MainSignature, span, "`main` must be declared as `void main()`");
        }
        let function = Function { name, result, precision, parameters: &[], body: None, span };
        let id = self.declare_function(prototype.name, function, parameters, body.is_some());
        let Some(body) = body else { return };

        // As the conformance suites have it, the parameters are in the body's own scope.
        self.symbols.enter();
        let mut checked = parameters.iter();
        let variables = prototype.parameters.map_in(self.arena, |parameter| {
            self.declare_parameter(parameter, checked.next().expect("there is one for each"))
        });
        let first_call = self.functions.calls.len();
        self.functions.list[id] =
            Function { name, result, precision, parameters: variables, body: None, span };
        (self.function, self.has_return) = (Some(id), false);
        let (body, always_leaves) = self.list(|this| this.body(body));
        self.symbols.leave();
        if !always_leaves && result.element != Element::Void && !result.is_error() {
            let ty = self.type_name(result);
            let error = |what: &str| {
                Diagnostic::error(Code::MissingReturn, format!("`{name}` {what} a `{ty}`")).at(span)
            };
            self.log.report(if self.has_return {
                error("can end without returning").into_warning()
            } else {
                error("never returns")
            });
        }

        self.functions.list[id].body = Some(body);
        self.functions.facts[id].calls = self.arena.alloc_slice_copy(&self.functions.calls[first_call..]);
        self.functions.facts[id].depth = depth;
        self.functions.calls.truncate(first_call);
        if name == "main" {
            self.functions.main = Some(id);
        }
    }

    fn parameter(&mut self, parameter: &ast::Parameter<'a>) -> Parameter {
        let qualified = self.qualified(parameter.ty, Role::Parameter);
        let (ty, precision) =
            (self.declared_type(&qualified, parameter.length), self.precision_of(&qualified));
        if let Some(name) = parameter.name {
            self.new_name(name);
            parameter.ty.length.map(|length| self.require_array_types(length.span));
        }
        let storage = match qualified.direction {
            Some(Qualifier::Out) => Storage::Out,
            Some(Qualifier::InOut) => Storage::InOut,
            _ => Storage::In,
        };
        let is_const = qualified.storage.is_some();
        if storage != Storage::In && (is_const || self.has_sampler(ty)) {
            let what = if is_const { "is `const`" } else { "holds a sampler" };
            self.log.error(
                Code::Qualifier,
                qualified.span,
                format!("a parameter that {what} cannot be `out` or `inout`"),
            );
        }
        Parameter { ty, precision, storage, is_const: is_const && storage == Storage::In }
    }

    fn declare_parameter(&mut self, written: &ast::Parameter<'a>, parameter: &Parameter) -> VariableId {
        let &Parameter { ty, precision, storage, is_const } = parameter;
        let (name, span) =
            written.name.map_or(("", written.ty.span), |name| (self.names.text(name.name), name.span));
        let variable = Variable::new(name, ty, precision, storage, span);
        let facts = VariableFacts { is_read_only: is_const, ..VariableFacts::default() };
        let id = self.add_variable(variable, facts);
        if let Some(name) = written.name {
            self.declare(name, Symbol::Variable(id));
        }
        id
    }

    /// Adds an overload, or finds the prototype that this is the definition of.
    fn declare_function(
        &mut self,
        name: Identifier,
        function: Function<'a>,
        parameters: &'a [Parameter],
        has_body: bool,
    ) -> FunctionId {
        let types = &*self.arena.alloc_slice_fill_iter(parameters.iter().map(|parameter| parameter.ty));
        let id = FunctionId(self.functions.list.len() as u32);
        let known = *self.functions.by_signature.entry((name.name, types)).or_insert(id);
        let prototype = (!has_body).then_some(name.span);
        if known != id && !types.contains(&Type::ERROR) {
            self.compare_with_earlier(known, &function, parameters, has_body);
            let facts = &mut self.functions.facts[known];
            facts.prototype = facts.prototype.or(prototype);
            return known;
        }
        let (built_in, older) = match self.symbols.find_in_this_scope(name.name).map(|binding| binding.symbol)
        {
            Some(Symbol::Functions(overloads)) => (overloads.built_in, overloads.newest),
            _ => (builtins::signatures(function.name, self.version), None),
        };
        if !built_in.is_empty() {
            self.check_overload_of_built_in(name, built_in, types);
        }
        self.functions.list.push(function);
        self.functions.facts.push(FunctionFacts { parameters, older, prototype, calls: &[], depth: 0 });
        let symbol = Symbol::Functions(Overloads { built_in, newest: Some(id) });
        match older {
            Some(_) => self.symbols.bind(name.name, symbol, name.span),
            None => self.declare(name, symbol),
        }
        id
    }

    /// GLSL ES 1.00 lets a shader add to a built-in function's overloads, and 3.00 does not.
    fn check_overload_of_built_in(
        &mut self,
        name: Identifier,
        built_in: &'static [Signature],
        types: &[Type],
    ) {
        let is_usable = |signature: &Signature| {
            signature.availability.includes(self.version, self.stage)
                && self.is_enabled(signature.availability.extension)
        };
        let (code, what) =
            if self.find_built_in(built_in, types).is_some_and(|(signature, _)| is_usable(signature)) {
                (Code::FunctionRedefined, " with these parameters")
            } else if self.is_300() && built_in.iter().any(is_usable) {
                (Code::BuiltInOverloaded, ", which GLSL ES 3.00 does not let a shader overload")
            } else {
                return;
            };
        let message = format!("`{}` is a built-in function{what}", self.names.text(name.name));
        let error = Diagnostic::error(code, message).at(name.span).with_help("give yours another name");
        self.log.forgive(self.options.leniency.builtin_redefinition, error);
    }

    fn compare_with_earlier(
        &mut self,
        id: FunctionId,
        new: &Function,
        parameters: &[Parameter],
        has_body: bool,
    ) {
        let (old, facts) = (&self.functions.list[id], &self.functions.facts[id]);
        let qualifiers = |parameter: &Parameter| (parameter.storage, parameter.is_const);
        let (code, what, first) = match facts.prototype {
            _ if has_body && old.body.is_some() => {
                (Code::FunctionRedefined, "is already defined with these parameters", old.span)
            }
            Some(prototype) if !has_body && !self.is_300() => {
                (Code::FunctionRedefined, "already has this prototype", prototype)
            }
            _ if old.result != new.result && !old.result.is_error() && !new.result.is_error() => {
                (Code::ResultMismatch, "was declared with another return type", old.span)
            }
            _ if !facts.parameters.iter().map(qualifiers).eq(parameters.iter().map(qualifiers)) => {
                (Code::QualifierMismatch, "was declared with other qualifiers on its parameters", old.span)
            }
            _ if old.result == new.result && old.precision != new.precision => {
                let message = format!("`{}` was declared with another precision for its result", new.name);
                let error = Diagnostic::error(Code::ResultMismatch, message).at(new.span);
                let is_forgiven = self.options.leniency.result_precision_mismatch;
                return self.log.forgive(is_forgiven, error.with_label(old.span, "first declared here"));
            }
            _ => return,
        };
        let error = Diagnostic::error(code, format!("`{}` {what}", new.name)).at(new.span);
        self.log.report(error.with_label(first, "first declared here"));
    }
}
