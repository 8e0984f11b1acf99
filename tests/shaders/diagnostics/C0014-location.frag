#version 300 es
// profile: es3
precision mediump float;
out vec4 color;
layout(location = 1) out vec4 layers[2];
layout(location = 2) out vec3 normal;
layout(location = 3) out float depths[2];
void main() {}
