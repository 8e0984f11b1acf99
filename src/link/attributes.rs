//! Gives the attributes their locations, and the vertex shader's built-in inputs the registers after them.

use super::limits::{Counts, within};
use super::matching::active;
use super::relocate::Home;
use crate::diagnostic::Code;
use crate::il::verify::MAX_REGISTERS;
use crate::il::{Layout, Shader, Storage, Variable};
use crate::{Diagnostic, Options, Stage, Version};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::ops::Range;

#[derive(Clone, Copy)]
struct Attribute<'a> {
    shader: &'a Shader,
    /// Among the shader's variables.
    index: usize,
    name: &'a str,
    columns: usize,
    binding: Option<u32>,
}

#[derive(Clone)]
struct Locations {
    /// The index of an attribute at each.
    taken: Vec<Option<usize>>,
    /// For attributes of one to four columns, where the search for a gap goes on.
    searched: [usize; 4],
}

impl Locations {
    /// The locations that an attribute is bound to, if they exist.
    fn bound(&self, attribute: Attribute) -> Option<Range<usize>> {
        let first = attribute.binding? as usize;
        Some(first..first.checked_add(attribute.columns)?).filter(|run| run.end <= self.taken.len())
    }

    fn holder(&self, run: Range<usize>) -> Option<usize> {
        self.taken[run].iter().find_map(|index| *index)
    }

    fn take(&mut self, attribute: Attribute, first: usize, homes: &mut [Home]) {
        self.taken[first..][..attribute.columns].fill(Some(attribute.index));
        homes[attribute.index] = Home::At(first as u32, 0);
    }

    /// Gives each attribute the lowest free locations, or fails with the first that finds none.
    fn fill<'a>(&mut self, attributes: &[Attribute<'a>], homes: &mut [Home]) -> Result<(), Attribute<'a>> {
        for &attribute in attributes {
            let first = &mut self.searched[attribute.columns - 1];
            let mut runs = self.taken[*first..].windows(attribute.columns);
            *first += runs.position(|run| run.iter().all(Option::is_none)).ok_or(attribute)?;
            let first = *first;
            self.take(attribute, first, homes);
        }
        Ok(())
    }
}

impl Attribute<'_> {
    fn error(self, code: Code, message: String) -> Diagnostic {
        Diagnostic::error(code, message).at_declaration(self.shader.declaration(self.index))
    }
}

fn no_gap(attribute @ Attribute { name, columns, .. }: Attribute) -> Diagnostic {
    let message = format!("`{name}` needs {columns} locations in a row, and the bindings leave no such gap");
    attribute.error(Code::TooManyAttributes, message)
}

fn aliased(first: usize, second @ Attribute { shader, name, .. }: Attribute) -> Diagnostic {
    let message = format!("`{}` and `{name}` are bound to one location", shader.variables[first].name);
    second
        .error(Code::AliasedAttributes, message)
        .with_declaration(shader.declaration(first), "the other attribute")
}

pub(super) fn locate<'a>(
    vertex: &'a Shader,
    bindings: &[(&str, u32)],
    options: &Options,
    counts: Counts,
    homes: &mut [Home],
) -> Result<(), Diagnostic> {
    let layout = Layout::new(&vertex.structs);
    // Code that was linked with aliases before no longer tells those attributes apart, so none may move.
    let bindings: FxHashMap<&str, u32> = if vertex.owners().aliased {
        active(vertex, Storage::Input).map(|(_, input)| (&*input.name, input.register.into())).collect()
    } else {
        bindings.iter().copied().collect()
    };
    let attribute = |(index, input): (usize, &'a Variable)| Attribute {
        shader: vertex,
        index,
        name: &input.name,
        columns: layout.size(input.ty).registers as usize,
        binding: input.location.map(u32::from).or_else(|| bindings.get(&*input.name).copied()),
    };
    let declared = vertex.variables.iter().enumerate().filter(|(_, variable)| variable.is_declared_input());
    if vertex.version() >= Version::Es300 {
        // WebGL 2 refuses even an alias that is not used.
        let matters =
            |(_, it): &(usize, &Variable)| it.used || options.restrictions.distinct_attribute_locations;
        refuse_aliases(declared.clone().filter(matters).map(attribute))?;
    }
    let attributes = declared.filter(|(_, input)| input.used).map(attribute);
    let (counted, idle) = attributes.clone().partition(|each| counts(Stage::Vertex, each.index));
    place(counted, idle, options, homes)?;

    let end_of = |attribute: Attribute| match homes[attribute.index] {
        Home::At(first, _) => first + attribute.columns as u32,
        Home::Nowhere => 0,
    };
    let built_in = active(vertex, Storage::Input).filter(|(_, input)| input.is_built_in());
    for ((index, _), register) in built_in.zip(attributes.map(end_of).max().unwrap_or(0)..) {
        homes[index] = Home::At(register, 0);
    }
    Ok(())
}

