//! Which variables can be `invariant` (section 4.6).

use super::Checker;
use super::qualifiers::Qualified;
use super::scope::Symbol;
use super::tree::Storage;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::Qualifier;
use crate::syntax::ast::Declarator;
use crate::{BuiltIn, Stage};

impl Checker<'_, '_> {
    /// Checks the `invariant` that a declaration starts with.
    pub(super) fn check_invariant(&mut self, qualified: &Qualified, span: Span) {
        if !self.symbols.is_global() {
            self.local_invariant(span);
        } else if !matches!(qualified.storage, Some(Qualifier::Varying | Qualifier::Out | Qualifier::InOut)) {
            let what = if self.is_300() { "an output" } else { "a varying" };
            let help = (qualified.storage == Some(Qualifier::In) && self.stage == Stage::Fragment)
                .then_some("in GLSL ES 3.00 it is enough that the vertex shader's output is");
            let error = Diagnostic::error(
                Code::CannotBeInvariant,
                format!("only {what} can be declared `invariant`"),
            );
            self.log.report(error.at(span).with_optional_help(help));
        }
    }

    fn local_invariant(&mut self, span: Span) {
        self.log.error(Code::LocalInvariant, span, "`invariant` cannot be used inside a function");
    }

    /// Obeys `invariant a, b;` for one of its names.
    pub(super) fn make_invariant(&mut self, &Declarator { name, length, value }: &Declarator) {
        if let Some(extra) = length.or(value) {
            self.log.error(Code::Syntax, extra.span, "`invariant` takes only a list of names");
        }
        if !self.symbols.is_global() {
            return self.local_invariant(name.span);
        }
        let (Symbol::Variable(id) | Symbol::BlockMember(id, _)) = self.look_up(name) else {
            return self.misused(name, "a variable");
        };
        let is_300 = self.is_300();
        let variable = &mut self.variables[id];
        let why = match (variable.storage, self.stage) {
            (storage, _) if is_300 && storage != Storage::Output => "it is not an output",
            _ if self.facts[id].built_in == Some(BuiltIn::FrontFacing) => {
                "it is as invariant as `gl_Position`"
            }
            (Storage::Output, _) | (Storage::Input, Stage::Fragment) if self.facts[id].uses > 0 => {
                "it has already been used"
            }
            (Storage::Output, _) | (Storage::Input, Stage::Fragment) => {
                // This is all the declaration that a built-in variable has, for the linker to point at.
                if variable.span == Span::default() {
                    variable.span = name.span;
                }
                return variable.invariant = true;
            }
            _ => "it is neither a varying nor a built-in input or output",
        };
        let message = format!("`{}` cannot be made invariant: {why}", self.names.text(name.name));
        self.log.error(Code::CannotBeInvariant, name.span, message);
    }

    /// Checks `#pragma STDGL invariant(all)`.
    pub(super) fn check_invariant_pragma(&mut self, span: Span) {
        if self.is_300() && self.stage == Stage::Fragment {
            self.log.error(
                Code::CannotBeInvariant,
                span,
                "in GLSL ES 3.00, only a vertex shader can have this pragma",
            );
        }
    }
}
