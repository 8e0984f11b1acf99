//! Calls, and the choice between the overloads of a function.

use super::conversions::as_float;
use super::scope::{Overloads, Symbol};
use super::tree::{Expr, ExprKind, FunctionId, Storage, Type};
use super::{Checker, Dependence};
use crate::builtins::{Action, Signature};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::language::Version;
use crate::syntax::ast::{self, Identifier, List};
use crate::{BasicType, ScalarKind, Stage};

pub(super) type Arguments<'a> = List<'a, &'a ast::Expr<'a>>;

/// How many of a name's overloads are tried when none matches exactly.
const INEXACT_CANDIDATES: usize = 256;

impl<'a> Checker<'a, '_> {
    /// Checks each argument; `None` if one of them is in error.
    pub(super) fn arguments(&mut self, arguments: &Arguments<'a>) -> Option<&'a mut [Expr<'a>]> {
        let arguments = arguments.map_in(self.arena, |argument| self.expr(argument));
        arguments.iter().all(|argument| !argument.ty.is_error()).then_some(arguments)
    }

    pub(super) fn call(&mut self, name: Identifier, arguments: &Arguments<'a>, span: Span) -> Expr<'a> {
        let symbol = self.look_up(name);
        let Some(arguments) = self.arguments(arguments) else { return Expr::error(span) };
        match symbol {
            Symbol::Functions(overloads) => self.call_overloaded(name, overloads, arguments, span),
            Symbol::Struct(id) => self.construct_struct(id, arguments, span),
            Symbol::Type(ty) => self.construct_basic(ty, arguments, span),
            Symbol::Variable(_) | Symbol::BlockMember(..) | Symbol::Block | Symbol::Error => {
                self.misused(name, "a function");
                Expr::error(span)
            }
        }
    }

    /// The signature that takes exactly these types in this stage, with its result.
    pub(super) fn find_built_in(
        &self,
        signatures: &'static [Signature],
        types: &[Type],
    ) -> Option<(&'static Signature, BasicType)> {
        find_signature(signatures, types, self.version, self.stage)
    }

    #[inline(never)]
    fn call_overloaded(
        &mut self,
        name: Identifier,
        overloads: Overloads,
        arguments: &'a mut [Expr<'a>],
        span: Span,
    ) -> Expr<'a> {
        let types = &*self.arena.alloc_slice_fill_iter(arguments.iter().map(|argument| argument.ty));
        if overloads.newest.is_some()
            && let Some(&id) = self.functions.by_signature.get(&(name.name, types))
        {
            return self.call_function(id, arguments, span);
        }
        let Some((signature, ty)) = self.find_built_in(overloads.built_in, types) else {
            return self.call_inexact(name, overloads, arguments, span);
        };
        self.require(signature.availability.extension, self.names.text(name.name), name.span);
        match signature.action {
            Action::Apply(operation) => self.apply(operation, ty, arguments, span),
            Action::Lookup(lookup) => {
                self.dependence = Dependence::Anything;
                Expr {
                    kind: ExprKind::Lookup(lookup, arguments),
                    ty: ty.into(),
                    precision: arguments[0].precision,
                    span,
                }
            }
        }
    }

    fn call_function(&mut self, id: FunctionId, arguments: &'a [Expr<'a>], span: Span) -> Expr<'a> {
        for (argument, parameter) in arguments.iter().zip(self.functions.facts[id].parameters) {
            match parameter.storage {
                Storage::In => self.check_range(argument, parameter.precision),
                _ => self.write(argument),
            }
        }
        self.functions.calls.push((id, span));
        self.dependence = Dependence::Anything;
        self.stores.note_call();
        let function = &self.functions.list[id];
        Expr { kind: ExprKind::Call(id, arguments), ty: function.result, precision: function.precision, span }
    }

    fn own_overloads(&self, overloads: Overloads) -> impl Iterator<Item = FunctionId> {
        std::iter::successors(overloads.newest, |&id| self.functions.facts[id].older).take(INEXACT_CANDIDATES)
    }

    /// Checks a call that matches no overload as it stands, but may once its ints are converted to floats.
    #[cold]
    fn call_inexact(
        &mut self,
        name: Identifier,
        overloads: Overloads,
        arguments: &'a mut [Expr<'a>],
        span: Span,
    ) -> Expr<'a> {
        let parameters = |id: FunctionId| self.functions.facts[id].parameters;
        if self.log.is_stopped()
            || self.own_overloads(overloads).flat_map(parameters).any(|it| it.ty.is_error())
        {
            return Expr::error(span);
        }
        let pairs = |id| parameters(id).iter().zip(arguments.iter());
        let nearest = (self.own_overloads(overloads))
            .filter(|&id| parameters(id).len() == arguments.len())
            .filter(|&id| {
                pairs(id).all(|(to, from)| {
                    to.ty == from.ty || to.storage == Storage::In && to.ty == as_float(from.ty)
                })
            })
            .min_by_key(|&id| pairs(id).filter(|(to, from)| to.ty != from.ty).count());
        let types: Vec<_> = match nearest {
            Some(id) => parameters(id).iter().map(|parameter| parameter.ty).collect(),
            None => arguments.iter().map(|argument| as_float(argument.ty)).collect(),
        };
        if nearest.is_none() {
            let Some((signature, ty)) = self.find_built_in(overloads.built_in, &types) else {
                self.log.report(self.no_overload(name, overloads, arguments).at(span));
                return Expr::error(span);
            };
            if let Action::Apply(operation) = signature.action
                && operation.has_int_form()
                && self.options.leniency.int_to_float
                && arguments.iter().all(|argument| as_float(argument.ty) != argument.ty)
            {
                self.log.report(self.no_overload(name, overloads, arguments).at(span).into_warning());
                return self.apply(operation, BasicType::vector(ScalarKind::Int, ty.rows()), arguments, span);
            }
        }
        for (argument, ty) in arguments.iter_mut().zip(types) {
            let Some(converted) = self.convert(*argument, ty, Code::NoOverload) else {
                return Expr::error(span);
            };
            *argument = converted;
        }
        self.call_overloaded(name, overloads, arguments, span)
    }

    fn no_overload(&self, name: Identifier, overloads: Overloads, arguments: &[Expr]) -> Diagnostic {
        const LISTED: usize = 6;
        let name = self.names.text(name.name);
        let list = |types: &mut dyn Iterator<Item = Type>| {
            types.take(32).map(|ty| self.type_name(ty)).collect::<Vec<_>>().join(", ")
        };
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty).collect();
        let call = format!("`{name}({})`", list(&mut types.iter().copied()));
        let other = if self.stage == Stage::Vertex { Stage::Fragment } else { Stage::Vertex };
        if find_signature(overloads.built_in, &types, self.version, other).is_some() {
            let help = name
                .ends_with("Lod")
                .then(|| format!("`GL_EXT_shader_texture_lod` gives fragment shaders `{name}EXT`"));
            let error = Diagnostic::error(Code::NoOverload, format!("only a {other} shader can call {call}"));
            return error.with_optional_help(help.filter(|_| !name.contains("3D")));
        }
        let own = self
            .own_overloads(overloads)
            .map(|id| list(&mut self.functions.facts[id].parameters.iter().map(|parameter| parameter.ty)));
        let built_in = (overloads.built_in.iter())
            .filter(|it| {
                it.availability.includes(self.version, self.stage)
                    && self.is_enabled(it.availability.extension)
            })
            .map(|signature| signature.notation.join(", "));
        let known: Vec<_> =
            own.chain(built_in).take(LISTED).map(|parameters| format!("`({parameters})`")).collect();
        let help = (!known.is_empty()).then(|| format!("it takes {}", known.join(" or ")));
        let error = Diagnostic::error(Code::NoOverload, format!("there is no function {call}"))
            .with_optional_help(help);
        error.with_label(
            overloads.newest.map_or(Span::default(), |id| self.functions.list[id].span),
            "declared here",
        )
    }
}

fn find_signature(
    signatures: &'static [Signature],
    types: &[Type],
    version: Version,
    stage: Stage,
) -> Option<(&'static Signature, BasicType)> {
    let mut basic = [BasicType::Float; 4];
    let basic = basic.get_mut(..types.len()).filter(|_| !signatures.is_empty())?;
    for (basic, ty) in basic.iter_mut().zip(types) {
        *basic = ty.basic()?;
    }
    let mut available = signatures.iter().filter(|signature| signature.availability.includes(version, stage));
    available.find_map(|signature| Some((signature, signature.accept(basic)?)))
}
