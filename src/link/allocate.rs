//! Chooses every variable's registers in the linked program, within the device's limits.

use super::matching::{Pair, active};
use super::pack::{self, Rectangle};
use super::relocate::{Home, can_move_result, owners};
use crate::diagnostic::{Code, Log};
use crate::il::verify::MAX_REGISTERS;
use crate::il::{Element, File, Layout, Shader, Storage, Variable};
use crate::{Diagnostic, Limits, Options, Stage};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// A home for each variable of each stage. They mean nothing if an error is logged.
pub(super) fn homes(
    vertex: &Shader,
    fragment: &Shader,
    pairs: &[Pair],
    bindings: &[(&str, u32)],
    options: &Options,
    log: &mut Log,
) -> [Vec<Home>; 2] {
    let mut homes =
        [vertex, fragment].map(|shader| shader.variables.iter().map(Home::of).collect::<Vec<_>>());
    let limits = &options.limits;
    let results = [
        attributes(vertex, bindings, options, &mut homes[0]),
        varyings(vertex, fragment, pairs, options, &mut homes),
        uniforms(vertex, ("vertex_uniform_vectors", limits.vertex_uniform_vectors), &mut homes[0]),
        uniforms(fragment, ("fragment_uniform_vectors", limits.fragment_uniform_vectors), &mut homes[1]),
        samplers(vertex, fragment, limits),
    ];
    results.into_iter().filter_map(Result::err).for_each(|error| log.report(error));
    homes
}

