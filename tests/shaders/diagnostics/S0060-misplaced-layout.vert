#version 300 es
// profile: es3
layout(location = 0) out vec2 uv;
layout(location = 1) uniform mat4 view;
struct Bone { layout(row_major) mat4 pose; };
void main() {}
