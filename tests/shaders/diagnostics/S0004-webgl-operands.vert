#version 300 es
// profile: webgl2
uniform bool flip;
void rest() {}
void main() {
    float a[2], b[2];
    a = flip ? a : b;
    rest(), rest();
}
