//! Which built-in outputs a shader really has, and the built-in inputs that read them back.

use super::Checker;
use super::qualifiers::Qualified;
use super::scope::Symbol;
use super::tree::{Storage, Variable, VariableId};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::language::Extension;
use crate::syntax::ast::Declarator;
use crate::{BuiltIn, builtins};

/// What a fragment shader does with its colour outputs.
#[derive(Default)]
pub(super) struct Colors {
    /// The last write to `gl_FragColor` or its second colour, and then the last to `gl_FragData` or its.
    writes: [Option<(BuiltIn, Span)>; 2],
    writes_frag_color: bool,
}

impl<'a> Checker<'a, '_> {
    /// How many draw buffers there are for first or for second colours, and the name of that limit.
    pub(super) fn buffers(&self, is_second: bool) -> (u32, &'static str) {
        match is_second {
            false => (builtins::draw_buffers(self.options, self.version), "draw_buffers"),
            true => (builtins::dual_source_draw_buffers(self.options), "dual_source_draw_buffers"),
        }
    }

    /// Notes a write to a fragment shader's output, which may use only one of the two ways to give a colour.
    pub(super) fn note_output_write(&mut self, id: VariableId, span: Span) {
        let Some(built_in) = self.facts[id].built_in.filter(|it| it.is_color() || it.is_second_color())
        else {
            return;
        };
        self.colors.writes_frag_color |= built_in == BuiltIn::FragColor;
        let way = usize::from(built_in.declaration().is_array);
        if let (None, Some((other, other_span))) =
            (self.colors.writes[way].replace((built_in, span)), self.colors.writes[1 - way])
        {
            let [single, array] =
                if way == 0 { [built_in, other] } else { [other, built_in] }.map(BuiltIn::name);
            let error = Diagnostic::error(
                Code::BothColorOutputs,
                format!("a shader cannot write both `{single}` and `{array}`"),
            );
            self.log.report(error.at(span).with_label(other_span, "the other is written here"));
        }
    }

    /// Notes a constant index into a variable, in case that has an element for each draw buffer.
    pub(super) fn note_constant_index(&mut self, id: VariableId, index: u32, span: Span) {
        if index == 0 {
            self.facts[id].uses_of_first += 1;
        } else if self.facts[id].built_in == Some(BuiltIn::FragData) {
            self.require(Some(Extension::DrawBuffers), "gl_FragData[1]", span);
        }
    }

    /// `gl_FragColor` is written with `EXT_draw_buffers` enabled, so it goes to every draw buffer.
    pub(super) fn broadcasts_color(&self) -> bool {
        self.colors.writes_frag_color && self.is_enabled(Some(Extension::DrawBuffers))
    }

    /// Obeys `lowp vec4 gl_LastFragData[gl_MaxDrawBuffers];`, which changes only its precision. It gives false, and does
    /// nothing, if the name is not that of a last colour that this shader can have.
    #[cold]
    pub(super) fn redeclare_last_color(
        &mut self,
        qualified: &Qualified,
        declarator: &Declarator<'a>,
    ) -> bool {
        let (name, text) = (declarator.name, self.names.text(declarator.name.name));
        let Some(built_in @ (BuiltIn::LastFragData | BuiltIn::LastFragColorArm)) = BuiltIn::from_name(text)
        else {
            return false;
        };
        if !built_in.declaration().availability.includes(self.version, self.stage) {
            return false;
        }
        let (is_known, ty) =
            (self.symbols.find(name.name).is_some(), self.declared_type(qualified, declarator.length));
        let Symbol::Variable(id) = self.look_up(name) else { return true };
        let own = self.variables[id].ty;
        let rule = if is_known || !self.symbols.is_global() {
            "only once, at global scope, and before it is used".to_owned()
        } else if ty != own && !ty.is_error() || qualified.storage.is_some() || declarator.value.is_some() {
            format!("only as a `{}`, with nothing but a precision", self.type_name(own))
        } else {
            self.variables[id].precision = qualified.precision.or(self.variables[id].precision);
            return true;
        };
        self.log.error(Code::ReservedName, name.span, format!("`{text}` can be declared again {rule}"));
        true
    }

    /// Drops from the interface what the shader names but never gives a value: a rasteriser would take
    /// such an output's zeros for a depth, a point size or a colour.
    pub(super) fn settle_outputs(&mut self) {
        let has_draw_buffers = self.is_enabled(Some(Extension::DrawBuffers));
        for id in (0..self.variables.len() as u32).map(VariableId) {
            let (variable, facts) = (&mut self.variables[id], self.facts[id]);
            let Some(built_in) = facts.built_in.filter(|_| variable.used) else { continue };
            if variable.storage == Storage::Output && !self.stores.is_written(id) {
                // Its readers get a global's zeros. The linker still has to see its invariance.
                let declaration = Variable { used: false, ..*variable };
                variable.storage = Storage::Global;
                if declaration.invariant {
                    self.add_variable(declaration, facts);
                }
            } else if facts.uses == facts.uses_of_first
                && (built_in == BuiltIn::LastFragData || built_in == BuiltIn::FragData && !has_draw_buffers)
            {
                // The shader names only the first element, so it needs only one draw buffer.
                variable.ty.length = 1;
            }
        }
    }
}
