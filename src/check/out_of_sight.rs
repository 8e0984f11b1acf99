//! Names that the shader does declare, but where a use cannot see them: further down, or in a scope that has ended.

use super::Checker;
use super::tree::{Element, Expr};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{self, Identifier, ItemKind, Specifier};

/// A declaration that a use cannot see, and how to bring it into sight.
pub(super) struct OutOfSight {
    span: Span,
    label: &'static str,
    help: &'static str,
}

impl OutOfSight {
    fn function(prototype: &ast::Prototype) -> OutOfSight {
        let help = "it is defined further down; move it above this call, or put its prototype there";
        OutOfSight { span: prototype.name.span, label: "defined here, after the call", help }
    }

    fn declaration(name: Identifier) -> OutOfSight {
        let help = "it is declared further down; move the declaration above this use";
        OutOfSight { span: name.span, label: "declared here, after the use", help }
    }

    pub fn explain(self, error: Diagnostic) -> Diagnostic {
        error.with_label(self.span, self.label).with_help(self.help)
    }
}

/// The names that a declaration gives to variables, and to a struct.
fn declared_names<'a>(declaration: &'a ast::Declaration<'a>) -> impl Iterator<Item = Identifier> {
    let struct_name = match declaration.ty.specifier {
        Specifier::Struct(definition) => definition.name,
        _ => None,
    };
    struct_name.into_iter().chain(declaration.declarators.iter().map(|declarator| declarator.name))
}

impl Checker<'_, '_> {
    /// The first global of this name that comes after a use of it.
    pub(super) fn declared_further_down(&self, used: Identifier) -> Option<OutOfSight> {
        let is_it = |name: &Identifier| name.name == used.name && name.span.start >= used.span.end;
        self.shader.items.iter().find_map(|item| match item.kind {
            ItemKind::Function(prototype, _) => {
                is_it(&prototype.name).then(|| OutOfSight::function(prototype))
            }
            ItemKind::Declaration(declaration) => {
                declared_names(declaration).find(is_it).map(OutOfSight::declaration)
            }
            ItemKind::UniformBlock(block) => match block.instance {
                Some(instance) => Some(instance.name).filter(is_it),
                None => block.members.iter().flat_map(|member| declared_names(member)).find(is_it),
            }
            .map(OutOfSight::declaration),
            _ => None,
        })
    }

    /// An overload that takes these arguments, and comes after the call.
    pub(super) fn overload_further_down(&self, called: Identifier, arguments: &[Expr]) -> Option<OutOfSight> {
        let takes = |(parameter, argument): (&ast::Parameter, &Expr)| {
            let is_array = parameter.length.or(parameter.ty.length).is_some();
            is_array == (argument.ty.length > 0)
                && match (parameter.ty.specifier, argument.ty.element) {
                    (Specifier::Basic(written), Element::Basic(given)) => written == given,
                    (Specifier::Named(name), Element::Struct(id)) => {
                        self.names.text(name) == self.structs[id].name
                    }
                    _ => false,
                }
        };
        self.shader.items.iter().find_map(|item| match item.kind {
            ItemKind::Function(prototype @ ast::Prototype { name, parameters, .. }, _)
                if name.name == called.name
                    && name.span.start >= called.span.end
                    && parameters.iter().count() == arguments.len()
                    && parameters.iter().zip(arguments).all(takes) =>
            {
                Some(OutOfSight::function(prototype))
            }
            _ => None,
        })
    }

    /// A variable of this name that the function in hand declared, in a block or a loop that is over.
    pub(super) fn declared_in_ended_scope(&self, name: &str) -> Option<OutOfSight> {
        let start = self.functions.list[self.function?].span.end;
        let variable = self.variables.iter().rfind(|it| it.name == name && it.span.start >= start)?;
        let help = "a variable ends with the block or loop that declares it; declare it before that";
        Some(OutOfSight { span: variable.span, label: "declared here, in a scope that has ended", help })
    }
}
