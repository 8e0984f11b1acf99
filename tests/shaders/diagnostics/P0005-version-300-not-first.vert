// profile: es3
#version 300 es
void main() {}
