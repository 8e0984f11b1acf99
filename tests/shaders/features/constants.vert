// Constant expressions, with structs, indices and built-in calls, can size arrays.
// run: x = 2 -> result = 3 8 255 16
struct Range { int low, high; };
const Range RANGE = Range(010, 0xFF);
const mat2 TWICE = mat2(2.0);
const int COUNT = int(max((TWICE * vec2(1.0, 1.5))[1], 2.0));
uniform float x;
varying vec4 result;
void main() {
    float a[COUNT];
    a[COUNT - 1] = x + 1.0;
    result = vec4(a[2], RANGE.low, RANGE.high, gl_MaxVertexAttribs);
}
