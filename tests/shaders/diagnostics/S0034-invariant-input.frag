#version 300 es
// profile: es3
precision mediump float;
#pragma STDGL invariant(all)
invariant in vec2 uv;
invariant gl_FragCoord;
void main() {}
