//! Chooses every variable's registers in the linked program, within the device's limits.
//!
//! Each limit is tried with every variable that is statically used. If they do not fit, those that no
//! instruction names are *idle*: they are not counted, and lie after the rest, even past the limit.

use super::attributes;
use super::limits::{Counts, Limit, within};
use super::matching::{Pair, active};
use super::pack::{self, Rectangle};
use super::relocate::{Home, Relocation, can_move_result, owners};
use crate::diagnostic::{Code, Log};
use crate::il::{BuiltIn, Element, File, Layout, Shader, Storage, Variable};
use crate::{Diagnostic, Limits, Options, Stage};
use std::cell::LazyCell;

/// A relocation for each stage. They mean nothing if an error is logged.
pub(super) fn relocations(
    shaders @ [vertex, fragment]: [&Shader; 2],
    pairs: &[Pair],
    bindings: &[(&str, u32)],
    options: &Options,
    log: &mut Log,
) -> [Relocation; 2] {
    let mut relocations = shaders
        .map(|shader| Relocation { homes: shader.variables.iter().map(Home::of).collect(), samplers: None });
    let named = LazyCell::new(|| shaders.map(Shader::variables_named));
    let mut fit = |attempt: &mut dyn FnMut(Counts) -> Result<(), Diagnostic>| {
        let result =
            attempt(&|_, _| true).or_else(|error| match options.restrictions.limits_count_static_use {
                true => Err(error),
                false => attempt(&|stage, variable| named[stage as usize][variable]),
            });
        result.unwrap_or_else(|error| log.report(error));
    };
    let limits = &options.limits;
    fit(&mut |counts| attributes::locate(vertex, bindings, options, counts, &mut relocations[0].homes));
    fit(&mut |counts| varyings(shaders, pairs, options, counts, &mut relocations));
    for (shader, limit) in [
        (vertex, ("vertex_uniform_vectors", limits.vertex_uniform_vectors)),
        (fragment, ("fragment_uniform_vectors", limits.fragment_uniform_vectors)),
    ] {
        fit(&mut |counts| uniforms(shader, limit, counts, &mut relocations[shader.stage as usize].homes));
    }
    fit(&mut |counts| samplers(shaders, limits, counts, &mut relocations));
    relocations
}

fn rectangle(layout: &Layout, variable: &Variable) -> Rectangle {
    match variable.ty.element {
        Element::Basic(basic, _) => Rectangle::of(basic, variable.ty.length),
        Element::Struct(_) => Rectangle { rows: layout.size(variable.ty).registers, width: 4 },
    }
}

/// For each variable, whether moving it to other components would cost an instruction.
fn costly_to_move(vertex: &Shader) -> Vec<bool> {
    let owners = owners(vertex);
    let mut costly = vec![false; vertex.variables.len()];
    for instruction in vertex.instructions.iter().filter(|instruction| !can_move_result(instruction)) {
        let destination = instruction.destination;
        if let Some(index) = owners.of(destination.register, destination.mask) {
            costly[index] = true;
        }
    }
    costly
}

fn varyings(
    [vertex, fragment]: [&Shader; 2],
    pairs: &[Pair],
    options: &Options,
    counts: Counts,
    relocations: &mut [Relocation; 2],
) -> Result<(), Diagnostic> {
    let homes = relocations.each_mut().map(|relocation| &mut relocation.homes);
    let layout = Layout::new(&vertex.structs);
    let room = |index: usize| rectangle(&layout, &vertex.variables[index]);
    let limit = options.limits.varying_vectors;
    // Only varyings that both stages use count against the limit.
    let (mut counted, mut idle): (Vec<Pair>, Vec<Pair>) = pairs.iter().partition(|pair| {
        vertex.variables[pair.vertex].used
            && counts(Stage::Vertex, pair.vertex)
            && counts(Stage::Fragment, pair.fragment)
    });
    idle.sort_by_key(|pair| !counts(Stage::Fragment, pair.fragment));
    let rooms = |pairs: &[Pair]| pairs.iter().map(|pair| room(pair.vertex)).collect::<Vec<_>>();
    let (mut corners, needed) = pack::fit_or_grow(&rooms(&counted), limit);
    within(needed, ("varying_vectors", limit), Code::TooManyVaryings, "the varyings", "vectors")?;
    if corners.iter().any(|&(_, column)| column > 0) {
        let costly = costly_to_move(vertex);
        // Of equal rectangles, the first to be packed are the likeliest to start at x.
        counted.sort_by_key(|pair| !costly[pair.vertex]);
        let at_x = counted.partition_point(|pair| costly[pair.vertex]);
        corners = pack::fit_at_x(&rooms(&counted), at_x, limit).expect("their order does not matter");
    }

    let ends = corners.iter().zip(&counted).map(|((row, _), pair)| row + room(pair.vertex).rows);
    let mut end = ends.max().unwrap_or(0);
    corners.extend(idle.iter().map(|pair| (take(&mut end, room(pair.vertex).rows), 0)));
    let mut is_paired = vec![false; vertex.variables.len()];
    for (pair, (row, column)) in counted.iter().chain(&idle).zip(corners) {
        // A back end must pass on every output, and the device has no room for this one.
        let is_dropped =
            !counts(Stage::Fragment, pair.fragment) && row.saturating_add(room(pair.vertex).rows) > limit;
        homes[0][pair.vertex] = if is_dropped { Home::Nowhere } else { Home::At(row, column) };
        homes[1][pair.fragment] = Home::At(row, column);
        is_paired[pair.vertex] = true;
    }

    let mut next = end;
    for (index, _) in active(fragment, Storage::Input).filter(|(_, input)| input.is_built_in()) {
        homes[1][index] = Home::At(take(&mut next, 1), 0);
    }
    let mut rest: Vec<_> = active(vertex, Storage::Output).filter(|&(index, _)| !is_paired[index]).collect();
    rest.sort_by_key(|(_, output)| (output.built_in() != Some(BuiltIn::Position), !output.is_built_in()));
    for (index, output) in rest {
        let is_dropped = options.optimize && !output.is_built_in();
        homes[0][index] =
            if is_dropped { Home::Nowhere } else { Home::At(take(&mut end, room(index).rows), 0) };
    }
    Ok(())
}

