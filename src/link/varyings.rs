//! Gives registers to the vertex shader's outputs and the fragment shader's inputs.

use super::limits::{Counts, Limit, within};
use super::matching::{Pair, active};
use super::pack::{self, Rectangle, rectangle, take};
use super::relocate::{Home, Relocation, can_move_result};
use crate::diagnostic::Code;
use crate::il::{BuiltIn, Capture, Layout, Shader, Storage, Variable};
use crate::{Diagnostic, Options, Stage, Version};

/// The vertex outputs that go somewhere, besides the built-in ones.
pub(super) struct Passed {
    pub pairs: Vec<Pair>,
    pub captures: Vec<Capture>,
}

/// Counts as the specification does: a struct by its members, and with only `flat` keeping any two apart.
fn check_count<'a>(
    shader: &Shader,
    variables: impl Iterator<Item = &'a Variable>,
    limit: Limit,
    subject: &str,
) -> Result<(), Diagnostic> {
    let (layout, mut rectangles) = (Layout::new(&shader.structs), Vec::new());
    for variable in variables {
        layout.leaves(variable.ty, |leaf| {
            let mut rectangle = Rectangle::squared(leaf.ty, leaf.length);
            rectangle.sharing.is_flat = variable.sharing().is_flat;
            rectangles.push(rectangle);
        });
    }
    within(pack::fit_or_grow(&rectangles, limit.1).1, limit, Code::TooManyVaryings, subject, "vectors")
}

/// OpenGL ES 3.0 also has a limit for each stage. The vertex shader's counts what is captured, and the fragment
/// shader's its built-in inputs.
fn check_each_stage(
    [vertex, fragment]: [&Shader; 2],
    passed: &Passed,
    options: &Options,
    counts: Counts,
) -> Result<(), Diagnostic> {
    let mut is_counted: Vec<bool> =
        vertex.variables.iter().map(|it| it.used && options.restrictions.limits_count_static_use).collect();
    for pair in &passed.pairs {
        is_counted[pair.vertex] |=
            vertex.variables[pair.vertex].used && counts(Stage::Fragment, pair.fragment);
    }
    passed.captures.iter().for_each(|capture| is_counted[capture.variable] = true);
    let outputs = vertex.variables.iter().zip(is_counted).filter_map(|(variable, is_counted)| {
        (is_counted && variable.storage == Storage::Output && !variable.is_built_in()).then_some(variable)
    });
    let limit = ("vertex_output_vectors", options.limits.vertex_output_vectors);
    check_count(vertex, outputs, limit, "the vertex shader's outputs")
        .map_err(|it| it.in_stage(Stage::Vertex))?;
    if fragment.version() == Version::Es100 {
        return Ok(());
    }
    let inputs = active(fragment, Storage::Input)
        .filter(|&(index, input)| !input.is_last_color() && counts(Stage::Fragment, index));
    let limit = ("fragment_input_vectors", options.limits.fragment_input_vectors);
    check_count(fragment, inputs.map(|(_, input)| input), limit, "the fragment shader's inputs")
        .map_err(|error| error.in_stage(Stage::Fragment))
}

/// For each variable, whether moving it to other components would cost an instruction.
fn costly_to_move(vertex: &Shader) -> Vec<bool> {
    let owners = vertex.owners();
    let mut costly = vec![false; vertex.variables.len()];
    for instruction in vertex.instructions.iter().filter(|instruction| !can_move_result(instruction)) {
        let destination = instruction.destination;
        if let Some(index) = owners.of(destination.register, destination.mask) {
            costly[index] = true;
        }
    }
    costly
}

pub(super) fn locate(
    shaders @ [vertex, fragment]: [&Shader; 2],
    passed: &Passed,
    options: &Options,
    counts: Counts,
    relocations: &mut [Relocation; 2],
) -> Result<(), Diagnostic> {
    let homes = relocations.each_mut().map(|relocation| &mut relocation.homes);
    let layout = Layout::new(&vertex.structs);
    let room = |index: usize| {
        let output = &vertex.variables[index];
        Rectangle { sharing: output.sharing(), ..rectangle(&layout, output) }
    };
    let limit = options.limits.varying_vectors;
    // Only varyings that both stages use count against the limit.
    let (mut counted, mut idle): (Vec<Pair>, Vec<Pair>) = passed.pairs.iter().partition(|pair| {
        vertex.variables[pair.vertex].used
            && counts(Stage::Vertex, pair.vertex)
            && counts(Stage::Fragment, pair.fragment)
    });
    idle.sort_by_key(|pair| !counts(Stage::Fragment, pair.fragment));
    let outputs = counted.iter().map(|pair| &vertex.variables[pair.vertex]);
    check_count(vertex, outputs, ("varying_vectors", limit), "the varyings")?;
    if vertex.version() >= Version::Es300 || !passed.captures.is_empty() {
        check_each_stage(shaders, passed, options, counts)?;
    }
    // A struct keeps its layout, and more is kept apart than was counted so. The registers may thus pass the limit.
    let rooms = |pairs: &[Pair]| pairs.iter().map(|pair| room(pair.vertex)).collect::<Vec<_>>();
    let (mut corners, rows) = pack::fit_or_grow(&rooms(&counted), limit);
    if corners.iter().any(|&(_, column)| column > 0) {
        let costly = costly_to_move(vertex);
        // Of equal rectangles, the first to be packed are the likeliest to start at x.
        counted.sort_by_key(|pair| !costly[pair.vertex]);
        let at_x = counted.partition_point(|pair| costly[pair.vertex]);
        corners = pack::fit_at_x(&rooms(&counted), at_x, rows).expect("their order does not matter");
    }

    let ends = corners.iter().zip(&counted).map(|((row, _), pair)| row + room(pair.vertex).rows);
    let mut end = ends.max().unwrap_or(0);
    corners.extend(idle.iter().map(|pair| (take(&mut end, room(pair.vertex).rows), 0)));
    let mut is_captured = vec![false; vertex.variables.len()];
    passed.captures.iter().for_each(|capture| is_captured[capture.variable] = true);
    let mut is_paired = vec![false; vertex.variables.len()];
    for (pair, (row, column)) in counted.iter().chain(&idle).zip(corners) {
        // A back end must pass on every output, and the device has no room for this one.
        let is_dropped = !counts(Stage::Fragment, pair.fragment)
            && !is_captured[pair.vertex]
            && row.saturating_add(room(pair.vertex).rows) > limit;
        homes[0][pair.vertex] = if is_dropped { Home::Nowhere } else { Home::At(row, column) };
        homes[1][pair.fragment] = Home::At(row, column);
        is_paired[pair.vertex] = true;
    }

    let mut next = end;
    for (index, input) in active(fragment, Storage::Input).filter(|(_, input)| !input.is_declared_input()) {
        homes[1][index] = Home::At(take(&mut next, input.ty.length.unwrap_or(1)), 0);
    }
    let mut rest: Vec<_> = (vertex.variables.iter().enumerate())
        .filter(|&(index, it)| {
            it.storage == Storage::Output && (it.used || is_captured[index]) && !is_paired[index]
        })
        .collect();
    rest.sort_by_key(|(_, output)| (output.built_in() != Some(BuiltIn::Position), !output.is_built_in()));
    for (index, output) in rest {
        let is_dropped = options.optimize && !output.is_built_in() && !is_captured[index];
        homes[0][index] =
            if is_dropped { Home::Nowhere } else { Home::At(take(&mut end, room(index).rows), 0) };
    }
    Ok(())
}
