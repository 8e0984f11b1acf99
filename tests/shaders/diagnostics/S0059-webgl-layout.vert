#version 300 es
// profile: webgl2
layout(shared) uniform Camera { mat4 view; };
void main() {}
