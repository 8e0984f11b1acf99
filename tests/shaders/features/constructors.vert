// run: v = 1 2 3 4 -> joined = 3 4 1 1, cut = 4 1 2, diagonal = 2 0 0 2, grown = 1 2 0 3 4 0 0 0 1, shrunk = 1 2 4 1, columns = 1 2 3 4
uniform vec4 v;
varying vec4 joined, columns;
varying vec3 cut;
varying mat2 diagonal, shrunk;
varying mat3 grown;
void main() {
    joined = vec4(v.zw, true, 1);
    cut = vec3(v.w, v);
    diagonal = mat2(v.y);
    grown = mat3(mat2(v));
    shrunk = mat2(mat3(v, v, 9.0));
    columns = vec4(mat2(v.xyz, v.w));
}
