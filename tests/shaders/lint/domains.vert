attribute vec4 p;
uniform float u;
uniform sampler2D heights;
const float FOLDED = pow(-2.0, 2.0); // W0007 the base of `pow` is negative

float ramp(float low, float high) { return smoothstep(low, high, p.x); } // W0008 reversed
float either_way(float a, float b) { return a < b ? smoothstep(a, b, p.x) : 1.0 - smoothstep(b, a, p.x); }
float signed_power(float x) { return x > 0.0 ? pow(x, u) : -pow(-x, u); }
float root(float x) {
    if (x < 0.0) return -pow(-x, 0.5);
    return pow(x, 0.5) + pow(x - 1.0, u); // W0007 negative
}

void main() {
    float sum = FOLDED, negative = -1.5, r = u;
    sum += signed_power(abs(u)) + root(-abs(u)) + either_way(0.0, abs(u));
    sum += pow(-2.0, u); // W0007 negative
    sum += pow(negative, u); // W0007 negative
    sum += pow(-abs(u), 2.0); // W0007 negative
    sum += pow(-(u * u), 2.0); // W0007 negative
    sum += pow(fract(u) - 1.0, 2.0); // W0007 negative
    sum += pow(vec2(1.0, -1.0), p.xy).y; // W0007 negative
    sum += pow(-u, 2.0) + pow(u - 1.0, 2.0) + pow(abs(negative), u) + pow(0.0, u) + pow(2.0, -u);
    if (u > 0.0) negative = 1.0;
    sum += pow(negative, u);

    sum += smoothstep(1.0, 0.0, u); // W0008 reversed
    sum += smoothstep(1.0, 0.0, 0.5); // W0008 reversed
    sum += smoothstep(vec2(0.0, 1.0), vec2(0.5), p.xy).y; // W0008 reversed
    sum += smoothstep(r, r - 0.01, p.x); // W0008 reversed
    sum += smoothstep(r + abs(p.y), r - abs(p.y), p.x); // W0008 reversed
    sum += smoothstep(r, u, p.x); // W0008 equal
    sum += ramp(0.0, 1.0) + ramp(0.8, 0.2) + either_way(0.8, 0.2);
    sum += smoothstep(0.0, 1.0, u) + smoothstep(r - 0.01, r, p.x) + smoothstep(r + p.y, r - p.y, p.x);
    float edge = 1.0;
    for (int i = 0; i < 4; i++) {
        if (i > 1) sum += smoothstep(edge, 0.5, u);
        edge -= 0.4;
    }

    // A vertex has no neighbours.
    if (p.x > 0.0) sum += texture2D(heights, p.xy).r;
    gl_Position = vec4(sum);
}
