// Prototypes, overloads, array parameters, and arguments that are worked out from left to right.
// run: x = 2 -> result = 4 30 6 23
uniform float x;
varying vec4 result;
float f(float v);
float f(vec2 v) { return f(v.x) * f(v.y) - 6.0; }
float sum(const in float a[3]) { return a[0] + a[1] + a[2]; }
float digits(float tens, float units) { return tens * 10.0 + units; }
void main() {
    float a[3];
    a[0] = 1.0; a[1] = x; a[2] = 3.0;
    float n = x;
    result = vec4(f(x), f(vec2(x, 3.0)), sum(a), digits(n++, n++));
}
float f(float v) { return v * v; }
