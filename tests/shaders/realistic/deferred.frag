#version 300 es
// Fills a G-buffer: the colour, and a normal that is packed with the material's flags.
precision mediump float;
precision highp int;
const uint CUT_OUT = 1u << 8;

uniform mediump sampler2DArray albedos;
in vec3 world_normal;
in vec2 uv;
flat in vec3 tint;
flat in uint material;

layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 surface;

vec2 octahedral(vec3 n) {
    n /= abs(n.x) + abs(n.y) + abs(n.z);
    vec2 folded = (1.0 - abs(n.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(n.xy, vec2(0.0)));
    return n.z >= 0.0 ? n.xy : folded;
}

void main() {
    vec4 albedo = texture(albedos, vec3(uv, material & 0xFFu));
    if ((material & CUT_OUT) != 0u && albedo.a < 0.5) discard;
    color = vec4(albedo.rgb * tint, 1.0);
    surface = uvec2(packSnorm2x16(octahedral(world_normal)), material >> 8);
}
