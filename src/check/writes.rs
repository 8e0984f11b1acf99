//! Which expressions can be written: by an assignment, by `++` and `--`, or as an `out` argument.

use super::tree::{Expr, ExprKind, Storage, VariableId};
use super::{Checker, Dependence};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::{BasicType, Stage};

impl<'a> Checker<'a, '_> {
    /// Checks and notes that an expression is written.
    pub(super) fn write(&mut self, target: &Expr<'a>) {
        self.dependence = Dependence::Anything;
        let mut part = target;
        let (code, message) = loop {
            match part.kind {
                _ if part.ty.is_error() => return,
                ExprKind::Variable(id) => return self.write_variable(id, target.span),
                ExprKind::Swizzle(base, components) => {
                    let count = part.ty.basic().map_or(0, BasicType::rows);
                    let mask = components[..count].iter().fold(0_u8, |mask, component| mask | 1 << component);
                    if mask.count_ones() as usize != count {
                        break (
                            Code::RepeatedComponent,
                            "a swizzle that repeats a component cannot be written",
                        );
                    }
                    part = base;
                }
                ExprKind::Member(base, _) | ExprKind::Index(base, _) => part = base,
                ExprKind::Constant(_) => break (Code::NotAnLValue, "a constant cannot be written"),
                _ => break (Code::NotAnLValue, "only a variable, or a part of one, can be written"),
            }
        };
        self.log.error(code, target.span, message);
    }

    fn write_variable(&mut self, id: VariableId, span: Span) {
        self.stores.note_write(id);
        let variable = &self.variables[id];
        let what = match (variable.storage, self.stage) {
            (Storage::Uniform, _) => "a uniform",
            (Storage::Block, _) => "a uniform block",
            (Storage::Input, Stage::Vertex) if self.is_300() => "an input of the vertex shader",
            (Storage::Input, Stage::Vertex) => "an attribute",
            (Storage::Input, Stage::Fragment) => "an input of the fragment shader",
            (Storage::Output, Stage::Fragment) => return self.note_output_write(id, span),
            (Storage::In, _) if self.facts[id].is_read_only => "a `const` parameter",
            _ if self.facts[id].is_read_only => "`const`",
            _ => return,
        };
        let error = Diagnostic::error(
            Code::NotAnLValue,
            format!("`{}` is {what}, so it cannot be written", variable.name),
        );
        let help = if self.facts[id].is_read_only {
            "remove `const`"
        } else {
            "copy it to a variable, and change that"
        };
        self.log.report(error.at(span).with_label(variable.span, "declared here").with_help(help));
    }
}