fn take(next: &mut u32, rows: u32) -> u32 {
    std::mem::replace(next, next.saturating_add(rows))
}

fn uniforms(shader: &Shader, limit: Limit, counts: Counts, homes: &mut [Home]) -> Result<(), Diagnostic> {
    let layout = Layout::new(&shader.structs);
    let (counted, idle): (Vec<_>, Vec<_>) = active(shader, Storage::Uniform)
        .filter(|(_, uniform)| layout.size(uniform.ty).registers > 0)
        .partition(|&(index, _)| counts(shader.stage, index));
    let (mut rectangles, mut leaves) = (Vec::new(), Vec::new());
    for (_, uniform) in &counted {
        rectangles.push(rectangle(&layout, uniform));
        layout.leaves(uniform.ty, |leaf| {
            leaves.extend((!leaf.ty.is_sampler()).then(|| Rectangle::of(leaf.ty, leaf.length)));
        });
    }
    let subject = ["the vertex shader's uniforms", "the fragment shader's uniforms"][shader.stage as usize];
    within(pack::fit_or_grow(&leaves, limit.1).1, limit, Code::TooManyUniforms, subject, "vectors")
        .map_err(|error| error.in_stage(shader.stage))?;
    // A struct is counted by its packed members, but keeps its layout, so its registers may pass the limit.
    let (corners, mut end) = (pack::fit_or_grow(&rectangles, limit.1).0, 0);
    for (((index, _), rectangle), (row, column)) in counted.into_iter().zip(rectangles).zip(corners) {
        homes[index] = Home::At(row, column);
        end = end.max(row + rectangle.rows);
    }
    for (index, uniform) in idle {
        homes[index] = Home::At(take(&mut end, rectangle(&layout, uniform).rows), 0);
    }
    Ok(())
}

fn samplers(
    shaders: [&Shader; 2],
    limits: &Limits,
    counts: Counts,
    relocations: &mut [Relocation; 2],
) -> Result<(), Diagnostic> {
    let [first, second] = shaders.map(|shader| {
        let layout = Layout::new(&shader.structs);
        let sizes = active(shader, Storage::Uniform)
            .map(|(index, uniform)| (index, layout.size(uniform.ty).samplers));
        let (counted, idle): (Vec<_>, Vec<_>) =
            sizes.filter(|&(_, size)| size > 0).partition(|&(index, _)| counts(shader.stage, index));
        if idle.is_empty() {
            return shader.register_count(File::Sampler) as u32;
        }
        let (slots, mut end) =
            (relocations[shader.stage as usize].samplers.insert(vec![0; shader.variables.len()]), 0);
        for &(index, size) in counted.iter().chain(&idle) {
            slots[index] = take(&mut end, size) as u16;
        }
        counted.iter().map(|&(_, size)| size).sum()
    });
    let check =
        |needed, limit, subject| within(needed, limit, Code::TooManySamplers, subject, "texture units");
    check(
        first,
        ("vertex_texture_image_units", limits.vertex_texture_image_units),
        "the vertex shader's samplers",
    )
    .map_err(|error| error.in_stage(Stage::Vertex))?;
    check(second, ("texture_image_units", limits.texture_image_units), "the fragment shader's samplers")
        .map_err(|error| error.in_stage(Stage::Fragment))?;
    let combined = ("combined_texture_image_units", limits.combined_texture_image_units);
    check(first + second, combined, "the samplers of both shaders")
}
