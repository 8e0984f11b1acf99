#version 300 es
// A `mat2x3` has two columns of three rows.
// run: m = 1 2 3 4 5 6, v = 1 10 -> column = 41 52 63, row = 321 654, square = 14 32 32 77, cut = 1 2 4 5 0 0
uniform mat2x3 m;
uniform vec2 v;
out vec3 column;
out vec2 row;
out mat2 square;
out mat3x2 cut;
void main() {
    column = m * v;
    row = vec3(v, 100) * m;
    square = transpose(m) * m;
    cut = mat3x2(m);
}