fn refuse_aliases<'a>(attributes: impl Iterator<Item = Attribute<'a>>) -> Result<(), Diagnostic> {
    let mut holders = FxHashMap::default();
    for attribute @ Attribute { index, columns, binding, .. } in attributes {
        for location in binding.into_iter().flat_map(|first| (u64::from(first)..).take(columns)) {
            if let Some(other) = holders.insert(location, index) {
                return Err(aliased(other, attribute));
            }
        }
    }
    Ok(())
}

fn place<'a>(
    counted: Vec<Attribute<'a>>,
    idle: Vec<Attribute<'a>>,
    options: &Options,
    homes: &mut [Home],
) -> Result<(), Diagnostic> {
    // The application may point an array at an idle attribute's binding, so the others avoid it if they can.
    let (bound, unbound): (Vec<_>, Vec<_>) = idle.iter().partition(|each| each.binding.is_some());
    let (mut locations, idle) = match within_limit(&[&counted[..], &bound].concat(), options, homes) {
        Err(_) if !bound.is_empty() => (within_limit(&counted, options, homes)?, idle),
        result => (result?, unbound),
    };
    // The idle ones may lie past the limit.
    let spare: usize = idle.iter().map(|each| each.columns).sum();
    locations.taken.resize(locations.taken.len() + spare, None);
    let mut rest = Vec::new();
    for attribute in idle {
        match locations.bound(attribute).filter(|run| locations.holder(run.clone()).is_none()) {
            Some(run) => locations.take(attribute, run.start, homes),
            None => rest.push(attribute),
        }
    }
    // Their bindings may have broken up that room.
    locations.taken.resize(locations.taken.len() + spare, None);
    locations.fill(&rest, homes).map_err(no_gap)
}

fn within_limit<'a>(
    attributes: &[Attribute<'a>],
    options: &Options,
    homes: &mut [Home],
) -> Result<Locations, Diagnostic> {
    let limit = options.limits.vertex_attribs.min(MAX_REGISTERS);
    let mut locations = Locations { taken: vec![None; limit as usize], searched: [0; 4] };
    let mut unbound = Vec::new();
    for &attribute @ Attribute { name, columns, binding, .. } in attributes {
        let Some(first) = binding else {
            unbound.push(attribute);
            continue;
        };
        let Some(run) = locations.bound(attribute) else {
            let needed = u64::from(first) + columns as u64;
            let message = format!(
                "`{name}` is bound to location {first}, so it needs {needed} locations, and the limit is {limit}"
            );
            return Err(attribute.error(Code::TooManyAttributes, message));
        };
        if let Some(other) = locations.holder(run.clone())
            && options.restrictions.distinct_attribute_locations
        {
            return Err(aliased(other, attribute));
        }
        locations.take(attribute, run.start, homes);
    }

    let needed =
        locations.taken.iter().flatten().count() + unbound.iter().map(|each| each.columns).sum::<usize>();
    within(needed as u32, ("vertex_attribs", limit), Code::TooManyAttributes, "the attributes", "locations")
        .map_err(|error| error.in_stage(Stage::Vertex))?;
    let mut fill = |order: &[Attribute<'a>]| {
        let mut locations = locations.clone();
        locations.fill(order, homes).map(|()| locations)
    };
    // Between bound attributes, matrices may fit only if they choose first.
    let filled = fill(&unbound).or_else(|_| {
        unbound.sort_by_key(|each| Reverse(each.columns));
        fill(&unbound)
    });
    filled.map_err(no_gap)
}
