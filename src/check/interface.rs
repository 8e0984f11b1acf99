//! The inputs and outputs that a shader declares: their types and their qualifiers.

use super::Checker;
use super::layout::Place;
use super::qualifiers::Qualified;
use super::tree::{Element, Type, VariableId};
use crate::diagnostic::{Code, Diagnostic};
use crate::il::Interpolation;
use crate::language::Extension;
use crate::syntax::Qualifier;
use crate::{ScalarKind, Stage};

/// What an input or an output connects its shader to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Port {
    /// A vertex shader's input.
    Attribute,
    /// A vertex shader's output, or a fragment shader's input.
    Varying,
    /// A fragment shader's output.
    Color,
}

impl<'a> Checker<'a, '_> {
    /// What a variable is a port to, if it is an input or an output.
    #[inline]
    pub(super) fn port(&self, qualified: &Qualified) -> Option<Port> {
        match (qualified.storage?, self.stage) {
            (Qualifier::Attribute, _) | (Qualifier::In, Stage::Vertex) => Some(Port::Attribute),
            (Qualifier::Out | Qualifier::InOut, Stage::Fragment) => Some(Port::Color),
            (Qualifier::Varying | Qualifier::In | Qualifier::Out, _) => Some(Port::Varying),
            _ => None,
        }
    }

    /// The rule that forbids an input or an output to have a type, if one does.
    pub(super) fn port_type_rule(&self, port: Port, ty: Type) -> Option<(Code, &'static str)> {
        let numbers = |ty: Type| match ty.element {
            Element::Basic(basic) if basic.kind() == ScalarKind::Float => Some(basic),
            Element::Basic(basic) if basic.kind().is_integer() && self.is_300() => Some(basic),
            _ => None,
        };
        let is_plain = |ty: Type| ty.length == 0 && numbers(ty).is_some();
        let (is_allowed, code, rule) = match (port, self.is_300()) {
            (Port::Attribute, false) => {
                (is_plain(ty), Code::AttributeType, "an attribute is a float, a vector of floats or a matrix")
            }
            (Port::Attribute, true) => (
                is_plain(ty),
                Code::AttributeType,
                "a vertex shader's input is a number, a vector of numbers or a matrix",
            ),
            (Port::Varying, false) => (
                numbers(ty).is_some(),
                Code::VaryingType,
                "a varying is a float, a vector of floats, a matrix or an array of those",
            ),
            (Port::Varying, true) => (
                match ty {
                    Type { element: Element::Struct(id), length: 0 } => {
                        self.struct_facts[id].holds_only_numbers
                    }
                    _ => numbers(ty).is_some(),
                },
                Code::VaryingType,
                "what passes between the stages is a number, a vector of numbers or a matrix, or one array or struct of those",
            ),
            (Port::Color, _) => (
                numbers(ty).is_some_and(|basic| !basic.is_matrix()),
                Code::OutputType,
                "a fragment shader's output is a number, a vector of numbers or an array of those",
            ),
        };
        (!is_allowed).then_some((code, rule))
    }

    /// Checks the qualifiers that only some inputs and outputs can have, and gives the place that they ask for.
    #[inline(never)]
    pub(super) fn port_qualifiers(&mut self, qualified: &Qualified<'a>) -> Option<Place> {
        let port = self.port(qualified);
        if port != Some(Port::Varying) {
            for written in [qualified.interpolation, qualified.centroid].into_iter().flatten() {
                let keyword = self.names.text(written.keyword);
                let message =
                    format!("only a vertex shader's `out` or a fragment shader's `in` can be `{keyword}`");
                self.log.error(Code::Qualifier, written.span, message);
            }
        } else if self.has_integers(qualified.element) && interpolation(qualified) != Interpolation::Flat {
            let (code, keyword) = match self.stage {
                Stage::Vertex => (Code::OutputNotFlat, "out"),
                Stage::Fragment => (Code::InputNotFlat, "in"),
            };
            let error = Diagnostic::error(code, "integers cannot be interpolated between the stages");
            self.log.report(
                error
                    .at(qualified.span)
                    .with_help(format!("write `flat {keyword}`, and `flat` in the other shader too")),
            );
        }
        if qualified.storage == Some(Qualifier::InOut) {
            self.require(Some(Extension::FramebufferFetch), "inout", qualified.span);
        }
        let layout = qualified.layout?;
        let help = match port {
            Some(Port::Attribute | Port::Color) => {
                return self.written_place(
                    layout,
                    port == Some(Port::Color) && qualified.storage == Some(Qualifier::Out),
                );
            }
            Some(Port::Varying) => Some("the stages are matched by name"),
            None => (qualified.storage == Some(Qualifier::Uniform))
                .then_some("a uniform outside a block is found by its name, with `glGetUniformLocation`"),
        };
        let message =
            "only a vertex shader's `in`, a fragment shader's `out` or a uniform block can have a `layout`";
        self.log.report(
            Diagnostic::error(Code::MisplacedLayout, message).at(layout.span).with_optional_help(help),
        );
        None
    }

    fn has_integers(&self, element: Element) -> bool {
        match element {
            Element::Basic(basic) => basic.kind().is_integer(),
            Element::Struct(id) => self.struct_facts[id].has_integers,
            Element::Void | Element::Error => false,
        }
    }

    /// Gives a new input or output its qualifiers, and the place that [`Checker::port_qualifiers`] found.
    #[inline(never)]
    pub(super) fn qualify_port(&mut self, id: VariableId, qualified: &Qualified, place: Option<Place>) {
        let variable = &mut self.variables[id];
        (variable.interpolation, variable.centroid) =
            (interpolation(qualified), qualified.centroid.is_some());
        variable.is_inout = qualified.storage == Some(Qualifier::InOut);
        // Even if nothing names it, it passes the last colour on.
        variable.used |= variable.is_inout;
        match (self.port(qualified), place) {
            (Some(Port::Color), _) => self.place_color(id, place, qualified.layout.is_some()),
            (_, Some(place)) => self.place_attribute(id, place),
            _ => {}
        }
    }
}

fn interpolation(qualified: &Qualified) -> Interpolation {
    match qualified.interpolation.map(|written| written.kind) {
        Some(Qualifier::Flat) => Interpolation::Flat,
        _ => Interpolation::Smooth,
    }
}
