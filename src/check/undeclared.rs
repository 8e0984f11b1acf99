//! What to say of a name that is not declared.

use super::Checker;
use super::scope::Symbol;
use crate::builtins;
use crate::diagnostic::{Code, Diagnostic, Tolerance, did_you_mean};
use crate::language::{ALWAYS, Availability, ES_100, ES_300, Version};
use crate::syntax::ast::Identifier;

/// Only so many of the shader's own names are tried as suggestions, so that the built-in ones get their turn.
const MOST_DECLARED: usize = 1_500;

/// Names from the other version and from other shading languages, the versions that lack them, and what to say there.
const FOREIGN: &[(&str, Availability, &str)] = &[
    (
        "texture textureProj textureLod textureProjLod textureGrad textureProjGrad",
        ES_100,
        "that is GLSL ES 3.00; use `texture2D`, `textureCube` and their kin",
    ),
    ("textureSize", ES_100, "that is GLSL ES 3.00; pass the size in a uniform"),
    ("round", ES_100, "that is GLSL ES 3.00; use `floor(x + 0.5)`"),
    ("uint uvec2 uvec3 uvec4", ES_100, "that is GLSL ES 3.00; use `int`, or an `ivec`"),
    ("mat2x2 mat3x3 mat4x4", ES_100, "that is GLSL ES 3.00; use `mat2`, `mat3` or `mat4`"),
    ("layout centroid smooth", ES_100, "that is GLSL ES 3.00"),
    ("gl_FragDepth", ES_100, "use `gl_FragDepthEXT`, with `#extension GL_EXT_frag_depth : enable`"),
    ("texture2D texture3D textureCube", ES_300, "that is GLSL ES 1.00; use `texture`"),
    ("texture2DProj texture3DProj", ES_300, "that is GLSL ES 1.00; use `textureProj`"),
    (
        "texture2DLod texture3DLod textureCubeLod texture2DLodEXT textureCubeLodEXT",
        ES_300,
        "that is GLSL ES 1.00; use `textureLod`",
    ),
    (
        "texture2DProjLod texture3DProjLod texture2DProjLodEXT",
        ES_300,
        "that is GLSL ES 1.00; use `textureProjLod`",
    ),
    ("texture2DGradEXT textureCubeGradEXT", ES_300, "that is GLSL ES 1.00; use `textureGrad`"),
    ("texture2DProjGradEXT", ES_300, "that is GLSL ES 1.00; use `textureProjGrad`"),
    ("gl_FragColor", ES_300, "that is GLSL ES 1.00; declare an output, as in `out vec4 color;`"),
    (
        "gl_FragData",
        ES_300,
        "that is GLSL ES 1.00; declare each output, as in `layout(location = 1) out vec4 normal;`",
    ),
    ("gl_FragDepthEXT", ES_300, "that is GLSL ES 1.00; use `gl_FragDepth`"),
    (
        "gl_MaxVaryingVectors",
        ES_300,
        "that is GLSL ES 1.00; use `gl_MaxVertexOutputVectors` or `gl_MaxFragmentInputVectors`",
    ),
    (DESKTOP_ATTRIBUTES, ES_100, "that is desktop GLSL; declare an `attribute` of your own"),
    (DESKTOP_ATTRIBUTES, ES_300, "that is desktop GLSL; declare an `in` of your own"),
    (DESKTOP_VARYINGS, ES_100, "that is desktop GLSL; declare a `varying` of your own"),
    (DESKTOP_VARYINGS, ES_300, "that is desktop GLSL; declare an `out` of your own, and an `in` to match"),
    (
        "gl_ModelViewMatrix gl_ProjectionMatrix gl_ModelViewProjectionMatrix gl_NormalMatrix gl_TextureMatrix \
         gl_LightSource gl_FrontMaterial gl_Fog ftransform",
        ALWAYS,
        "that is desktop GLSL; declare a `uniform` of your own",
    ),
    ("shadow2D shadow2DProj", ES_300, "that is desktop GLSL; use `texture` or `textureProj`"),
    (
        "shadow2D shadow2DProj",
        ES_100,
        "that is desktop GLSL; use `shadow2DEXT` or `shadow2DProjEXT`, with `#extension GL_EXT_shadow_samplers : enable`",
    ),
    ("shadow2DEXT shadow2DProjEXT", ES_300, "that is GLSL ES 1.00; use `texture` or `textureProj`"),
    (
        "gl_LastFragData",
        ES_300,
        "that is GLSL ES 1.00; declare the output `inout`, with `#extension GL_EXT_shader_framebuffer_fetch : enable`",
    ),
    (
        "gl_SecondaryFragColorEXT gl_SecondaryFragDataEXT",
        ES_300,
        "that is GLSL ES 1.00; declare an output with `layout(location = 0, index = 1)`",
    ),
    ("gl_ClipVertex texture1D texture2DRect noise1", ALWAYS, "that is desktop GLSL"),
    (
        "textureGather textureGatherOffset bitCount findLSB findMSB bitfieldExtract bitfieldInsert bitfieldReverse \
         packUnorm4x8 unpackUnorm4x8 packSnorm4x8 unpackSnorm4x8 frexp ldexp imageLoad imageStore",
        ALWAYS,
        "that is GLSL ES 3.10",
    ),
    ("float2 float3 float4 half2 half3 half4", ALWAYS, "that is HLSL; use `vec2`, `vec3` or `vec4`"),
    ("float2x2 float3x3 float4x4", ALWAYS, "that is HLSL; use `mat2`, `mat3` or `mat4`"),
    ("lerp", ALWAYS, "that is HLSL; use `mix`"),
    ("frac", ALWAYS, "that is HLSL; use `fract`"),
    ("saturate", ALWAYS, "that is HLSL; use `clamp(x, 0.0, 1.0)`"),
    ("mul", ALWAYS, "that is HLSL; use `*`"),
    ("rsqrt", ALWAYS, "that is HLSL; use `inversesqrt`"),
    ("ddx ddy", ALWAYS, "that is HLSL; use `dFdx` or `dFdy`"),
    ("tex2D", ES_100, "that is HLSL; use `texture2D`"),
    ("tex2D", ES_300, "that is HLSL; use `texture`"),
    ("atan2", ALWAYS, "use `atan(y, x)`"),
    ("PI M_PI", ALWAYS, "GLSL has no such constant; declare it as a `const float` of 3.14159265"),
    (
        "iResolution iTime iTimeDelta iFrame iMouse iDate iChannel0 iChannel1 iChannel2 iChannel3 iChannelResolution",
        ALWAYS,
        "Shadertoy declares that for its shaders; here, declare it as a `uniform`",
    ),
];

