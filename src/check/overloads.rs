//! Calls that match no overload as they stand: what a switch can make of them.

use super::Checker;
use super::calls::find_signature;
use super::conversions::as_float;
use super::scope::Overloads;
use super::tree::{Expr, FunctionId, Storage, Type};
use crate::builtins::{self, Action, Detail, Lookup, Signature};
use crate::diagnostic::{Code, Span};
use crate::language::Version;
use crate::syntax::ast::Identifier;
use crate::{BasicType, ScalarKind, Stage};

/// How many of a name's overloads are tried when none matches exactly.
const INEXACT_CANDIDATES: usize = 256;

/// The first types that fit, of the arguments' with all their ints made floats, and then with some kept as they are.
fn converted_types(arguments: &[Expr], fit: impl Fn(&[Type]) -> bool) -> Option<Vec<Type>> {
    let keeping = |kept: u32| -> Vec<_> {
        (arguments.iter().enumerate())
            .map(|(index, argument)| if kept >> index & 1 == 1 { argument.ty } else { as_float(argument.ty) })
            .collect()
    };
    if arguments.len() > Signature::MAX_PARAMETERS {
        return None;
    }
    (0..1 << arguments.len()).map(keeping).find(|types| fit(types))
}

impl<'a> Checker<'a, '_> {
    pub(super) fn own_overloads(&self, overloads: Overloads) -> impl Iterator<Item = FunctionId> {
        std::iter::successors(overloads.newest, |&id| self.functions.facts[id].older).take(INEXACT_CANDIDATES)
    }

    /// Checks a call that matches no overload as it stands, but may once its ints are converted to floats, or with
    /// the functions of a later version.
    #[cold]
    pub(super) fn call_inexact(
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
        let given: Vec<_> = arguments.iter().map(|argument| argument.ty).collect();
        let may_borrow = self.options.leniency.version_300_features;
        let types = if let Some(id) = nearest {
            parameters(id).iter().map(|parameter| parameter.ty).collect()
        } else if let Some((signature, ty)) = self.borrowed(name, &given).filter(|_| may_borrow) {
            self.allow_from_300(self.not_in_100(name, overloads, arguments).at(span));
            return self.call_built_in(signature, ty, arguments, span);
        } else if let Some(types) =
            converted_types(arguments, |it| self.find_built_in(overloads.built_in, it).is_some())
        {
            if let Some((&Signature { action: Action::Apply(operation), .. }, ty)) =
                self.find_built_in(overloads.built_in, &types)
                && operation.has_int_form()
                && self.options.leniency.int_to_float
                && given.iter().all(|&ty| as_float(ty) != ty)
            {
                self.log.report(self.no_overload(name, overloads, arguments).at(span).into_warning());
                return self.apply(operation, BasicType::vector(ScalarKind::Int, ty.rows()), arguments, span);
            }
            types
        } else {
            let error = self.no_overload(name, overloads, arguments).at(span);
            match converted_types(arguments, |types| self.borrowed(name, types).is_some()) {
                Some(types) if may_borrow => types,
                Some(_) => {
                    self.allow_from_300(error);
                    return Expr::error(span);
                }
                None => {
                    self.log.report(match self.overload_further_down(name, arguments) {
                        Some(later) => later.explain(error),
                        None => error,
                    });
                    return Expr::error(span);
                }
            }
        };
        for (argument, ty) in arguments.iter_mut().zip(types) {
            *argument = self.convert(*argument, ty, Code::NoOverload).unwrap_or(Expr::error(span));
        }
        if arguments.iter().any(|argument| argument.ty.is_error()) {
            return Expr::error(span);
        }
        self.call_overloaded(name, overloads, arguments, span)
    }

    /// Whether this is a 1.00 shader, and phones let it call a function of this name that only 3.00 has.
    pub(super) fn can_borrow(&self, name: &str) -> bool {
        let signatures = builtins::signatures(name, Version::Es300);
        !self.is_300() && signatures.iter().any(|signature| !signature.needs_uint())
    }

    /// The signature for these types that phones lend to 1.00: one of 3.00's, or a vertex shader's lookup at a level.
    fn borrowed(&self, name: Identifier, types: &[Type]) -> Option<(&'static Signature, BasicType)> {
        let find = |version, stage| {
            find_signature(builtins::signatures(self.names.text(name.name), version), types, version, stage)
        };
        let is_at_level =
            |it: &Signature| matches!(it.action, Action::Lookup(Lookup { detail: Detail::Level, .. }));
        (find(Version::Es300, self.stage).filter(|(signature, _)| !signature.needs_uint()))
            .or_else(|| find(Version::Es100, Stage::Vertex).filter(|(signature, _)| is_at_level(signature)))
            .filter(|_| !self.is_300())
    }
}
