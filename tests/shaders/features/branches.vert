// Chains, nesting, and an `else` that belongs to the nearest `if`.
// run: n = 0 -> result = 10 0 0
// run: n = 1 -> result = 20 2 1
// run: n = 2 -> result = 30 1 1
// run: n = 9 -> result = 40 1 5
uniform int n;
varying vec3 result;
void main() {
    vec3 r = vec3(0.0);
    if (n == 0) r.x = 10.0;
    else if (n == 1) r.x = 20.0;
    else if (n == 2) r.x = 30.0;
    else { r.x = 40.0; r.z = 4.0; }
    if (n > 0) if (n > 1) r.y = 1.0; else r.y = 2.0;
    if (r.y > 0.0) r.z++;
    result = r;
}
