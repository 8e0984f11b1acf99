//! A fragment shader's colours: those that it writes, and those that it reads back from the draw buffers.

use super::limits::within;
use super::matching::active;
use super::pack::take;
use super::reflect::{precision_name, without_first_index};
use super::relocate::Home;
use crate::diagnostic::Code;
use crate::il::verify::MAX_REGISTERS;
use crate::il::{Element, Shader, Storage, Variable, serialize_type, split_index};
use crate::{BasicType, Diagnostic, Limits, Precision, Stage, Version};
use rustc_hash::FxHashMap;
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
    /// 1 if it is the second colour for blending there, and otherwise 0.
    pub blend_index: u8,
    /// The output register of its first element, which the others follow. Each starts at component x.
    pub register: usize,
    #[serde(skip)]
    is_array: bool,
}

/// What a draw buffer holds before the fragment is stored, which the fragment shader reads by framebuffer fetch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LastColor {
    /// The draw buffer.
    pub location: u32,
    /// A scalar or vector type, which says whether the shader takes floats or integers.
    #[serde(rename = "type", serialize_with = "serialize_type")]
    pub ty: BasicType,
    /// The input register to put it in, from component x.
    pub register: usize,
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

fn error(message: String) -> Diagnostic {
    Diagnostic::error(Code::OutputLocation, message).in_stage(Stage::Fragment)
}

/// Gives a location to each used output that lacks one, and holds all to the device's draw buffers.
pub(super) fn assign(
    fragment: &mut Shader,
    bindings: &[(&str, u32, u8)],
    limits: &Limits,
) -> Result<(), Diagnostic> {
    // A shader's only output is at 0 without saying so.
    if declared(fragment).nth(1).is_some() || !bindings.is_empty() {
        bind(fragment, bindings)?;
        fill_gaps(fragment, limits.draw_buffers)?;
    }
    let has_second = active(fragment, Storage::Output).any(|(_, output)| output.is_second_color());
    let limit = match has_second {
        true => ("dual_source_draw_buffers", limits.dual_source_draw_buffers.min(limits.draw_buffers)),
        false => ("draw_buffers", limits.draw_buffers),
    };
    // `gl_FragData` has all the draw buffers, whichever it writes.
    let mut counted =
        active(fragment, Storage::Output).filter(|(_, it)| !it.is_built_in() || it.is_second_color());
    counted.try_for_each(|(index, output)| {
        let subject = format_args!("the outputs up to `{}`", output.name);
        within(locations(output).end, limit, Code::OutputLocation, subject, "draw buffers")
            .map_err(|error| error.at_declaration(fragment.declaration(index)))
    })
}

fn declared(fragment: &Shader) -> impl Iterator<Item = (usize, &Variable)> {
    active(fragment, Storage::Output).filter(|(_, output)| !output.is_built_in())
}

/// Sets the location and index of each output that has none, and of its fetched input, if `find` has them.
fn set_locations(fragment: &mut Shader, find: impl Fn(&str) -> Option<(u32, u8)>) -> Result<(), Diagnostic> {
    let is_open = |it: &&mut Variable| it.location.is_none() && (it.storage == Storage::Output || it.fetched);
    for variable in fragment.variables.iter_mut().filter(is_open).filter(|it| !it.is_built_in()) {
        let Some((location, index)) = find(&variable.name) else { continue };
        if location > u16::MAX.into() || index > u8::from(!variable.fetched) {
            return Err(error(format!(
                "`{}` cannot be at location {location}, index {index}",
                variable.name
            )));
        }
        (variable.location, variable.blend_index) = (Some(location as u16), index);
    }
    Ok(())
}

fn bind(fragment: &mut Shader, bindings: &[(&str, u32, u8)]) -> Result<(), Diagnostic> {
    let bound: FxHashMap<&str, (u32, u8)> = bindings
        .iter()
        .map(|&(name, location, index)| (without_first_index(name), (location, index)))
        .collect();
    set_locations(fragment, |name| bound.get(name).copied())
}

