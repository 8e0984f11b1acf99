#version 300 es
// profile: es3
flat in int id;
out flat int copy;
centroid uniform vec2 center;
inout float both;
out Varyings { vec2 uv; };
layout(std140) Camera { mat4 view; };
uniform Light { const vec3 color; };
void main() {}
