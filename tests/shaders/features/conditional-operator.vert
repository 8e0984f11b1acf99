// Only the chosen arm has effects, and an infinity in the other stays out.
// run: x = 0 -> result = 7 0 1 30
// run: x = 4 -> result = 0.25 1 0 10
// run: x = -2 -> result = -0.5 1 0 20
uniform float x;
varying vec4 result;
void main() {
    float a = 0.0, b = 0.0;
    float inverse = x != 0.0 ? (a++, 1.0 / x) : (b++, 7.0);
    result = vec4(inverse, a, b, x > 0.0 ? 10.0 : x < 0.0 ? 20.0 : 30.0);
}
