// Values that change places on each trip, and one that is read after its successor is made.
// run: v = 1 2 3 -> swapped = 2 1, rotated = 3 1 2, lagging = 101 102
uniform vec3 v;
varying vec2 swapped, lagging;
varying vec3 rotated;
void main() {
    float a = v.x, b = v.y, before = 0.0, now = v.x;
    vec3 r = v;
    for (int i = 0; i < 101; i++) {
        float t = a;
        a = b;
        b = t;
        r = r.yzx;
        before = now;
        now++;
    }
    swapped = vec2(a, b);
    rotated = r;
    lagging = vec2(before, now);
}
