#version 300 es
// Every way in and out: typed attributes, both built-in numbers, blocks, and flat, centroid and struct varyings.
struct Tag { uvec2 id; vec3 tint; int rank; };
struct Lamp { vec3 color; bool on; mat2x3 turn; };
layout(std140) uniform Frame { vec3 shift; float gain; layout(row_major) mat3x2 skew; ivec2 steps[3]; };
layout(std140) uniform Room { Lamp lamps[2]; uint seed; } rooms[2];
layout(location = 3) in vec4 position;
layout(location = 0) in ivec2 cell;
in uint code;
in mat2x3 frame;
uniform int choice;
flat out Tag tag;
flat out ivec2 numbers;
centroid out vec2 uv;
invariant out vec3 weights[2];
invariant gl_Position;

void main() {
    int which = (choice + gl_VertexID) & 1;
    tag = Tag(uvec2(code * 0x9E3779B9u, rooms[1].seed), rooms[0].lamps[which].color, -cell.x - gl_InstanceID);
    numbers = steps[gl_VertexID % 3] + cell;
    uv = skew * (position.xyz + shift) * gain;
    weights[0] = frame * position.xy;
    weights[1] = rooms[1].lamps[which].on ? rooms[1].lamps[1].turn[which] : shift;
    gl_Position = vec4(position.xy / float(1 + gl_InstanceID), 0.0, 1.0);
}
