//! What to say of a name that is not declared.

use super::Checker;
use super::scope::Symbol;
use crate::builtins;
use crate::diagnostic::{Code, Diagnostic, Span, Tolerance, did_you_mean};
use crate::language::{ALWAYS, Availability, ES_100, ES_300, Version};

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
    ("gl_ClipVertex shadow2D shadow2DProj texture1D texture2DRect noise1", ALWAYS, "that is desktop GLSL"),
    (
        "textureGather textureGatherOffset bitCount findLSB findMSB bitfieldExtract bitfieldInsert bitfieldReverse \
         packUnorm4x8 unpackUnorm4x8 packSnorm4x8 unpackSnorm4x8 frexp ldexp imageLoad imageStore",
        ALWAYS,
        "that is GLSL ES 3.10",
    ),
    ("float2 float3 float4 float4x4 lerp frac saturate tex2D", ALWAYS, "that is HLSL"),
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
    pub(super) fn undeclared(&mut self, name: &str, span: Span, is_borrowed: bool) -> Symbol {
        if self.log.is_stopped() {
            return Symbol::Error;
        }
        let built_in = builtins::function_names(self.version).chain(builtins::variable_names(self.version));
        let declared = self.symbols.declared_names().map(|name| self.names.text(name));
        let error = Diagnostic::error(Code::Undeclared, format!("`{name}` is not declared")).at(span);
        let help = origin(name, self.version)
            .or_else(|| did_you_mean(name, declared.take(MOST_DECLARED).chain(built_in), Tolerance::Slip));
        let error = error.with_optional_help(help);
        if is_borrowed {
            self.allow_from_300(error);
        } else {
            self.log.report(error);
        }
        Symbol::Error
    }
}
