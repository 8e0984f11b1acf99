// run: m = 1 2 3 4, n = 0 1 2 -1, v = 5 6 -> products = 23 34 17 39, composed = 3 4 -1 0, parts = 0 2 6 -4, squared = 8 11 16 23
uniform mat2 m;
uniform mat2 n;
uniform vec2 v;
varying vec4 products;
varying mat2 composed, parts, squared;
void main() {
    products = vec4(m * v, v * m);
    composed = m * n;
    parts = matrixCompMult(m, n);
    mat2 t = m;
    t *= t;
    squared = ++t;
}
