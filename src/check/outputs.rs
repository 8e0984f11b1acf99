//! Which built-in outputs a shader really has.

use super::Checker;
use super::tree::{Storage, Variable, VariableId};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::language::Extension;

/// What a fragment shader does with its colour outputs.
#[derive(Default)]
pub(super) struct Colors {
    /// Where `gl_FragColor` and `gl_FragData` were last written.
    writes: [Option<Span>; 2],
    /// How often `gl_FragData` is named with the constant index 0.
    first_element_uses: u32,
}

impl Checker<'_, '_> {
    pub(super) fn write_fragment_output(&mut self, name: &str, span: Span) {
        let Some(which) = ["gl_FragColor", "gl_FragData"].iter().position(|&each| each == name) else {
            return;
        };
        if let (None, Some(other)) = (self.colors.writes[which].replace(span), self.colors.writes[1 - which])
        {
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
            _ if self.variable(id).name != "gl_FragData" => {}
            0 => self.colors.first_element_uses += 1,
            _ => self.require(Some(Extension::DrawBuffers), "gl_FragData[1]", span),
        }
    }

    /// `gl_FragColor` is written with `EXT_draw_buffers` enabled, so it goes to every draw buffer.
    pub(super) fn broadcasts_color(&self) -> bool {
        self.colors.writes[0].is_some() && self.is_enabled(Some(Extension::DrawBuffers))
    }

    /// Drops from the interface what the shader names but never gives a value: a rasteriser would take
    /// such an output's zeros for a depth, a point size or a colour.
    pub(super) fn settle_outputs(&mut self) {
        let has_draw_buffers = self.is_enabled(Some(Extension::DrawBuffers));
        for index in 0..self.variables.len() {
            let (variable, facts) = (&mut self.variables[index], self.facts[index]);
            if !(facts.is_built_in && variable.used && variable.storage == Storage::Output) {
                continue;
            }
            if facts.writes[0] == 0 {
                // Its readers get a global's zeros. The linker still has to see its invariance.
                let declaration = Variable { used: false, ..*variable };
                variable.storage = Storage::Global;
                if declaration.invariant {
                    self.add_variable(declaration, facts);
                }
            } else if variable.ty.length > 0
                && facts.uses == self.colors.first_element_uses
                && !has_draw_buffers
            {
                variable.ty.length = 1;
            }
        }
    }
}
