// Run-time indices into vectors, swizzles and matrices. They clamp.
// run: i = 0, v = 1 2 3 4 -> read = 1 4, stored = 1 2 9 4, grid = 7 2 3 4
// run: i = 1, v = 1 2 3 4 -> read = 2 3, stored = 9 2 3 4, grid = 1 2 3 7
// run: i = 5, v = 1 2 3 4 -> read = 4 2, stored = 9 2 3 4, grid = 1 2 3 7
uniform int i;
uniform vec4 v;
varying vec2 read;
varying vec4 stored;
varying mat2 grid;
void main() {
    read = vec2(v[i], v.wzy[i]);
    vec4 t = v;
    t.zx[i] = 9.0;
    stored = t;
    mat2 m = mat2(v);
    m[i][i] = 7.0;
    grid = m;
}
