#version 300 es
// profile: es3
attribute vec4 position;
varying vec2 uv;
uniform float filter;
void main() {}
