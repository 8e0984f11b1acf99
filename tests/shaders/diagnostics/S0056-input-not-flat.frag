#version 300 es
// profile: es3
precision mediump float;
smooth in ivec2 tile;
void main() {}
