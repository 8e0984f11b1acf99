// Uneven steps, counting down, a float index, no trips at all, and a loop too long to unroll.
// run: x = 1 -> result = 6 22 1.5 0, many = 1000
uniform float x;
varying vec4 result;
varying float many;
void main() {
    vec4 r = vec4(0.0);
    for (int i = 0; i < 5; i += 2) r.x += x * float(i);
    for (int i = 10; i >= 0; i -= 3) r.y += x * float(i);
    for (float t = 0.0; t < 1.0; t += 0.25) r.z += x * t;
    for (int i = 3; i < 3; i++) r.w += x;
    result = r;
    float sum = 0.0;
    for (int i = 0; i != 1000; ++i) sum += x;
    many = sum;
}
