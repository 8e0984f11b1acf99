// Loops whose trips are not known: `while`, `do`, a declaration as the condition, and `for (;;)`.
// flat: no
// run: n = 6 -> result = 8 6 6 7
// run: n = 1 -> result = 0 1 1 2
// run: n = 0 -> result = 0 1 0 1
uniform int n;
varying vec4 result;
void main() {
    vec4 r = vec4(0.0);
    int v = n;
    while (v > 1) {
        v = v / 2 * 2 == v ? v / 2 : 3 * v + 1;
        r.x++;
    }
    v = n;
    do {
        r.y++;
        if (v > 2) continue;
    } while (--v > 0);
    v = 0;
    while (bool more = v++ < n) r.z += float(more);
    for (;;) if (int(r.w++) >= n) break;
    result = r;
}
