//! What to say of a name that is not declared.

use super::Checker;
use super::scope::Symbol;
use crate::builtins;
use crate::diagnostic::{Code, Diagnostic, Span, Tolerance, did_you_mean};

/// Only so many of the shader's own names are tried as suggestions, so that the built-in ones get their turn.
const MOST_DECLARED: usize = 1_500;

/// Names from other shading languages, and what to say of them.
const FOREIGN: &[(&str, &str)] = &[
    (
        "texture textureProj textureLod textureGrad",
        "that is GLSL ES 3.00; use `texture2D`, `textureCube` and their kin",
    ),
    (
        "uint uvec2 uvec3 uvec4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 sampler2DArray \
         texelFetch textureSize transpose inverse determinant outerProduct round roundEven trunc modf isnan isinf \
         sinh cosh tanh layout centroid smooth gl_VertexID gl_InstanceID",
        "that is GLSL ES 3.00",
    ),
    ("gl_FragDepth", "use `gl_FragDepthEXT`, with `#extension GL_EXT_frag_depth : enable`"),
    (
        "gl_Vertex gl_Normal gl_Color gl_SecondaryColor gl_MultiTexCoord0 gl_MultiTexCoord1 gl_FogCoord",
        "that is desktop GLSL; declare an `attribute` of your own",
    ),
    (
        "gl_TexCoord gl_FrontColor gl_BackColor gl_FogFragCoord",
        "that is desktop GLSL; declare a `varying` of your own",
    ),
    (
        "gl_ModelViewMatrix gl_ProjectionMatrix gl_ModelViewProjectionMatrix gl_NormalMatrix gl_TextureMatrix \
         gl_LightSource gl_FrontMaterial gl_Fog ftransform",
        "that is desktop GLSL; declare a `uniform` of your own",
    ),
    ("gl_ClipVertex shadow2D shadow2DProj texture1D texture2DRect noise1", "that is desktop GLSL"),
    ("float2 float3 float4 float4x4 lerp frac saturate tex2D", "that is HLSL"),
];

impl Checker<'_, '_> {
    /// Reports a name that means nothing, and gives the symbol that silences its later uses.
    #[cold]
    pub(super) fn undeclared(&mut self, name: &str, span: Span) -> Symbol {
        if self.log.is_stopped() {
            return Symbol::Error;
        }
        let foreign = FOREIGN.iter().find(|(names, _)| names.split(' ').any(|each| each == name));
        let built_in = builtins::function_names(self.version).chain(builtins::variable_names(self.version));
        let declared = self.symbols.declared_names().map(|name| self.names.text(name));
        let error = Diagnostic::error(Code::Undeclared, format!("`{name}` is not declared")).at(span);
        let help = foreign
            .map(|(_, help)| help.to_string())
            .or_else(|| did_you_mean(name, declared.take(MOST_DECLARED).chain(built_in), Tolerance::Slip));
        self.log.report(error.with_optional_help(help));
        Symbol::Error
    }
}