/// A field of `Limits`: its name and value.
type Limit = (&'static str, u32);

fn within(
    needed: u32,
    (name, limit): Limit,
    code: Code,
    subject: &str,
    unit: &str,
) -> Result<(), Diagnostic> {
    if needed <= limit {
        return Ok(());
    }
    let error = Diagnostic::error(code, format!("{subject} need {needed} {unit}, and the limit is {limit}"));
    Err(error.with_help(format!("the limit is `limits.{name}`")))
}

fn rectangle(layout: &Layout, variable: &Variable) -> Rectangle {
    match variable.ty.element {
        Element::Basic(basic, _) => Rectangle::of(basic, variable.ty.length),
        Element::Struct(_) => Rectangle { rows: layout.size(variable.ty).registers, width: 4 },
    }
}

fn attributes(
    vertex: &Shader,
    bindings: &[(&str, u32)],
    options: &Options,
    homes: &mut [Home],
) -> Result<(), Diagnostic> {
    let layout = Layout::new(&vertex.structs);
    let slots = |place: usize| layout.size(vertex.variables[place].ty).registers as usize;
    let limit = options.limits.vertex_attribs.min(MAX_REGISTERS);
    let error = |code, message: String| Diagnostic::error(code, message).in_stage(Stage::Vertex);
    // Code that was linked with aliases before no longer tells those attributes apart, so none may move.
    let bindings: FxHashMap<&str, u32> = if owners(vertex).aliased {
        active(vertex, Storage::Input).map(|(_, input)| (&*input.name, input.register.into())).collect()
    } else {
        bindings.iter().copied().collect()
    };

    let mut taken: Vec<Option<&str>> = vec![None; limit as usize];
    let mut unbound = Vec::new();
    for (place, Variable { name, .. }) in active(vertex, Storage::Input) {
        let Some(&first) = bindings.get(name.as_str()) else {
            unbound.push(place);
            continue;
        };
        let Some(run) = taken.get_mut(first as usize..).and_then(|rest| rest.get_mut(..slots(place))) else {
            let needed = u64::from(first) + slots(place) as u64;
            let message = format!(
                "`{name}` is bound to location {first}, so it needs {needed} locations, and the limit is {limit}"
            );
            return Err(error(Code::TooManyAttributes, message));
        };
        if let Some(other) =
            run.iter().flatten().next().filter(|_| options.restrictions.distinct_attribute_locations)
        {
            return Err(error(
                Code::AliasedAttributes,
                format!("`{other}` and `{name}` are bound to one location"),
            ));
        }
        run.fill(Some(name));
        homes[place] = Home::At(first, 0);
    }

    let taken: Vec<bool> = taken.iter().map(Option::is_some).collect();
    let needed = taken.iter().filter(|&&taken| taken).count()
        + unbound.iter().map(|&place| slots(place)).sum::<usize>();
    within(needed as u32, ("vertex_attribs", limit), Code::TooManyAttributes, "the attributes", "locations")
        .map_err(|error| error.in_stage(Stage::Vertex))?;
    let mut assign = |order: &[usize]| -> Result<(), usize> {
        let mut taken = taken.clone();
        for &place in order {
            let first = taken.windows(slots(place)).position(|run| !run.contains(&true)).ok_or(place)?;
            taken[first..first + slots(place)].fill(true);
            homes[place] = Home::At(first as u32, 0);
        }
        Ok(())
    };
    // Between bound attributes, matrices may fit only if they choose first.
    let result = assign(&unbound).or_else(|_| {
        unbound.sort_by_key(|&place| Reverse(slots(place)));
        assign(&unbound)
    });
    result.map_err(|place| {
        let (name, needed) = (&vertex.variables[place].name, slots(place));
        let message =
            format!("`{name}` needs {needed} locations in a row, and the bindings leave no such gap");
        error(Code::TooManyAttributes, message)
    })
}

/// For each variable, whether moving it to other components would cost an instruction.
fn costly_to_move(vertex: &Shader) -> Vec<bool> {
    let owners = owners(vertex);
    let mut costly = vec![false; vertex.variables.len()];
    for instruction in vertex.instructions.iter().filter(|instruction| !can_move_result(instruction)) {
        let destination = instruction.destination;
        if let Some(place) = owners.of(destination.register, destination.mask) {
            costly[place] = true;
        }
    }
    costly
}

fn varyings(
    vertex: &Shader,
    fragment: &Shader,
    pairs: &[Pair],
    options: &Options,
    homes: &mut [Vec<Home>; 2],
) -> Result<(), Diagnostic> {
    let layout = Layout::new(&vertex.structs);
    let room = |place: usize| rectangle(&layout, &vertex.variables[place]);
    let limit = options.limits.varying_vectors;
    // Only varyings that both stages use count against the limit.
    let (mut counted, unwritten): (Vec<Pair>, Vec<Pair>) =
        pairs.iter().partition(|pair| vertex.variables[pair.vertex].used);
    let rooms = |pairs: &[Pair]| pairs.iter().map(|pair| room(pair.vertex)).collect::<Vec<_>>();
    let (mut corners, needed) = pack::place_or_grow(&rooms(&counted), limit);
    within(needed, ("varying_vectors", limit), Code::TooManyVaryings, "the varyings", "vectors")?;
    if corners.iter().any(|&(_, column)| column > 0) {
        let costly = costly_to_move(vertex);
        // Of equal rectangles, the first to be packed are the likeliest to start at x.
        counted.sort_by_key(|pair| !costly[pair.vertex]);
        let at_x = counted.partition_point(|pair| costly[pair.vertex]);
        corners = pack::place_at_x(&rooms(&counted), at_x, limit).expect("their order does not matter");
    }

    let ends = corners.iter().zip(&counted).map(|((row, _), pair)| row + room(pair.vertex).rows);
    let mut end = ends.max().unwrap_or(0);
    corners.extend(unwritten.iter().map(|pair| (take(&mut end, room(pair.vertex).rows), 0)));
    let mut is_paired = vec![false; vertex.variables.len()];
    for (pair, (row, column)) in counted.iter().chain(&unwritten).zip(corners) {
        homes[0][pair.vertex] = Home::At(row, column);
        homes[1][pair.fragment] = Home::At(row, column);
        is_paired[pair.vertex] = true;
    }

    let mut next = end;
    for (place, _) in active(fragment, Storage::Input).filter(|(_, input)| input.is_built_in()) {
        homes[1][place] = Home::At(take(&mut next, 1), 0);
    }
    let mut rest: Vec<_> = active(vertex, Storage::Output).filter(|&(place, _)| !is_paired[place]).collect();
    rest.sort_by_key(|(_, output)| (output.name != "gl_Position", !output.is_built_in()));
    for (place, output) in rest {
        let is_dropped = options.optimize && !output.is_built_in();
        homes[0][place] =
            if is_dropped { Home::Nowhere } else { Home::At(take(&mut end, room(place).rows), 0) };
    }
    Ok(())
}

fn take(next: &mut u32, rows: u32) -> u32 {
    std::mem::replace(next, next.saturating_add(rows))
}

fn uniforms(shader: &Shader, limit: Limit, homes: &mut [Home]) -> Result<(), Diagnostic> {
    let layout = Layout::new(&shader.structs);
    let (mut places, mut rectangles, mut leaves) = (Vec::new(), Vec::new(), Vec::new());
    for (place, uniform) in active(shader, Storage::Uniform).filter(|(_, v)| layout.size(v.ty).registers > 0)
    {
        places.push(place);
        rectangles.push(rectangle(&layout, uniform));
        layout.leaves(uniform.ty, |_, leaf| {
            leaves.extend((!leaf.ty.is_sampler()).then(|| Rectangle::of(leaf.ty, leaf.length)));
        });
    }
    let subject = ["the vertex shader's uniforms", "the fragment shader's uniforms"][shader.stage as usize];
    within(pack::place_or_grow(&leaves, limit.1).1, limit, Code::TooManyUniforms, subject, "vectors")
        .map_err(|error| error.in_stage(shader.stage))?;
    // A struct is counted by its packed members, but keeps its layout, so its registers may pass the limit.
    for (place, (row, column)) in places.into_iter().zip(pack::place_or_grow(&rectangles, limit.1).0) {
        homes[place] = Home::At(row, column);
    }
    Ok(())
}

fn samplers(vertex: &Shader, fragment: &Shader, limits: &Limits) -> Result<(), Diagnostic> {
    let [first, second] = [vertex, fragment].map(|shader| shader.register_count(File::Sampler) as u32);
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
