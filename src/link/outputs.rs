//! The outputs that a GLSL ES 3.00 fragment shader declares. The one at location `n` lies in register `n`.

use super::matching::active;
use super::reflect::precision_name;
use super::relocate::Home;
use crate::diagnostic::Code;
use crate::il::{Element, Shader, Storage, Variable, serialize_type, split_index};
use crate::{BasicType, Diagnostic, Precision, Stage, Version};
use serde::Serialize;
use std::ops::Range;

/// An output that the fragment shader declares, and uses statically.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Output {
    /// The GLSL name.
    pub name: String,
    /// A scalar or vector type: its own, or that of its elements.
    #[serde(rename = "type", serialize_with = "serialize_type")]
    pub ty: BasicType,
    /// Its declared precision.
    #[serde(serialize_with = "precision_name")]
    pub precision: Option<Precision>,
    /// The length of an array, and 1 for anything else.
    pub size: u32,
    /// The draw buffer of its first element, which the others follow.
    pub location: u32,
    /// The output register of its first element, which the others follow. Each starts at component x.
    pub register: usize,
    #[serde(skip)]
    is_array: bool,
}

impl Output {
    /// The location of the whole, or of an element such as `colors[1]`, if that is its name.
    pub(super) fn location_of(&self, name: &str) -> Option<u32> {
        let (name, element) = split_index(name).filter(|_| self.is_array).unwrap_or((name, 0));
        (name == self.name && element < self.size).then(|| self.location + element)
    }
}

fn locations(output: &Variable) -> Range<u32> {
    let first = u32::from(output.location.unwrap_or(0));
    first..first.saturating_add(output.ty.length.unwrap_or(1))
}

/// The used outputs at their locations, and the built-in ones after them. Source that breaks these rules does not
/// compile, but IL text can, and so can a shader that was compiled for a device with more draw buffers.
pub(super) fn locate(fragment: &Shader, draw_buffers: u32, homes: &mut [Home]) -> Result<(), Diagnostic> {
    if fragment.version() == Version::Es100 {
        return Ok(());
    }
    let (built_in, mut declared): (Vec<_>, Vec<_>) =
        active(fragment, Storage::Output).partition(|(_, output)| output.is_built_in());
    declared.sort_by_key(|(_, output)| output.location);
    let (mut end, mut previous) = (0, "");
    for &(index, output) in &declared {
        let (name, run) = (&output.name, locations(output));
        let error = |message| Err(Diagnostic::error(Code::OutputLocation, message).in_stage(Stage::Fragment));
        if output.location.is_none() && declared.len() > 1 {
            return error(format!("`{name}` needs a location, since there are other outputs"));
        } else if run.start < end {
            return error(format!("`{previous}` and `{name}` both take location {}", run.start));
        } else if run.end > draw_buffers {
            return error(format!(
                "`{name}` needs {} draw buffers, and the limit is {draw_buffers}",
                run.end
            ));
        }
        homes[index] = Home::At(run.start, 0);
        (end, previous) = (run.end, name);
    }
    for ((index, _), after) in built_in.into_iter().zip(0..) {
        homes[index] = Home::At(end.saturating_add(after), 0);
    }
    Ok(())
}

/// In the order of declaration.
pub(super) fn reflect(fragment: &Shader) -> Vec<Output> {
    let output = |(_, output): (usize, &Variable)| match output.ty.element {
        Element::Basic(ty, precision) if !output.is_built_in() => Some(Output {
            name: output.name.clone(),
            ty,
            precision,
            size: output.ty.length.unwrap_or(1),
            location: locations(output).start,
            register: output.register.into(),
            is_array: output.ty.length.is_some(),
        }),
        _ => None,
    };
    active(fragment, Storage::Output).filter_map(output).collect()
}
