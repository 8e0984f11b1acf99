//! Constructors of basic types and of structs (section 5.4).

use super::Checker;
use super::advice::padding;
use super::calls::Arguments;
use super::tree::{Element, Expr, StructId, Type};
use crate::BasicType;
use crate::builtins::Operation;
use crate::diagnostic::{Code, Span};

impl<'a> Checker<'a, '_> {
    pub(super) fn construct(&mut self, ty: BasicType, arguments: &Arguments<'a>, span: Span) -> Expr<'a> {
        let Some(arguments) = self.arguments(arguments) else { return Expr::error(span) };
        self.construct_basic(ty, arguments, span)
    }

    /// Checks that the arguments give enough components, and that each gives at least one that is used.
    #[inline(never)]
    pub(super) fn construct_basic(
        &mut self,
        ty: BasicType,
        arguments: &'a [Expr<'a>],
        span: Span,
    ) -> Expr<'a> {
        if ty.is_sampler() {
            return self.fail(Code::ConstructorArguments, span, "a sampler has no constructor");
        }
        let (wanted, mut given) = (ty.components(), 0);
        for argument in arguments {
            let Some(from) = argument.ty.basic().filter(|from| !from.is_sampler()) else {
                let message = format!("a `{ty}` cannot be made from `{}`", self.type_name(argument.ty));
                return self.fail(Code::ConstructorArguments, argument.span, message);
            };
            if ty.is_matrix() && from.is_matrix() {
                if arguments.len() > 1 {
                    return self.fail(
                        Code::ConstructorArguments,
                        span,
                        "a matrix made from a matrix takes no other argument",
                    );
                }
                given = wanted;
            } else if given >= wanted {
                let message = format!("the `{ty}` is complete without this argument");
                let help =
                    format!("those before it make {given} components; remove it, or swizzle one of them");
                return self.fail_with_help(Code::UnusedArgument, argument.span, message, Some(help));
            }
            given += from.components();
        }
        if given < wanted && given != 1 {
            let message = format!("`{ty}` needs {wanted} components, and these make {given}");
            let name = if let [only] = arguments { self.example_name(only) } else { "..." };
            let help = (given > 0 && !ty.is_matrix())
                .then(|| format!("add what is missing, as in `{ty}({name}{})`", padding(ty, given)));
            return self.fail_with_help(Code::TooFewArguments, span, message, help);
        }
        self.apply(Operation::Construct, ty, arguments, span)
    }

    pub(super) fn construct_struct(
        &mut self,
        id: StructId,
        arguments: &'a mut [Expr<'a>],
        span: Span,
    ) -> Expr<'a> {
        let (ty, members) = (Type::of(Element::Struct(id)), self.structs[id].members);
        let message = |ty: &str, why: &str| format!("`{ty}` {why}, so it has no constructor");
        if !self.check_value(ty, Code::ConstructorArguments, span, message) {
            return Expr::error(span);
        } else if arguments.len() != members.len() {
            let code =
                if arguments.len() < members.len() { Code::TooFewArguments } else { Code::UnusedArgument };
            let message = format!(
                "`{}` needs an argument for each of its members: {}, not {}",
                self.type_name(ty),
                members.len(),
                arguments.len()
            );
            return self.fail(code, span, message);
        }
        for (argument, member) in arguments.iter_mut().zip(members) {
            let Some(converted) = self.convert(*argument, member.ty, Code::StructArguments) else {
                return Expr::error(span);
            };
            self.check_range(&converted, member.precision);
            *argument = converted;
        }
        Expr { kind: self.aggregate(ty, arguments, span), ty, precision: None, span }
    }
}
