// A name comes into scope after its initialiser, and may hide a variable, a struct or a function.
// run: x = 2 -> result = 3 30 2 5
uniform float x;
varying vec4 result;
struct S { float a; };
float twice(float v) { return 2.0 * v; }
void main() {
    float y = x;
    {
        float y = y + 1.0;
        result.x = y;
        for (int i = 0; i < 1; i++) {
            float twice = y * 10.0;
            result.y = twice;
        }
    }
    result.z = y;
    struct S { vec2 a; };
    result.w = S(vec2(0.0, twice(y))).a.y + 1.0;
}
