#version 310 es
// profile: es3
void main() {}
