//! The built-in names other than those of functions.
//!
//! The table here has the constants and the one uniform. Inputs and outputs are rows of `il/built_in.rs`,
//! and the types that extensions add are rows of `types.rs`.

use crate::il::{BuiltIn, DEPTH_RANGE};
use crate::language::{ALWAYS, Availability, ES_100, ES_300, Extension, Version};
use crate::{BasicType, Options};

/// What a built-in name other than a function's stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    InputOrOutput(BuiltIn),
    /// A uniform of the struct below.
    DepthRange,
    /// A struct of three `highp` floats.
    DepthRangeParameters,
    /// A `const mediump int`.
    Constant(fn(&Options) -> i64),
    /// A type whose name is not a keyword, because it is free without its extension.
    Type(BasicType),
}

/// The name of the struct that `gl_DepthRange` is.
pub(crate) const DEPTH_RANGE_TYPE: &str = "gl_DepthRangeParameters";

/// The value of `gl_MaxDrawBuffers`.
pub(crate) fn draw_buffers(options: &Options, version: Version) -> u32 {
    if version >= Version::Es300 || options.extensions.draw_buffers {
        options.limits.draw_buffers.max(1)
    } else {
        1
    }
}

/// The value of `gl_MaxDualSourceDrawBuffersEXT`.
pub(crate) fn dual_source_draw_buffers(options: &Options) -> u32 {
    options.limits.dual_source_draw_buffers.max(1)
}

/// A built-in name, what it stands for, and which shaders have it.
type Row = (&'static str, Meaning, Availability);

/// The row for a name, if either stage of this version has one.
pub(crate) fn variable(name: &str, version: Version) -> Option<Row> {
    if let Some(built_in) = BuiltIn::from_name(name) {
        let declaration = built_in.declaration_in(version);
        let row = (declaration.name, Meaning::InputOrOutput(built_in), declaration.availability);
        return (declaration.name == name && declaration.availability.is_in(version)).then_some(row);
    }
    if let Some(ty) = BasicType::from_name(name) {
        return Some((ty.name(), Meaning::Type(ty), ty.availability(version)?));
    }
    OTHERS.iter().copied().find(|&(other, _, availability)| other == name && availability.is_in(version))
}

/// Every name for which [`variable`] finds a row.
pub(crate) fn variable_names<'n>(version: Version) -> impl Iterator<Item = &'n str> {
    let inputs_and_outputs = BuiltIn::ALL.iter().map(move |built_in| built_in.declaration_in(version).name);
    let others = OTHERS.iter().map(|&(name, ..)| name);
    let types = BasicType::ALL.iter().map(|ty| ty.name());
    inputs_and_outputs.chain(others).chain(types).filter(move |name| variable(name, version).is_some())
}

const OTHERS: &[Row] = &[
    (DEPTH_RANGE, Meaning::DepthRange, ALWAYS),
    (DEPTH_RANGE_TYPE, Meaning::DepthRangeParameters, ALWAYS),
    ("gl_MaxVertexAttribs", Meaning::Constant(|o| o.limits.vertex_attribs.into()), ALWAYS),
    ("gl_MaxVertexUniformVectors", Meaning::Constant(|o| o.limits.vertex_uniform_vectors.into()), ALWAYS),
    ("gl_MaxVaryingVectors", Meaning::Constant(|o| o.limits.varying_vectors.into()), ES_100),
    (
        "gl_MaxVertexTextureImageUnits",
        Meaning::Constant(|o| o.limits.vertex_texture_image_units.into()),
        ALWAYS,
    ),
    (
        "gl_MaxCombinedTextureImageUnits",
        Meaning::Constant(|o| o.limits.combined_texture_image_units.into()),
        ALWAYS,
    ),
    ("gl_MaxTextureImageUnits", Meaning::Constant(|o| o.limits.texture_image_units.into()), ALWAYS),
    ("gl_MaxFragmentUniformVectors", Meaning::Constant(|o| o.limits.fragment_uniform_vectors.into()), ALWAYS),
    ("gl_MaxDrawBuffers", Meaning::Constant(|o| draw_buffers(o, Version::Es100).into()), ES_100),
    ("gl_MaxDrawBuffers", Meaning::Constant(|o| draw_buffers(o, Version::Es300).into()), ES_300),
    (
        "gl_MaxDualSourceDrawBuffersEXT",
        Meaning::Constant(|o| dual_source_draw_buffers(o).into()),
        ALWAYS.with(Extension::BlendFuncExtended),
    ),
    ("gl_MaxVertexOutputVectors", Meaning::Constant(|o| o.limits.vertex_output_vectors.into()), ES_300),
    ("gl_MaxFragmentInputVectors", Meaning::Constant(|o| o.limits.fragment_input_vectors.into()), ES_300),
    (
        "gl_MinProgramTexelOffset",
        Meaning::Constant(|o| -i64::from(o.limits.negative_texel_offset.min(128))),
        ES_300,
    ),
    (
        "gl_MaxProgramTexelOffset",
        Meaning::Constant(|o| o.limits.positive_texel_offset.min(127).into()),
        ES_300,
    ),
];
