//! The locations of a vertex shader's inputs and of a fragment shader's outputs.

use super::Checker;
use super::layout::Place;
use super::tree::VariableId;
use crate::diagnostic::{Code, Diagnostic};
use crate::language::Extension;
use std::collections::BTreeMap;

/// Where a fragment shader's outputs lie.
#[derive(Default)]
pub(super) struct Locations {
    /// For first and for second colours, by the first location of each variable: the variable, and the location after
    /// its last.
    taken: [BTreeMap<u32, (VariableId, u32)>; 2],
    /// The first output, and whether it is still to be blamed for having no `layout`.
    first_color: Option<(VariableId, bool)>,
}

impl Checker<'_, '_> {
    /// Attributes may get locations from the API too, so it is the linker that compares them.
    pub(super) fn place_attribute(&mut self, id: VariableId, place: Place) {
        if self.fits_locations(id, place, (self.options.limits.vertex_attribs, "vertex_attribs")) {
            self.variables[id].location = Some(place.location as u16);
        }
    }

    /// An output may have a `layout` but no place, if something is wrong with that.
    pub(super) fn place_color(&mut self, id: VariableId, place: Option<Place>, has_layout: bool) {
        // That extension lets the API give the locations.
        if !self.is_enabled(Some(Extension::BlendFuncExtended)) {
            self.check_color_has_location(id, has_layout);
        }
        let default = Place { location: 0, is_second: false, span: self.variables[id].span };
        let wanted = place.unwrap_or(default);
        if self.fits_locations(id, wanted, self.buffers(wanted.is_second)) && place.is_some() {
            let variable = &mut self.variables[id];
            (variable.location, variable.blend_index) =
                (Some(wanted.location as u16), wanted.is_second.into());
            self.take_locations(id, wanted);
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
        ty.basic().map_or(ty.length.max(1), |basic| basic.columns() as u32)
    }

    /// Whether a variable is within a limit of the device, which is given with its name.
    fn fits_locations(&mut self, id: VariableId, place: Place, (count, limit): (u32, &str)) -> bool {
        let last = u64::from(place.location) + u64::from(self.location_count(id)) - 1;
        let fits = last < count.min(u16::MAX.into()).into();
        if !fits {
            let message = format!(
                "`{}` needs location {last}, which the device does not have",
                self.variables[id].name
            );
            let error = Diagnostic::error(Code::Location, message).at(place.span);
            self.log.report(error.with_help(format!("`limits.{limit}` is {count}")));
        }
        fits
    }

    fn take_locations(&mut self, id: VariableId, Place { location, is_second, span }: Place) {
        let end = location + self.location_count(id);
        let taken = &mut self.locations.taken[usize::from(is_second)];
        match taken.range(..end).next_back() {
            Some((&start, &(other, other_end))) if other_end > location => {
                let (other, name) = (&self.variables[other], self.variables[id].name);
                let message =
                    format!("`{name}` and `{}` both take location {}", other.name, location.max(start));
                let error = Diagnostic::error(Code::Location, message).at(span);
                self.log.report(error.with_label(other.span, "declared here"));
            }
            _ => _ = taken.insert(location, (id, end)),
        }
    }
}
