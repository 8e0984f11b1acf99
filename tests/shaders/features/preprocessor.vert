#version 100
// run: x = 3 -> result = 16 7 100 41
#define SQUARE(v) ((v) * (v))
#define APPLY(f, v) f(v)
uniform float x;
varying vec4 result;
void main() {
    result.x = APPLY(SQUARE, x + 1.0);
#if defined(GL_ES) && (1 << 3) % 5 == 3
    result.y = 7.0;
#else
    result.y = 8.0;
#endif
#line 41
    result.zw = vec2(__VERSION__, __LINE__);
}
