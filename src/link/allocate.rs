//! Chooses every variable's registers in the linked program, within the device's limits.
//!
//! Each limit is tried with every variable that is statically used. If they do not fit, those that no
//! instruction names are *idle*: they are not counted, and lie after the rest, even past the limit.

use super::limits::{Counts, Limit, within};
use super::matching::active;
use super::pack::{self, Rectangle, rectangle, take};
use super::relocate::{Home, Relocation};
use super::varyings::{self, Passed};
use super::{attributes, blocks, outputs};
use crate::bits::Encoding;
use crate::diagnostic::{Code, Log};
use crate::il::{Element, File, Layout, Shader, Storage};
use crate::{Diagnostic, Limits, Options, Stage};
use std::cell::LazyCell;

/// A relocation for each stage. They mean nothing if an error is logged.
pub(super) fn relocations(
    shaders @ [vertex, fragment]: [&Shader; 2],
    passed: &Passed,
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
    fit(&mut |counts| varyings::locate(shaders, passed, options, counts, &mut relocations));
    fit(&mut |_| outputs::locate(fragment, &mut relocations[1].homes));
    for (shader, limit) in [
        (vertex, ("vertex_uniform_vectors", limits.vertex_uniform_vectors)),
        (fragment, ("fragment_uniform_vectors", limits.fragment_uniform_vectors)),
    ] {
        fit(&mut |counts| uniforms(shader, limit, counts, &mut relocations[shader.stage as usize].homes));
    }
    fit(&mut |counts| samplers(shaders, limits, counts, &mut relocations));
    blocks::check_limits(shaders, options).unwrap_or_else(|error| log.report(error));
    relocations
}

fn uniforms(shader: &Shader, limit: Limit, counts: Counts, homes: &mut [Home]) -> Result<(), Diagnostic> {
    let layout = Layout::new(&shader.structs);
    let (counted, idle): (Vec<_>, Vec<_>) = active(shader, Storage::Uniform)
        .filter(|(_, uniform)| layout.size(uniform.ty).registers > 0)
        .partition(|&(index, _)| counts(shader.stage, index));
    let (mut rectangles, mut leaves) = (Vec::new(), Vec::new());
    for (_, uniform) in &counted {
        let mut room = rectangle(&layout, uniform);
        if let Element::Basic(ty, _) = uniform.ty.element
            && shader.dialect.encoding(ty.kind()) != Encoding::Float
        {
            room.sharing.kind = ty.kind() as u8;
        }
        rectangles.push(room);
        layout.leaves(uniform.ty, |leaf| {
            leaves.extend((!leaf.ty.is_sampler()).then(|| Rectangle::of(leaf.ty, leaf.length)));
        });
    }
    let subject = ["the vertex shader's uniforms", "the fragment shader's uniforms"][shader.stage as usize];
    within(pack::fit_or_grow(&leaves, limit.1).1, limit, Code::TooManyUniforms, subject, "vectors")
        .map_err(|error| error.in_stage(shader.stage))?;
    // A struct is counted by its packed members, but keeps its layout, and integers keep to registers of their own
    // kind. So the registers may pass the limit.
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
