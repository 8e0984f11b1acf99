//! What to say of a call that no overload takes: the nearest ones, and how to reach them.

use super::Checker;
use super::calls::find_signature;
use super::scope::Overloads;
use super::tree::{Expr, Type};
use crate::builtins::Signature;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::language::Extension;
use crate::syntax::ast::Identifier;
use std::cmp::Reverse;

/// How many overloads the help lists.
const LISTED: usize = 6;

impl Checker<'_, '_> {
    fn type_list(&self, types: impl Iterator<Item = Type>) -> String {
        types.take(32).map(|ty| self.type_name(ty)).collect::<Vec<_>>().join(", ")
    }

    fn call_text(&self, name: Identifier, arguments: &[Expr]) -> String {
        let types = self.type_list(arguments.iter().map(|argument| argument.ty));
        format!("`{}({types})`", self.names.text(name.name))
    }

    /// What to say of a call whose signature is borrowed.
    pub(super) fn not_in_100(
        &self,
        name: Identifier,
        overloads: Overloads,
        arguments: &[Expr],
    ) -> Diagnostic {
        self.only_in_other_stage(name, overloads, arguments).unwrap_or_else(|| {
            let message = format!("GLSL ES 1.00 has no function {}", self.call_text(name, arguments));
            Diagnostic::error(Code::NoOverload, message).with_help("that is GLSL ES 3.00")
        })
    }

    fn only_in_other_stage(
        &self,
        name: Identifier,
        overloads: Overloads,
        arguments: &[Expr],
    ) -> Option<Diagnostic> {
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty).collect();
        let other = self.stage.opposite();
        find_signature(overloads.built_in, &types, self.version, other)?;
        let (call, name) = (self.call_text(name, arguments), self.names.text(name.name));
        let help = (name.ends_with("Lod") && !name.contains("3D"))
            .then(|| format!("use `{name}EXT`, with `#extension {} : enable`", Extension::TextureLod.name()));
        let message = format!("only a {other} shader can call {call}");
        Some(Diagnostic::error(Code::NoOverload, message).with_optional_help(help))
    }

    pub(super) fn no_overload(
        &self,
        name: Identifier,
        overloads: Overloads,
        arguments: &[Expr],
    ) -> Diagnostic {
        if let Some(error) = self.only_in_other_stage(name, overloads, arguments) {
            return error;
        }
        let candidates = self.candidates(overloads, arguments);
        let listed =
            candidates.iter().take(LISTED).map(|it| format!("`({})`", self.type_list(it.iter().copied())));
        let listed: Vec<_> = listed.chain((candidates.len() > LISTED).then(|| "others".to_owned())).collect();
        let help = candidates.first().map(|nearest| {
            let fix = self.argument_help(nearest, arguments).unwrap_or_default();
            format!("it takes {}{fix}", listed.join(" or "))
        });
        let message = format!("there is no function {}", self.call_text(name, arguments));
        let declared = overloads.newest.map_or(Span::default(), |id| self.functions.list[id].span);
        Diagnostic::error(Code::NoOverload, message)
            .with_optional_help(help)
            .with_label(declared, "declared here")
    }

    /// How to mend the one argument that keeps a call from these parameters.
    fn argument_help(&self, parameters: &[Type], arguments: &[Expr]) -> Option<String> {
        let mut wrong = (1..).zip(parameters.iter().zip(arguments)).filter(|(_, (to, from))| **to != from.ty);
        let (number, (to, from)) = wrong.next()?;
        if wrong.next().is_some() || parameters.len() != arguments.len() {
            return None;
        }
        Some(format!("; for argument {number}, {}", self.conversion_help(from, to.basic()?)?))
    }

    /// The parameters of each overload, with the one that is most like the arguments first.
    fn candidates(&self, overloads: Overloads, arguments: &[Expr]) -> Vec<Vec<Type>> {
        let own = (self.own_overloads(overloads))
            .map(|id| self.functions.facts[id].parameters.iter().map(|parameter| parameter.ty).collect());
        let mut candidates: Vec<Vec<Type>> = own.collect();
        for built_in in self.built_in_candidates(overloads.built_in, arguments) {
            if !candidates.contains(&built_in) {
                candidates.push(built_in);
            }
        }
        candidates.sort_by_cached_key(|parameters| {
            let matches = parameters.iter().zip(arguments).filter(|(to, from)| **to == from.ty).count();
            (parameters.len() != arguments.len(), Reverse(matches))
        });
        candidates
    }

    /// A built-in function has many overloads. These have the arguments' size, and if any can, start with the same
    /// sampler or kind of scalar and need no further extension.
    fn built_in_candidates(&self, signatures: &[Signature], arguments: &[Expr]) -> Vec<Vec<Type>> {
        let given: Vec<_> = arguments.iter().filter_map(|argument| argument.ty.basic()).collect();
        let rated: Vec<_> =
            (signatures.iter().filter(|it| it.availability.includes(self.version, self.stage)))
                .map(|signature| {
                    let parameters = signature.parameters_like(&given);
                    let starts_alike = given.first().is_some_and(|&first| {
                        first == parameters[0] || !first.is_sampler() && first.kind() == parameters[0].kind()
                    });
                    ((starts_alike, self.is_enabled(signature.availability.extension)), parameters)
                })
                .collect();
        let best = rated.iter().map(|&(rating, _)| rating).max();
        (rated.into_iter().filter(|&(rating, _)| Some(rating) == best))
            .map(|(_, parameters)| parameters.into_iter().map(Type::from).collect())
            .collect()
    }
}