const DESKTOP_ATTRIBUTES: &str =
    "gl_Vertex gl_Normal gl_Color gl_SecondaryColor gl_MultiTexCoord0 gl_MultiTexCoord1 gl_FogCoord";
const DESKTOP_VARYINGS: &str = "gl_TexCoord gl_FrontColor gl_BackColor gl_FogFragCoord";

/// What to say of a name that this version lacks, but another version or language has.
fn origin(name: &str, version: Version) -> Option<String> {
    let is_listed = |(names, lacking, _): &&(&str, Availability, _)| {
        lacking.is_in(version) && names.split(' ').any(|each| each == name)
    };
    let has_name = |&&other: &&Version| {
        !builtins::signatures(name, other).is_empty() || builtins::variable(name, other).is_some()
    };
    match FOREIGN.iter().find(is_listed) {
        Some((.., help)) => Some(help.to_string()),
        None => Version::ALL.iter().find(has_name).map(|other| format!("that is {other}")),
    }
}

impl Checker<'_, '_> {
    /// Reports a name that means nothing, and gives the symbol that silences its later uses.
    /// `is_borrowed` says that it calls a function which phones lend to 1.00.
    #[cold]
    pub(super) fn undeclared(&mut self, used: Identifier, is_borrowed: bool) -> Symbol {
        if self.log.is_stopped() {
            return Symbol::Error;
        }
        let name = self.names.text(used.name);
        let error = Diagnostic::error(Code::Undeclared, format!("`{name}` is not declared")).at(used.span);
        let error = match self.declared_in_ended_scope(name).or_else(|| self.declared_further_down(used)) {
            Some(declaration) => declaration.explain(error),
            None => error.with_optional_help(self.other_name(name)),
        };
        if is_borrowed {
            self.allow_from_300(error);
        } else {
            self.log.report(error);
        }
        Symbol::Error
    }

    /// What was probably meant by a name that the shader declares nowhere.
    fn other_name(&self, name: &str) -> Option<String> {
        let built_in = builtins::function_names(self.version).chain(builtins::variable_names(self.version));
        let declared = || self.symbols.declared_names().map(|name| self.names.text(name)).take(MOST_DECLARED);
        (origin(name, self.version).filter(|_| !declared().any(|own| own.eq_ignore_ascii_case(name))))
            .or_else(|| did_you_mean(name, declared().chain(built_in), Tolerance::Slip))
    }
}
