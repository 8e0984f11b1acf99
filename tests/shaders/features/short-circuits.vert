// The right operand runs only when it is needed, and `^^` always needs it.
// run: p = 0 -> results = 0 1 1, calls = 0 1 1
// run: p = 1 -> results = 1 1 0, calls = 1 0 1
uniform bool p;
varying vec3 results, calls;
bool count(inout float counter) {
    counter++;
    return true;
}
void main() {
    vec3 n = vec3(0.0);
    results = vec3(p && count(n.x), p || count(n.y), p ^^ count(n.z));
    calls = n;
}
