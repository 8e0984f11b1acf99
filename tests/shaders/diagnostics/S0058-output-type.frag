#version 300 es
// profile: es3
precision mediump float;
layout(location = 0) out mat2 turn;
layout(location = 1) out bool covered;
void main() {}
