#version 300 es
// profile: es3
precision mediump float;
uniform int seed;
lowp uint mask = 512u;
const lowp float levels[2] = float[](1.0, 4.0);
void main() { int hash = seed * 40503; }
