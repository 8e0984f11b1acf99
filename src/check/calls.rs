//! Calls, and the choice between the overloads of a function.

use super::conversions::as_float;
use super::scope::{Overloads, Symbol};
use super::tree::{Expr, ExprKind, FunctionId, Storage, Type, Variable};
use super::{Checker, Dependence, VariableFacts};
use crate::builtins::{Action, Operation, Signature};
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
            Action::Lookup(lookup) => self.lookup(lookup, ty, arguments, span),
            Action::OffsetLookup(lookup) => self.offset_lookup(lookup, ty, arguments, span),
            Action::SplitWhole => self.split_whole(ty, arguments, span),
        }
    }

    /// `modf(x, whole)` is `(t = x) - (whole = trunc(t))`, which evaluates each argument once and in order.
    /// No statement need be at hand to declare `t` in, so it is a global.
    fn split_whole(&mut self, ty: BasicType, arguments: &'a [Expr<'a>], span: Span) -> Expr<'a> {
        let [x, whole] = arguments else { unreachable!("the signature has two parameters") };
        self.write(whole);
        let precision = x.precision.or(Some(self.highest_precision()));
        let variable = Variable::new("modf", x.ty, precision, Storage::Global, span);
        let id = self.add_variable(Variable { used: true, ..variable }, VariableFacts::default());
        let part = |kind| Expr { kind, ty: x.ty, precision, span };
        let kept = &*self.arena.alloc(part(ExprKind::Variable(id)));
        let truncated =
            &*self.arena.alloc(part(ExprKind::Apply(Operation::Trunc, std::slice::from_ref(kept))));
        let operands = [(kept, x), (whole, truncated)]
            .map(|(target, value)| part(ExprKind::Assign { target, operation: None, value }));
        self.has_conversions = true;
        self.apply(Operation::Subtract, ty, self.arena.alloc(operands), span)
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
            None => self.nearest_built_in(overloads.built_in, arguments),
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

    /// The arguments' types with their ints made floats, but for those that a signature wants as they are.
    fn nearest_built_in(&self, signatures: &'static [Signature], arguments: &[Expr]) -> Vec<Type> {
        let keeping = |kept: u32| -> Vec<_> {
            let is_kept = |index: usize| index < Signature::MAX_PARAMETERS && kept >> index & 1 == 1;
            (arguments.iter().enumerate())
                .map(|(index, argument)| if is_kept(index) { argument.ty } else { as_float(argument.ty) })
                .collect()
        };
        let mut choices = (0..1 << Signature::MAX_PARAMETERS).map(keeping);
        choices.find(|types| self.find_built_in(signatures, types).is_some()).unwrap_or_else(|| keeping(0))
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
        let mut known: Vec<_> = (own.chain(self.built_in_overloads(overloads.built_in, &types)))
            .take(LISTED + 1)
            .map(|parameters| format!("`({parameters})`"))
            .collect();
        known.iter_mut().skip(LISTED).for_each(|unlisted| *unlisted = "others".to_owned());
        let help = (!known.is_empty()).then(|| format!("it takes {}", known.join(" or ")));
        let error = Diagnostic::error(Code::NoOverload, format!("there is no function {call}"))
            .with_optional_help(help);
        error.with_label(
            overloads.newest.map_or(Span::default(), |id| self.functions.list[id].span),
            "declared here",
        )
    }

    /// The parameters of the signatures that this shader can use. A texture function has many, so if some are for the
    /// sampler that was given, only those are listed.
    fn built_in_overloads(&self, signatures: &[Signature], given: &[Type]) -> Vec<String> {
        let usable = signatures.iter().filter(|it| {
            it.availability.includes(self.version, self.stage) && self.is_enabled(it.availability.extension)
        });
        let sampler = given.first().and_then(|ty| ty.basic());
        match sampler.filter(|&ty| ty.is_sampler() && usable.clone().any(|it| it.starts_with(ty))) {
            Some(sampler) => (usable.filter(|it| it.starts_with(sampler)))
                .map(|it| format!("{sampler}, {}", it.notation[1..].join(", ")))
                .collect(),
            None => usable.map(|it| it.notation.join(", ")).collect(),
        }
    }
}

fn find_signature(
    signatures: &'static [Signature],
    types: &[Type],
    version: Version,
    stage: Stage,
) -> Option<(&'static Signature, BasicType)> {
    let mut basic = [BasicType::Float; Signature::MAX_PARAMETERS];
    let basic = basic.get_mut(..types.len()).filter(|_| !signatures.is_empty())?;
    for (basic, ty) in basic.iter_mut().zip(types) {
        *basic = ty.basic()?;
    }
    let mut available = signatures.iter().filter(|signature| signature.availability.includes(version, stage));
    available.find_map(|signature| Some((signature, signature.accept(basic)?)))
}
