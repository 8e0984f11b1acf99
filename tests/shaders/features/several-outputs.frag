#version 300 es
// Outputs have locations and any numeric type, and a varying may be flat or a struct.
// run: id = 41, surface = 0 1 0 0.5 -> normal = 0.5 1 0.5, tag = 42 5, layers = 0.5 0.25, gl_FragDepth = 0.5
precision mediump float;
struct Surface { vec3 normal; float depth; };
flat in uint id;
in Surface surface;
layout(location = 1) out vec3 normal;
layout(location = 0) out uvec2 tag;
layout(location = 2) out float layers[2];
void main() {
    normal = surface.normal * 0.5 + 0.5;
    tag = uvec2(id + 1u, id >> 3);
    layers[0] = surface.depth;
    layers[1] = surface.depth * surface.depth;
    gl_FragDepth = surface.depth;
}
