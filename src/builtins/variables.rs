//! The built-in variables, constants and type names.

use super::availability::{ALWAYS, Availability, ES_100, Extension};
use crate::{BasicType, BasicType::*, Options, Precision, Precision::*};

/// What a built-in name other than a function's stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    Input(BasicType, Option<Precision>),
    Output(BasicType, Precision),
    /// An array of `mediump vec4` outputs, one for each draw buffer.
    FragData,
    /// A uniform of the struct below.
    DepthRange,
    /// A struct of three `highp` floats: [`DEPTH_RANGE_MEMBERS`].
    DepthRangeParameters,
    /// A `const mediump int`.
    Constant(fn(&Options) -> u32),
    Type(BasicType),
}

pub(crate) const DEPTH_RANGE_MEMBERS: [&str; 3] = ["near", "far", "diff"];

/// The value of `gl_MaxDrawBuffers`.
pub(crate) fn draw_buffers(options: &Options) -> u32 {
    if options.extensions.draw_buffers { options.limits.draw_buffers.max(1) } else { 1 }
}

pub(crate) const VARIABLES: &[(&str, Meaning, Availability)] = &[
    ("gl_Position", Meaning::Output(Vec4, High), ALWAYS.vertex()),
    ("gl_FragColor", Meaning::Output(Vec4, Medium), ES_100.fragment()),
    ("gl_FragData", Meaning::FragData, ES_100.fragment()),
    ("gl_PointSize", Meaning::Output(Float, Medium), ALWAYS.vertex()),
    ("gl_FragCoord", Meaning::Input(Vec4, Some(Medium)), ALWAYS.fragment()),
    ("gl_FrontFacing", Meaning::Input(Bool, None), ALWAYS.fragment()),
    ("gl_PointCoord", Meaning::Input(Vec2, Some(Medium)), ALWAYS.fragment()),
    ("gl_FragDepthEXT", Meaning::Output(Float, High), ES_100.fragment().with(Extension::FragDepth)),
    ("gl_DepthRange", Meaning::DepthRange, ALWAYS),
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
