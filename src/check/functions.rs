//! Declarations and definitions of functions, and the graph of their calls.

use super::qualifiers::Role;
use super::scope::{Overloads, Symbol};
use super::tree::{Element, Function, FunctionId, Storage, Type, Variable, VariableId};
use super::{Checker, Facts};
use crate::Precision;
use crate::builtins;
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

type Call = (FunctionId, Span);

/// What the checker knows of a function, beyond what the tree says.
pub(super) struct FunctionFacts<'a> {
    pub parameters: &'a [Parameter],
    /// The overload declared before it.
    pub older: Option<FunctionId>,
    /// Where its prototype is, if it has one apart from its definition.
    prototype: Option<Span>,
    calls: &'a [Call],
    /// Of its own body.
    depth: u32,
}

pub(super) struct Functions<'a> {
    pub list: ArenaVec<'a, Function<'a>>,
    pub facts: ArenaVec<'a, FunctionFacts<'a>>,
    pub by_signature: FxHashMap<(Name, &'a [Type]), FunctionId>,
    /// Those of the globals' initialisers, then those of the body being checked.
    pub calls: ArenaVec<'a, Call>,
    /// Once it has a body.
    pub main: Option<FunctionId>,
    initializer_depth: u32,
}

impl<'a> Functions<'a> {
    pub fn new(arena: &'a Bump) -> Functions<'a> {
        Functions {
            list: ArenaVec::with_capacity_in(8, arena),
            facts: ArenaVec::with_capacity_in(8, arena),
            by_signature: FxHashMap::default(),
            calls: ArenaVec::new_in(arena),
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

/// How far the search of the call graph has got with a function.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    Open,
    /// With its depth through its calls.
    Done(u32),
}

impl<'a> Checker<'a, '_> {
    /// A prototype, or with a body a definition.
    pub(super) fn function(
        &mut self,
        prototype: &ast::Prototype<'a>,
        body: Option<&ast::Stmt<'a>>,
        depth: u32,
    ) {
        let (name, span) = (self.new_name(prototype.name), prototype.name.span);
        let qualified = self.qualified(prototype.result, Role::Result);
        let (result, precision) = (Type::of(qualified.element), self.precision_of(&qualified));
        if let Some(why) = self.why_opaque(result).filter(|_| result.element != Element::Void) {
            let code = if self.has_array(result) { Code::ArrayResult } else { Code::InvalidType };
            self.log.error(
                code,
                qualified.span,
                format!("a function cannot return `{}`, which {why}", self.type_name(result)),
            );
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
        let (place, first_call) = (id.0 as usize, self.functions.calls.len());
        self.functions.list[place] =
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

        self.functions.list[place].body = Some(body);
        self.functions.facts[place].calls = self.arena.alloc_slice_copy(&self.functions.calls[first_call..]);
        self.functions.facts[place].depth = depth;
        self.functions.calls.truncate(first_call);
        if name == "main" {
            self.functions.main = Some(id);
        }
    }

    fn parameter(&mut self, parameter: &ast::Parameter<'a>) -> Parameter {
        let qualified = self.qualified(parameter.ty, Role::Parameter);
        let (ty, precision) =
            (self.declared_type(&qualified, parameter.length), self.precision_of(&qualified));
        parameter.name.map(|name| self.new_name(name));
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
        let variable = Variable { name, ty, precision, storage, invariant: false, used: false, span };
        let id = self.add_variable(variable, Facts { is_const_parameter: is_const, ..Facts::default() });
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
            let facts = &mut self.functions.facts[known.0 as usize];
            facts.prototype = facts.prototype.or(prototype);
            return known;
        }
        let (built_in, older) = match self.symbols.find_in_this_scope(name.name).map(|binding| binding.symbol)
        {
            Some(Symbol::Functions(overloads)) => (overloads.built_in, overloads.newest),
            _ => (builtins::signatures(function.name, self.version), None),
        };
        if self
            .find_built_in(built_in, types)
            .is_some_and(|(signature, _)| self.is_enabled(signature.availability.extension))
        {
            let message = format!("`{}` is a built-in function with these parameters", function.name);
            let error = Diagnostic::error(Code::FunctionRedefined, message).at(name.span);
            self.log.forgive(
                self.options.leniency.builtin_redefinition,
                error.with_help("give yours another name"),
            );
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

    fn compare_with_earlier(
        &mut self,
        id: FunctionId,
        new: &Function,
        parameters: &[Parameter],
        has_body: bool,
    ) {
        let (old, facts) = (&self.functions.list[id.0 as usize], &self.functions.facts[id.0 as usize]);
        let qualifiers = |parameter: &Parameter| (parameter.storage, parameter.is_const);
        let (code, what, first) = match facts.prototype {
            _ if has_body && old.body.is_some() => {
                (Code::FunctionRedefined, "is already defined with these parameters", old.span)
            }
            Some(prototype) if !has_body => {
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

    /// Reports recursion and missing bodies, and bounds the depth of the shader with its calls inlined.
    pub(super) fn check_calls(&mut self) -> u32 {
        let visits = self.arena.alloc_slice_fill_copy(self.functions.list.len(), Visit::NotYet);
        let main = self.functions.main.map(|main| (main, Span::default()));
        let roots = self.arena.alloc_slice_copy(&self.functions.calls);
        let mut depth = self.functions.initializer_depth;
        for &call in &*roots {
            depth = depth.max(self.functions.initializer_depth + self.visit(call, visits, true));
        }
        let all = (0..visits.len() as u32).map(|place| (FunctionId(place), Span::default()));
        for (call, is_reachable) in
            main.map(|call| (call, true)).into_iter().chain(all.map(|call| (call, false)))
        {
            depth = depth.max(self.visit(call, visits, is_reachable));
        }
        depth
    }

    /// Searches depth first from one call, without recursing itself, and gives that call's depth.
    fn visit(&mut self, root: Call, visits: &mut [Visit], is_reachable: bool) -> u32 {
        // Each open function, the calls that it has yet to follow, and its deepest callee so far.
        let mut path: Vec<(usize, &[Call], u32)> = Vec::new();
        let mut next = Some(root);
        loop {
            let depth = match next {
                Some((FunctionId(place), span)) => {
                    let (place, function) = (place as usize, &self.functions.list[place as usize]);
                    let error = |code, what| {
                        let error = Diagnostic::error(code, format!("`{}` {what}", function.name));
                        error.at(span).with_label(function.span, "declared here")
                    };
                    match visits[place] {
                        Visit::Done(depth) => depth,
                        Visit::Open => {
                            self.log.report(error(
                                Code::Recursion,
                                "is called from within itself, which GLSL does not allow",
                            ));
                            0
                        }
                        Visit::NotYet => {
                            if is_reachable && function.body.is_none() {
                                self.log.report(error(Code::MissingBody, "is called, but never defined"));
                            }
                            visits[place] = Visit::Open;
                            path.push((place, self.functions.facts[place].calls, 0));
                            0
                        }
                    }
                }
                None => {
                    let (place, _, deepest) = path.pop().expect("a function is open");
                    let (depth, limit) = (
                        self.functions.facts[place].depth.saturating_add(deepest),
                        self.options.limits.nesting,
                    );
                    if depth > limit && !self.log.is_stopped() {
                        let what = "statements, expressions and calls are nested too deeply in this";
                        self.log.past_limit(self.functions.list[place].span, what, "nesting", limit);
                    }
                    visits[place] = Visit::Done(depth);
                    depth
                }
            };
            let Some((_, calls, deepest)) = path.last_mut() else { return depth };
            *deepest = depth.max(*deepest);
            next = calls.split_off_first().copied();
        }
    }
}
