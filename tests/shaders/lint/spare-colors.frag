#version 300 es
precision mediump float;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
layout(location = 2) out vec4 third;

void main() { first = vec4(1.0); }
