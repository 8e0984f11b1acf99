#version 300 es
// profile: es3
uniform sampler3D volume;
uniform sampler2DShadow shadow;
precision highp uint;
void main() {}