/// Each output that still has no location takes the lowest free ones.
fn fill_gaps(fragment: &mut Shader, draw_buffers: u32) -> Result<(), Diagnostic> {
    let (placed, open): (Vec<_>, Vec<_>) = declared(fragment).partition(|(_, it)| it.location.is_some());
    let mut is_free = vec![true; draw_buffers.min(MAX_REGISTERS) as usize];
    for location in
        placed.into_iter().map(|(_, it)| it).filter(|it| !it.is_second_color()).flat_map(locations)
    {
        is_free.get_mut(location as usize).into_iter().for_each(|is_free| *is_free = false);
    }
    let mut chosen = FxHashMap::default();
    for (index, output) in open {
        let (name, length) = (&output.name, locations(output).len());
        let Some(first) = is_free.windows(length).position(|run| !run.contains(&false)) else {
            let message =
                format!("the other outputs leave `{name}` no room among the {draw_buffers} draw buffers");
            return Err(error(message).at_declaration(fragment.declaration(index)));
        };
        is_free[first..][..length].fill(false);
        chosen.insert(name.clone(), (first as u32, 0));
    }
    set_locations(fragment, |name| chosen.get(name).copied())
}

/// The first colours at their locations, then the second ones likewise, and then the built-in outputs.
pub(super) fn locate(fragment: &Shader, homes: &mut [Home]) -> Result<(), Diagnostic> {
    if fragment.version() == Version::Es100 {
        return Ok(());
    }
    let mut outputs: Vec<_> = declared(fragment).collect();
    outputs.sort_by_key(|(_, output)| (output.blend_index, output.location));
    let (mut end, mut previous) = (0, 0);
    for group in outputs.chunk_by(|(_, first), (_, second)| first.blend_index == second.blend_index) {
        let first = end;
        for &(index, output) in group {
            let run = locations(output);
            if first + run.start < end {
                let other = &fragment.variables[previous].name;
                let error =
                    error(format!("`{other}` and `{}` both take location {}", output.name, run.start));
                let error = error.at_declaration(fragment.declaration(index));
                return Err(error.with_declaration(fragment.declaration(previous), "the other output"));
            }
            homes[index] = Home::At(first + run.start, 0);
            (end, previous) = (first + run.end, index);
        }
    }
    for (index, _) in active(fragment, Storage::Output).filter(|(_, output)| output.is_built_in()) {
        homes[index] = Home::At(take(&mut end, 1), 0);
    }
    Ok(())
}

/// The registers of the first colours, or of the second, from that of the first draw buffer.
pub(super) fn color_registers(fragment: &Shader, second: bool) -> Range<usize> {
    let is_color = |it: &Variable| it.built_in().is_none_or(|it| it.is_color() || it.is_second_color());
    let colors =
        active(fragment, Storage::Output).filter(|(_, it)| is_color(it) && it.is_second_color() == second);
    let Some((_, last)) = colors.max_by_key(|(_, output)| output.register) else { return 0..0 };
    let first = usize::from(last.register) - locations(last).start as usize;
    first..first + locations(last).end as usize
}

/// Those that some instruction reads, in the order of their registers.
pub(super) fn last_colors(fragment: &Shader, components_read: &[u8]) -> Vec<LastColor> {
    let mut colors = Vec::new();
    for (_, input) in active(fragment, Storage::Input).filter(|(_, input)| input.is_last_color()) {
        let Element::Basic(ty, _) = input.ty.element else { unreachable!("no colour is a struct") };
        let elements = locations(input).zip(input.register.into()..);
        let read = elements.filter(|&(_, register)| components_read[register] != 0);
        colors.extend(read.map(|(location, register)| LastColor { location, ty, register }));
    }
    colors.sort_by_key(|color| color.register);
    colors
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
            blend_index: output.blend_index,
            register: output.register.into(),
            is_array: output.ty.length.is_some(),
        }),
        _ => None,
    };
    active(fragment, Storage::Output).filter_map(output).collect()
}
