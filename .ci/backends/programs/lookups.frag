#version 300 es
// Each column of the picture makes one kind of lookup.
precision highp float;
uniform sampler2D image;
uniform highp sampler3D volume;
uniform highp sampler2DArray tiles;
uniform highp isampler2D signs;
uniform highp usamplerCube ids;
uniform highp usampler3D cells;
uniform highp sampler2DShadow shadow;
uniform highp samplerCubeShadow lamp;
uniform highp sampler2DArrayShadow cascades;
in vec2 uv;
in vec4 fromVertex;
out vec4 color;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec3 place = vec3(uv, 0.9), direction = vec3(uv - 0.5, 1.0);
    vec2 small = vec2(0.001);
    vec4 all[24] = vec4[](
        fromVertex,
        textureOffset(image, uv, ivec2(3, -2)),
        textureProjOffset(image, place, ivec2(-8, 7), 0.5),
        textureLodOffset(image, uv, 0.0, ivec2(1, 0)),
        textureGradOffset(image, uv, small, small, ivec2(0, 5)),
        textureOffset(volume, place, ivec3(1, 2, -1)),
        textureProjLod(volume, vec4(place, 2.0), 0.0),
        texture(tiles, place, 1.0),
        textureGrad(tiles, place, small, small),
        vec4(texture(signs, uv)) / 256.0 + 0.5,
        vec4(texture(ids, direction)) / 256.0,
        vec4(texelFetchOffset(cells, ivec3(at / 2, 0), 0, ivec3(1, 1, 1))) / 256.0,
        texelFetch(image, at / 2, 0),
        vec4(textureSize(tiles, 0), textureSize(lamp, 0).x) / 20.0,
        vec4(texture(shadow, vec3(uv, 0.6))),
        vec4(texture(shadow, vec3(uv, 0.6), 1.0)),
        vec4(textureProj(shadow, vec4(uv, 0.9, 1.5))),
        vec4(textureLodOffset(shadow, vec3(uv, 0.6), 0.0, ivec2(2, 2))),
        vec4(textureGrad(shadow, vec3(uv, 0.6), small, small)),
        vec4(texture(lamp, vec4(direction, 0.6))),
        vec4(texture(lamp, vec4(direction, 0.6), 1.0)),
        vec4(textureGrad(lamp, vec4(direction, 0.6), small.xxx, small.xxx)),
        vec4(texture(cascades, vec4(place, 0.6))),
        vec4(textureGradOffset(cascades, vec4(place, 0.6), small, small, ivec2(-1, 3))));
    color = all[at.x];
}
