#version 300 es
// profile: es3
float inverse(float x) { return 1.0 / x; }
mat2 transpose(mat2 m) { return m; }
void main() {}
