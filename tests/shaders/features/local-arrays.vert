// Run-time indices into a local array, for reading and writing. They clamp.
// run: i = 1, j = 1 -> result = 0 9 2 3, picked = 9 -1
// run: i = 3, j = 0 -> result = 0 1 2 9, picked = 0 0
// run: i = -1, j = 12 -> result = 9 1 2 3, picked = 3 -3
uniform int i;
uniform int j;
varying vec4 result;
varying vec2 picked;
void main() {
    vec2 a[4];
    for (int k = 0; k < 4; k++) a[k] = vec2(k, -k);
    a[i].x = 9.0;
    picked = a[j];
    result = vec4(a[0].x, a[1].x, a[2].x, a[3].x);
}
