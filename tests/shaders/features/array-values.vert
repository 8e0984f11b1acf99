#version 300 es
// Arrays are built, copied, compared, passed and returned whole. Indices are clamped.
// run: i = 1, x = 2 -> picked = 4 6 3, equal = 1 0 0, lengths = 3 2
// run: i = 7, x = 1 -> picked = 1 3 1, equal = 1 1 0, lengths = 3 2
uniform int i;
uniform float x;
out vec3 picked, equal;
flat out ivec2 lengths;

float[3] reversed(float values[3]) {
    return float[](values[2], values[1], values[0]);
}

void main() {
    float a[] = float[](x, 2.0 * x, 3.0 * x);
    float[3] b = reversed(a), c;
    c = i == 1 ? a : b;
    picked = vec3(b[i], b[0], i == 1 ? c[2] * 0.5 : c[2]);
    // As floats, 0 and the least integer would be equal.
    int signs[2] = int[2](0, i), others[2] = int[2](int(0x80000000u), i);
    equal = vec3(reversed(b) == a, a == float[](1.0, 2.0, 3.0), signs == others);
    lengths = ivec2(a.length(), signs.length());
}
