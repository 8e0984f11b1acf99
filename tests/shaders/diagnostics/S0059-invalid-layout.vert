#version 300 es
// profile: es3
const int SLOT = 1;
layout(location = SLOT) in vec4 position;
layout(location = 2, location = 3) in vec3 normal;
layout(std140) in vec2 uv;
layout(std14, binding = 0) uniform Camera {
    layout(packed, row_major = 1) mat4 view;
};
layout(location = 0) uniform;
void main() {}
