//! The inputs and outputs that a shader declares: their types, their qualifiers and their locations.

use super::Checker;
use super::qualifiers::Qualified;
use super::tree::{Element, Storage, Type, VariableId};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::il::Interpolation;
use crate::syntax::Qualifier;
use crate::{BasicType, ScalarKind, Stage, builtins};
use std::collections::BTreeMap;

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

/// The locations of a fragment shader's outputs.
#[derive(Default)]
pub(super) struct Locations {
    /// By the first location of each variable that has one: the variable, and the location after its last.
    taken: BTreeMap<u32, (VariableId, u32)>,
    /// The first of a fragment shader's outputs, and whether it is still to be blamed for having no `layout`.
    first_color: Option<(VariableId, bool)>,
}

impl<'a> Checker<'a, '_> {
    /// What a variable is a port to, if it is an input or an output.
    #[inline]
    pub(super) fn port(&self, qualified: &Qualified) -> Option<Port> {
        match (qualified.storage?, self.stage) {
            (Qualifier::Attribute, _) | (Qualifier::In, Stage::Vertex) => Some(Port::Attribute),
            (Qualifier::Out, Stage::Fragment) => Some(Port::Color),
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

    /// Checks the qualifiers that only some inputs and outputs can have, and gives the location among them.
    #[inline(never)]
    pub(super) fn port_qualifiers(&mut self, qualified: &Qualified<'a>) -> Option<(u32, Span)> {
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
        let layout = qualified.layout?;
        let help = match port {
            Some(Port::Attribute | Port::Color) => return self.written_location(layout),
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

    /// Gives a new input or output its qualifiers, and the location that [`Checker::port_qualifiers`] found.
    #[inline(never)]
    pub(super) fn qualify_port(
        &mut self,
        id: VariableId,
        qualified: &Qualified,
        location: Option<(u32, Span)>,
    ) {
        let is_color = self.port(qualified) == Some(Port::Color);
        let variable = &mut self.variables[id];
        (variable.interpolation, variable.centroid) =
            (interpolation(qualified), qualified.centroid.is_some());
        let span = variable.span;
        if is_color {
            self.check_color_has_location(id, qualified.layout.is_some());
        }
        match location {
            Some((first, span)) if self.fits_locations(id, first, span) => {
                self.variables[id].location = Some(first as u16);
                // Attributes may get locations from the API too, so the linker compares those.
                if is_color {
                    self.take_locations(id, first, span);
                }
            }
            None if is_color => _ = self.fits_locations(id, 0, span),
            _ => {}
        }
    }

    /// A fragment shader's only output is at location 0 by default. If there are more, each must say.
    fn check_color_has_location(&mut self, id: VariableId, has_layout: bool) {
        let Some((first, first_lacks)) = self.locations.first_color else {
            return self.locations.first_color = Some((id, !has_layout));
        };
        self.locations.first_color = Some((first, false));
        for (lacks, culprit, other) in [(first_lacks, first, id), (!has_layout, id, first)] {
            let culprit = &self.variables[culprit];
            if lacks {
                let message =
                    format!("`{}` needs a location, because it is not the only output", culprit.name);
                let error = Diagnostic::error(Code::Location, message).at(culprit.span);
                let error = error.with_label(self.variables[other].span, "another output");
                self.log.report(error.with_help("start each with `layout(location = N)`"));
            }
        }
    }

    /// How many locations a variable takes: one for each element or column.
    fn location_count(&self, id: VariableId) -> u32 {
        let ty = self.variables[id].ty;
        ty.basic().map_or(ty.length.max(1), |basic: BasicType| basic.columns() as u32)
    }

    /// Whether the device has the locations for a variable, from `first` on.
    fn fits_locations(&mut self, id: VariableId, first: u32, span: Span) -> bool {
        let (count, limit) = match self.variables[id].storage {
            Storage::Input => (self.options.limits.vertex_attribs, "vertex_attribs"),
            _ => (builtins::draw_buffers(self.options, self.version), "draw_buffers"),
        };
        let last = u64::from(first) + u64::from(self.location_count(id)) - 1;
        let fits = last < count.min(u16::MAX.into()).into();
        if !fits {
            let message = format!(
                "`{}` needs location {last}, which the device does not have",
                self.variables[id].name
            );
            let error = Diagnostic::error(Code::Location, message).at(span);
            self.log.report(error.with_help(format!("`limits.{limit}` is {count}")));
        }
        fits
    }

    fn take_locations(&mut self, id: VariableId, first: u32, span: Span) {
        let end = first + self.location_count(id);
        match self.locations.taken.range(..end).next_back() {
            Some((&start, &(other, other_end))) if other_end > first => {
                let (other, name) = (&self.variables[other], self.variables[id].name);
                let message =
                    format!("`{name}` and `{}` both take location {}", other.name, first.max(start));
                self.log.report(
                    Diagnostic::error(Code::Location, message)
                        .at(span)
                        .with_label(other.span, "declared here"),
                );
            }
            _ => _ = self.locations.taken.insert(first, (id, end)),
        }
    }
}

fn interpolation(qualified: &Qualified) -> Interpolation {
    match qualified.interpolation.map(|written| written.kind) {
        Some(Qualifier::Interpolation(interpolation)) => interpolation,
        _ => Interpolation::Smooth,
    }
}
