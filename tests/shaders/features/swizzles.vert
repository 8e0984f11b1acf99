// Swizzles of swizzles, and stores whose two sides overlap.
// run: v = 1 2 3 4 -> read = 3 3 4 1, rotated = 2 3 1 4, nested = 1 8 3 9, added = 5 2 3 5
uniform vec4 v;
varying vec4 read, rotated, nested, added;
void main() {
    read = v.wzyx.ggra;
    vec4 t = v;
    t.zxy = t.xyz;
    rotated = t;
    t = v;
    t.qpts.xz = vec2(9.0, 8.0);
    nested = t;
    t = v;
    t.wx += t.xw;
    added = t;
}
