#version 300 es
precision highp float;
precision highp int;
struct Tag { uvec2 id; vec3 tint; int rank; };
struct Step { int count; vec2 sizes[2]; bool isOn; };
layout(std140) uniform Frame { vec3 shift; float gain; layout(row_major) mat3x2 skew; ivec2 steps[3]; };
uniform Step stairs[3];
uniform mat3 turns[2];
// Names that the output's own registers, or desktop GLSL, would want.
uniform float r0, packed_, noise1;
flat in Tag tag;
flat in ivec2 numbers;
centroid in vec2 uv;
in vec3 weights[2];
layout(location = 0) out uvec2 ids;
layout(location = 2) out vec4 colors[2];

void main() {
    int x = int(gl_FragCoord.x), y = int(gl_FragCoord.y);
    ids = tag.id;
    colors[0] = vec4(gain);
    vec2 size = stairs[x % 3].sizes[y & 1] * float(stairs[y % 3].count) + (stairs[1].isOn ? uv : uv.yx);
    vec3 mixed = tag.tint * turns[y & 1][x % 3] + weights[x & 1] + skew[y % 3].xyx;
    float hash = float((tag.id.x ^ tag.id.y) >> 28u) / 16.0 + float((numbers.x + numbers.y + tag.rank) & 7) / 8.0;
    colors[1] = 0.5 + 0.5 * sin(vec4(mixed + hash, size.x + size.y) + r0 + packed_ + noise1);
}
