#version 300 es
// Each lookup's arguments reach the texture in the right lanes. The harness's texture echoes them.
// run: p = 2 4 6 2, at = 3 5 -> moved = 1002 -1996 2998 0, layer = 2 4 6 0.5, fetched = 4 4 7 1, shadows = 62 31 131 222
precision highp float;
uniform sampler2D plain;
uniform highp sampler2DArray layers;
uniform highp isampler3D integers;
uniform highp sampler2DShadow depths;
uniform highp samplerCubeShadow cube;
in vec4 p;
flat in ivec2 at;
layout(location = 0) out vec4 moved;
layout(location = 1) out vec4 layer;
layout(location = 2) out ivec4 fetched;
layout(location = 3) out vec4 shadows;
void main() {
    moved = textureOffset(plain, p.xy, ivec2(1, -2));
    layer = textureLod(layers, p.xyz, 0.5);
    fetched = texelFetchOffset(integers, ivec3(at, textureSize(layers, 0).z - 1), textureSize(plain, 1).y / 16, ivec3(1, -1, 0));
    shadows = vec4(texture(depths, p.xyz), textureProj(depths, p), textureProjLod(depths, p, 1.0), texture(cube, p, 2.0));
}
