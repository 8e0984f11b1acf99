//! Finds the vertex shader's output that a name which matches none was meant to be.

use crate::diagnostic::{Tolerance, nearest};
use crate::il::{Shader, Storage, Type, Variable};

/// No more outputs than this are tried, which bounds the work for one message.
const MOST_CANDIDATES: usize = 64;
/// The longest first word that is taken for a convention, as in `v_uv`, `outColor` and `fragNormal`.
const LONGEST_PREFIX: usize = 4;

/// A name without its case and underscores: whole, and without a prefix.
fn stems(name: &str) -> [String; 2] {
    let prefix = name.find(|c: char| c == '_' || c.is_ascii_uppercase()).filter(|&at| at <= LONGEST_PREFIX);
    [name, &name[prefix.unwrap_or(0)..]].map(|part| part.replace('_', "").to_ascii_lowercase())
}

/// Whether two names differ only in convention, or in that one is cut short: `vTexCoord` and `v_tex`.
fn share_stem(first: &str, second: &str) -> bool {
    let ([first_whole, first], [second_whole, second]) = (stems(first), stems(second));
    let is_cut_short = |short: &str, long: &str| short.len() >= 2 && long.starts_with(short);
    first_whole == second
        || first == second_whole
        || is_cut_short(&first, &second)
        || is_cut_short(&second, &first)
}

/// The index of the output, of those that are free, whose name is a slip away. Failing that, it is one of the type
/// that is wanted, whose name has the same stem.
pub(super) fn meant_output(
    vertex: &Shader,
    name: &str,
    is_free: impl Fn(&Variable) -> bool,
    mut is_wanted: impl FnMut(Type) -> bool,
) -> Option<usize> {
    let mut outputs = (vertex.variables.iter().enumerate())
        .filter(|(_, it)| it.storage == Storage::Output && !it.is_built_in() && is_free(it))
        .take(MOST_CANDIDATES)
        .collect::<Vec<_>>()
        .into_iter();
    let found = match nearest(name, outputs.clone().map(|(_, it)| it.name.as_str()), Tolerance::Slip) {
        Some(nearest) => outputs.find(|(_, it)| it.name == nearest),
        None => outputs.find(|(_, it)| share_stem(name, &it.name) && is_wanted(it.ty)),
    };
    found.map(|(index, _)| index)
}

#[test]
fn a_stem_survives_conventions_and_a_prefix_alone_is_none() {
    for (first, second) in
        [("v_uv", "vUv"), ("outColor", "inColor"), ("texCoord", "v_texCoord"), ("v_pos", "v_position")]
    {
        assert!(share_stem(first, second) && share_stem(second, first), "{first}");
    }
    for (first, second) in [("v_p", "v_n"), ("v_p", "v_pos"), ("fragColor", "fragNormal"), ("v_", "f_")] {
        assert!(!share_stem(first, second), "{first}");
    }
}
