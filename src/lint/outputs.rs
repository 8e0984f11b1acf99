//! Warns of the outputs that are not written when `main` ends.

use super::Walker;
use super::cell::Extent;
use super::part_name::part_name;
use super::unset::{FORK, LEFTOVERS};
use crate::check::tree::{FunctionId, Storage, VariableId};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::{BuiltIn, Stage, Version};

impl Walker<'_, '_> {
    pub(super) fn check_outputs(&mut self, main: FunctionId) {
        if !self.is_reached || self.memory.is_spent() {
            return;
        }
        let (unit, main) = (self.unit, self.unit.functions[main].span);
        let outputs =
            || (0..).map(VariableId).zip(unit.variables).filter(|(_, it)| it.storage == Storage::Output);
        // One colour that is never named was forgotten. Several come from an engine's header, for buffers that it may have.
        let has_spare_colors = unit.stage == Stage::Fragment
            && outputs().filter(|(_, it)| !it.used).count() > 1
            && outputs().any(|(_, it)| it.used);
        let mut built_ins = Vec::new();
        for (id, variable) in outputs() {
            let built_in = BuiltIn::from_name(variable.name);
            if variable.used || built_in.is_none() && !has_spare_colors {
                built_ins.extend(built_in);
                self.check_output(id, built_in, if built_in.is_some() { main } else { variable.span });
            }
        }
        // A shader that gives only a depth means to give no colour.
        let gives_result =
            |it: &BuiltIn| it.is_color() || matches!(it, BuiltIn::Position | BuiltIn::FragDepth);
        let (missing, help) = match (unit.stage, unit.dialect.version) {
            _ if built_ins.iter().any(gives_result) => return,
            (Stage::Vertex, Version::Es100) => (BuiltIn::Position, "write it"),
            (Stage::Vertex, _) => (BuiltIn::Position, "write it, unless this is only for transform feedback"),
            (Stage::Fragment, Version::Es100) => {
                (BuiltIn::FragColor, "write it, unless colour is masked off")
            }
            (Stage::Fragment, _) => return,
        };
        self.log.report(unwritten(missing.name(), "is never written", main).with_help(help));
    }

    fn check_output(&mut self, id: VariableId, built_in: Option<BuiltIn>, span: Span) {
        let variable = &self.unit.variables[id];
        let addresses = self.memory.variable(self.unit, id);
        let extents: Vec<_> =
            addresses.map(|address| self.memory.get(address).gap.map(|gap| gap.extent)).collect();
        let is_never_written =
            |extents: &[Option<Extent>]| extents.iter().all(|&it| it == Some(Extent::Always));
        // The next stage may well ignore part of a varying, or all of it where a vertex is culled.
        let is_varying = self.unit.stage == Stage::Vertex && built_in != Some(BuiltIn::Position);
        if is_never_written(&extents) {
            let help = if built_in.is_some() { "write it" } else { "write it, or remove it" };
            return self.log.report(unwritten(variable.name, "is never written", span).with_help(help));
        } else if is_varying {
            return;
        }
        // An element that is left alone may be for a draw buffer that is not there, and in GLSL ES 3.00 a colour
        // that lacks its blue and alpha may be for a buffer that lacks them.
        let has_narrow_buffers =
            (self.unit.stage, self.unit.dialect.version) == (Stage::Fragment, Version::Es300);
        let is_deliberate = |element: &[Option<Extent>]| {
            let written = element.iter().take_while(|extent| extent.is_none()).count();
            is_never_written(&element[written..]) && (written == 0 || has_narrow_buffers && written <= 2)
        };
        let width = extents.len().div_ceil(variable.ty.length.max(1) as usize);
        let elements = extents.chunks(width).enumerate().filter(|(_, element)| !is_deliberate(element));
        let gaps: Vec<_> = elements
            .flat_map(|(index, element)| (index * width..).zip(element))
            .filter_map(|(cell, &extent)| Some((cell, extent?)))
            .collect();
        let Some(&(_, extent)) = gaps.first() else { return };
        let cells = gaps.iter().filter(|gap| gap.1 == extent).map(|gap| gap.0).collect();
        let name = part_name(self.unit, id, &cells);
        self.log.report(match extent {
            Extent::Sometimes(_, fork) => unwritten(&name, "is not written on every path", span)
                .with_label(fork, FORK)
                .with_help("write it before the paths part"),
            _ => unwritten(&name, "is never written", span).with_help("write every component"),
        });
    }
}

fn unwritten(name: &str, how: &str, span: Span) -> Diagnostic {
    Diagnostic::warning(Code::UnwrittenOutput, format!("`{name}` {how}: {LEFTOVERS}")).at(span)
}
