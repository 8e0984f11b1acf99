#version 300 es
// Percentage-closer filtering over a disc, which a hash turns differently at each pixel.
precision highp float;
precision highp int;
const vec2 DISC[12] = vec2[](
    vec2(0.20, 0.00), vec2(-0.26, 0.24), vec2(0.04, -0.45), vec2(0.33, 0.43), vec2(-0.60, -0.11), vec2(0.57, -0.36),
    vec2(-0.19, 0.71), vec2(-0.36, -0.70), vec2(0.79, 0.29), vec2(-0.82, 0.34), vec2(0.40, -0.85), vec2(0.29, 0.93));

uniform mediump sampler2DShadow depths;
uniform int taps;
uniform float radius;
in vec4 light_position;
out float light;

uint hash(uvec2 at) {
    uint state = at.x * 0x9E3779B1u ^ at.y * 0x85EBCA77u;
    state = (state ^ state >> 15) * 0x2C1B3C6Du;
    return state ^ state >> 12;
}

void main() {
    float angle = float(hash(uvec2(gl_FragCoord.xy)) >> 8) * (6.2831853 / 16777216.0);
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * (radius / float(textureSize(depths, 0).x));
    vec3 centre = light_position.xyz / light_position.w;
    light = 0.0;
    for (int i = 0; i < DISC.length(); i++) {
        if (i >= taps) break;
        light += textureLod(depths, centre + vec3(turn * DISC[(i + taps) % DISC.length()], 0.0), 0.0);
    }
    light /= float(min(taps, DISC.length()));
}
