//! Which built-in outputs a shader really has.

use super::Checker;
use super::tree::{Storage, Variable, VariableId};
use crate::BuiltIn;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::language::Extension;

/// What a fragment shader does with its colour outputs.
#[derive(Default)]
pub(super) struct Colors {
    /// Where `gl_FragColor` was last written.
    color_write: Option<Span>,
    /// Where `gl_FragData` was last written.
    data_write: Option<Span>,
    /// How often `gl_FragData` is named with the constant index 0.
    first_element_uses: u32,
}

impl Checker<'_, '_> {
    /// Notes a write to a fragment shader's output, which may use only one of the two ways to give a colour.
    pub(super) fn note_output_write(&mut self, id: VariableId, span: Span) {
        let (own, other) = match self.facts[id].built_in {
            Some(BuiltIn::FragColor) => (&mut self.colors.color_write, self.colors.data_write),
            Some(BuiltIn::FragData) => (&mut self.colors.data_write, self.colors.color_write),
            _ => return,
        };
        if let (None, Some(other)) = (own.replace(span), other) {
            let error = Diagnostic::error(
                Code::BothColorOutputs,
                "a shader cannot write both `gl_FragColor` and `gl_FragData`",
            );
            self.log.report(error.at(span).with_label(other, "the other is written here"));
        }
    }

    /// Notes a constant index into a variable, in case that is `gl_FragData`.
    pub(super) fn note_constant_index(&mut self, id: VariableId, index: u32, span: Span) {
        match index {
            _ if self.facts[id].built_in != Some(BuiltIn::FragData) => {}
            0 => self.colors.first_element_uses += 1,
            _ => self.require(Some(Extension::DrawBuffers), "gl_FragData[1]", span),
        }
    }

    /// `gl_FragColor` is written with `EXT_draw_buffers` enabled, so it goes to every draw buffer.
    pub(super) fn broadcasts_color(&self) -> bool {
        self.colors.color_write.is_some() && self.is_enabled(Some(Extension::DrawBuffers))
    }

    /// Drops from the interface what the shader names but never gives a value: a rasteriser would take
    /// such an output's zeros for a depth, a point size or a colour.
    pub(super) fn settle_outputs(&mut self) {
        let has_draw_buffers = self.is_enabled(Some(Extension::DrawBuffers));
        for id in (0..self.variables.len() as u32).map(VariableId) {
            let (variable, facts) = (&mut self.variables[id], self.facts[id]);
            if !(facts.built_in.is_some() && variable.used && variable.storage == Storage::Output) {
                continue;
            }
            if !self.stores.is_written(id) {
                // Its readers get a global's zeros. The linker still has to see its invariance.
                let declaration = Variable { used: false, ..*variable };
                variable.storage = Storage::Global;
                if declaration.invariant {
                    self.add_variable(declaration, facts);
                }
            } else if facts.built_in == Some(BuiltIn::FragData)
                && facts.uses == self.colors.first_element_uses
                && !has_draw_buffers
            {
                // The shader names only `gl_FragData[0]`, so it has one colour output.
                variable.ty.length = 1;
            }
        }
    }
}
