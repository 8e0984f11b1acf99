// Nested structs are built, copied, compared and returned whole.
// run: given.inner.v = 1 2, given.inner.on = 1, given.n = 3 -> copy = 2 1 0 4, tests = 0 1 1
struct Inner { vec2 v; bool on; };
struct Outer { Inner inner; int n; };
uniform Outer given;
varying vec4 copy;
varying vec3 tests;
Outer flip(Outer o) {
    o.inner = Inner(o.inner.v.yx, !o.inner.on);
    return o;
}
void main() {
    Outer o = flip(given);
    tests = vec3(o == given, flip(o) == given, o.inner != given.inner);
    o.n++;
    copy = vec4(o.inner.v, o.inner.on, o.n);
}
