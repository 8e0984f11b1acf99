//! The built-in variables, constants and type names.

use crate::il::{BuiltIn, DEPTH_RANGE};
use crate::language::{ALWAYS, Availability, ES_100, Extension};
use crate::{BasicType, BasicType::*, Options};

/// What a built-in name other than a function's stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    InputOrOutput(BuiltIn),
    /// A uniform of the struct below.
    DepthRange,
    /// A struct of three `highp` floats.
    DepthRangeParameters,
    /// A `const mediump int`.
    Constant(fn(&Options) -> u32),
    Type(BasicType),
}

/// The value of `gl_MaxDrawBuffers`.
pub(crate) fn draw_buffers(options: &Options) -> u32 {
    if options.extensions.draw_buffers { options.limits.draw_buffers.max(1) } else { 1 }
}

/// Every built-in name other than a function's.
pub(crate) fn variables() -> impl Iterator<Item = (&'static str, Meaning, &'static Availability)> {
    let ports = BuiltIn::ALL
        .iter()
        .map(|&it| (it.name(), Meaning::InputOrOutput(it), &it.declaration().availability));
    ports.chain(OTHERS.iter().map(|(name, meaning, availability)| (*name, *meaning, availability)))
}

const OTHERS: &[(&str, Meaning, Availability)] = &[
    (DEPTH_RANGE, Meaning::DepthRange, ALWAYS),
    ("gl_DepthRangeParameters", Meaning::DepthRangeParameters, ALWAYS),
    ("gl_MaxVertexAttribs", Meaning::Constant(|o| o.limits.vertex_attribs), ALWAYS),
    ("gl_MaxVertexUniformVectors", Meaning::Constant(|o| o.limits.vertex_uniform_vectors), ALWAYS),
    ("gl_MaxVaryingVectors", Meaning::Constant(|o| o.limits.varying_vectors), ES_100),
    ("gl_MaxVertexTextureImageUnits", Meaning::Constant(|o| o.limits.vertex_texture_image_units), ALWAYS),
    ("gl_MaxCombinedTextureImageUnits", Meaning::Constant(|o| o.limits.combined_texture_image_units), ALWAYS),
    ("gl_MaxTextureImageUnits", Meaning::Constant(|o| o.limits.texture_image_units), ALWAYS),
    ("gl_MaxFragmentUniformVectors", Meaning::Constant(|o| o.limits.fragment_uniform_vectors), ALWAYS),
    ("gl_MaxDrawBuffers", Meaning::Constant(draw_buffers), ALWAYS),
    ("samplerExternalOES", Meaning::Type(SamplerExternal), ES_100.with(Extension::ImageExternal)),
];
