//! The signatures of the texture functions, in the specification's notation.

use super::notation::{Action, Pattern, Signature, functions};
use super::operation::{Detail, Detail::*, Lookup};
use crate::language::{Availability, ES_100, ES_300, Extension::*};

const fn tex(detail: Detail) -> Action {
    Action::Lookup(Lookup { projective: false, detail, offset: [0; 3] })
}

const fn proj(detail: Detail) -> Action {
    Action::Lookup(Lookup { projective: true, detail, offset: [0; 3] })
}

const fn tex_offset(detail: Detail) -> Action {
    Action::OffsetLookup(Lookup { projective: false, detail, offset: [0; 3] })
}

const fn proj_offset(detail: Detail) -> Action {
    Action::OffsetLookup(Lookup { projective: true, detail, offset: [0; 3] })
}

const BIAS: Availability = ES_300.fragment();
const EXTERNAL: Availability = ES_300.with(ImageExternal3);
const GRAD: Availability = ES_100.with(TextureLod);
const LOD: Availability = GRAD.fragment();

functions! {
    textureSize {
        ivec2(gsampler2D, int) = tex(Size), ES_300;
        ivec3(gsampler3D, int) = tex(Size), ES_300;
        ivec2(gsamplerCube, int) = tex(Size), ES_300;
        ivec3(gsampler2DArray, int) = tex(Size), ES_300;
        ivec2(sampler2DShadow, int) = tex(Size), ES_300;
        ivec2(samplerCubeShadow, int) = tex(Size), ES_300;
        ivec3(sampler2DArrayShadow, int) = tex(Size), ES_300;
        ivec2(samplerExternalOES, int) = tex(Size), EXTERNAL;
    }
    texture {
        gvec4(gsampler2D, vec2) = tex(Implicit), ES_300;
        gvec4(gsampler2D, vec2, float) = tex(Bias), BIAS;
        gvec4(gsampler3D, vec3) = tex(Implicit), ES_300;
        gvec4(gsampler3D, vec3, float) = tex(Bias), BIAS;
        gvec4(gsamplerCube, vec3) = tex(Implicit), ES_300;
        gvec4(gsamplerCube, vec3, float) = tex(Bias), BIAS;
        gvec4(gsampler2DArray, vec3) = tex(Implicit), ES_300;
        gvec4(gsampler2DArray, vec3, float) = tex(Bias), BIAS;
        float(sampler2DShadow, vec3) = tex(Implicit), ES_300;
        float(sampler2DShadow, vec3, float) = tex(Bias), BIAS;
        float(samplerCubeShadow, vec4) = tex(Implicit), ES_300;
        float(samplerCubeShadow, vec4, float) = tex(Bias), BIAS;
        float(sampler2DArrayShadow, vec4) = tex(Implicit), ES_300;
        vec4(samplerExternalOES, vec2) = tex(Implicit), EXTERNAL;
        vec4(samplerExternalOES, vec2, float) = tex(Bias), EXTERNAL.fragment();
    }
    textureProj {
        gvec4(gsampler2D, vec3) = proj(Implicit), ES_300;
        gvec4(gsampler2D, vec3, float) = proj(Bias), BIAS;
        gvec4(gsampler2D, vec4) = proj(Implicit), ES_300;
        gvec4(gsampler2D, vec4, float) = proj(Bias), BIAS;
        gvec4(gsampler3D, vec4) = proj(Implicit), ES_300;
        gvec4(gsampler3D, vec4, float) = proj(Bias), BIAS;
        float(sampler2DShadow, vec4) = proj(Implicit), ES_300;
        float(sampler2DShadow, vec4, float) = proj(Bias), BIAS;
        vec4(samplerExternalOES, vec3) = proj(Implicit), EXTERNAL;
        vec4(samplerExternalOES, vec3, float) = proj(Bias), EXTERNAL.fragment();
        vec4(samplerExternalOES, vec4) = proj(Implicit), EXTERNAL;
        vec4(samplerExternalOES, vec4, float) = proj(Bias), EXTERNAL.fragment();
    }
    textureLod {
        gvec4(gsampler2D, vec2, float) = tex(Level), ES_300;
        gvec4(gsampler3D, vec3, float) = tex(Level), ES_300;
        gvec4(gsamplerCube, vec3, float) = tex(Level), ES_300;
        gvec4(gsampler2DArray, vec3, float) = tex(Level), ES_300;
        float(sampler2DShadow, vec3, float) = tex(Level), ES_300;
    }
    textureOffset {
        gvec4(gsampler2D, vec2, ivec2) = tex_offset(Implicit), ES_300;
        gvec4(gsampler2D, vec2, ivec2, float) = tex_offset(Bias), BIAS;
        gvec4(gsampler3D, vec3, ivec3) = tex_offset(Implicit), ES_300;
        gvec4(gsampler3D, vec3, ivec3, float) = tex_offset(Bias), BIAS;
        gvec4(gsampler2DArray, vec3, ivec2) = tex_offset(Implicit), ES_300;
        gvec4(gsampler2DArray, vec3, ivec2, float) = tex_offset(Bias), BIAS;
        float(sampler2DShadow, vec3, ivec2) = tex_offset(Implicit), ES_300;
        float(sampler2DShadow, vec3, ivec2, float) = tex_offset(Bias), BIAS;
    }
    texelFetch {
        gvec4(gsampler2D, ivec2, int) = tex(Fetch), ES_300;
        gvec4(gsampler3D, ivec3, int) = tex(Fetch), ES_300;
        gvec4(gsampler2DArray, ivec3, int) = tex(Fetch), ES_300;
        vec4(samplerExternalOES, ivec2, int) = tex(Fetch), EXTERNAL;
    }
    texelFetchOffset {
        gvec4(gsampler2D, ivec2, int, ivec2) = tex_offset(Fetch), ES_300;
        gvec4(gsampler3D, ivec3, int, ivec3) = tex_offset(Fetch), ES_300;
        gvec4(gsampler2DArray, ivec3, int, ivec2) = tex_offset(Fetch), ES_300;
    }
    textureProjOffset {
        gvec4(gsampler2D, vec3, ivec2) = proj_offset(Implicit), ES_300;
        gvec4(gsampler2D, vec3, ivec2, float) = proj_offset(Bias), BIAS;
        gvec4(gsampler2D, vec4, ivec2) = proj_offset(Implicit), ES_300;
        gvec4(gsampler2D, vec4, ivec2, float) = proj_offset(Bias), BIAS;
        gvec4(gsampler3D, vec4, ivec3) = proj_offset(Implicit), ES_300;
        gvec4(gsampler3D, vec4, ivec3, float) = proj_offset(Bias), BIAS;
        float(sampler2DShadow, vec4, ivec2) = proj_offset(Implicit), ES_300;
        float(sampler2DShadow, vec4, ivec2, float) = proj_offset(Bias), BIAS;
    }
    textureLodOffset {
        gvec4(gsampler2D, vec2, float, ivec2) = tex_offset(Level), ES_300;
        gvec4(gsampler3D, vec3, float, ivec3) = tex_offset(Level), ES_300;
        gvec4(gsampler2DArray, vec3, float, ivec2) = tex_offset(Level), ES_300;
        float(sampler2DShadow, vec3, float, ivec2) = tex_offset(Level), ES_300;
    }
    textureProjLod {
        gvec4(gsampler2D, vec3, float) = proj(Level), ES_300;
        gvec4(gsampler2D, vec4, float) = proj(Level), ES_300;
        gvec4(gsampler3D, vec4, float) = proj(Level), ES_300;
        float(sampler2DShadow, vec4, float) = proj(Level), ES_300;
    }
    textureProjLodOffset {
        gvec4(gsampler2D, vec3, float, ivec2) = proj_offset(Level), ES_300;
        gvec4(gsampler2D, vec4, float, ivec2) = proj_offset(Level), ES_300;
        gvec4(gsampler3D, vec4, float, ivec3) = proj_offset(Level), ES_300;
        float(sampler2DShadow, vec4, float, ivec2) = proj_offset(Level), ES_300;
    }
    textureGrad {
        gvec4(gsampler2D, vec2, vec2, vec2) = tex(Gradients), ES_300;
        gvec4(gsampler3D, vec3, vec3, vec3) = tex(Gradients), ES_300;
        gvec4(gsamplerCube, vec3, vec3, vec3) = tex(Gradients), ES_300;
        gvec4(gsampler2DArray, vec3, vec2, vec2) = tex(Gradients), ES_300;
        float(sampler2DShadow, vec3, vec2, vec2) = tex(Gradients), ES_300;
        float(samplerCubeShadow, vec4, vec3, vec3) = tex(Gradients), ES_300;
        float(sampler2DArrayShadow, vec4, vec2, vec2) = tex(Gradients), ES_300;
    }
    textureGradOffset {
        gvec4(gsampler2D, vec2, vec2, vec2, ivec2) = tex_offset(Gradients), ES_300;
        gvec4(gsampler3D, vec3, vec3, vec3, ivec3) = tex_offset(Gradients), ES_300;
        gvec4(gsampler2DArray, vec3, vec2, vec2, ivec2) = tex_offset(Gradients), ES_300;
        float(sampler2DShadow, vec3, vec2, vec2, ivec2) = tex_offset(Gradients), ES_300;
        float(sampler2DArrayShadow, vec4, vec2, vec2, ivec2) = tex_offset(Gradients), ES_300;
    }
    textureProjGrad {
        gvec4(gsampler2D, vec3, vec2, vec2) = proj(Gradients), ES_300;
        gvec4(gsampler2D, vec4, vec2, vec2) = proj(Gradients), ES_300;
        gvec4(gsampler3D, vec4, vec3, vec3) = proj(Gradients), ES_300;
        float(sampler2DShadow, vec4, vec2, vec2) = proj(Gradients), ES_300;
    }
    textureProjGradOffset {
        gvec4(gsampler2D, vec3, vec2, vec2, ivec2) = proj_offset(Gradients), ES_300;
        gvec4(gsampler2D, vec4, vec2, vec2, ivec2) = proj_offset(Gradients), ES_300;
        gvec4(gsampler3D, vec4, vec3, vec3, ivec3) = proj_offset(Gradients), ES_300;
        float(sampler2DShadow, vec4, vec2, vec2, ivec2) = proj_offset(Gradients), ES_300;
    }

    texture2D {
        vec4(sampler2D, vec2) = tex(Implicit), ES_100;
        vec4(sampler2D, vec2, float) = tex(Bias), ES_100.fragment();
        vec4(samplerExternalOES, vec2) = tex(Implicit), ES_100.with(ImageExternal);
    }
    texture2DProj {
        vec4(sampler2D, vec3) = proj(Implicit), ES_100;
        vec4(sampler2D, vec4) = proj(Implicit), ES_100;
        vec4(sampler2D, vec3, float) = proj(Bias), ES_100.fragment();
        vec4(sampler2D, vec4, float) = proj(Bias), ES_100.fragment();
        vec4(samplerExternalOES, vec3) = proj(Implicit), ES_100.with(ImageExternal);
        vec4(samplerExternalOES, vec4) = proj(Implicit), ES_100.with(ImageExternal);
    }
    texture2DLod { vec4(sampler2D, vec2, float) = tex(Level), ES_100.vertex(); }
    texture2DProjLod {
        vec4(sampler2D, vec3, float) = proj(Level), ES_100.vertex();
        vec4(sampler2D, vec4, float) = proj(Level), ES_100.vertex();
    }
    textureCube {
        vec4(samplerCube, vec3) = tex(Implicit), ES_100;
        vec4(samplerCube, vec3, float) = tex(Bias), ES_100.fragment();
    }
    textureCubeLod { vec4(samplerCube, vec3, float) = tex(Level), ES_100.vertex(); }

    texture3D {
        vec4(sampler3D, vec3) = tex(Implicit), ES_100.with(Texture3D);
        vec4(sampler3D, vec3, float) = tex(Bias), ES_100.fragment().with(Texture3D);
    }
    texture3DProj {
        vec4(sampler3D, vec4) = proj(Implicit), ES_100.with(Texture3D);
        vec4(sampler3D, vec4, float) = proj(Bias), ES_100.fragment().with(Texture3D);
    }
    texture3DLod { vec4(sampler3D, vec3, float) = tex(Level), ES_100.vertex().with(Texture3D); }
    texture3DProjLod { vec4(sampler3D, vec4, float) = proj(Level), ES_100.vertex().with(Texture3D); }

    texture2DLodEXT { vec4(sampler2D, vec2, float) = tex(Level), LOD; }
    texture2DProjLodEXT {
        vec4(sampler2D, vec3, float) = proj(Level), LOD;
        vec4(sampler2D, vec4, float) = proj(Level), LOD;
    }
    textureCubeLodEXT { vec4(samplerCube, vec3, float) = tex(Level), LOD; }
    texture2DGradEXT { vec4(sampler2D, vec2, vec2, vec2) = tex(Gradients), GRAD; }
    texture2DProjGradEXT {
        vec4(sampler2D, vec3, vec2, vec2) = proj(Gradients), GRAD;
        vec4(sampler2D, vec4, vec2, vec2) = proj(Gradients), GRAD;
    }
    textureCubeGradEXT { vec4(samplerCube, vec3, vec3, vec3) = tex(Gradients), GRAD; }

    shadow2DEXT { float(sampler2DShadow, vec3) = tex(Implicit), ES_100.with(ShadowSamplers); }
    shadow2DProjEXT { float(sampler2DShadow, vec4) = proj(Implicit), ES_100.with(ShadowSamplers); }
}
