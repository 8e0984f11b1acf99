// Precedence, association, negation, and scalars spread over vectors.
// run: a = 8, b = 2, v = 1 2 4 8 -> order = 14 3 2 -4, spread = 0 -2 -6 -14, divided = 8 4 2 1
// run: a = -3, b = 0.5, v = 1 -2 4 8 -> order = -1.5 -6.5 -3 4, spread = 0 1.5 -1.5 -3.5
uniform float a;
uniform float b;
uniform vec4 v;
varying vec4 order, spread, divided;
void main() {
    order = vec4(a + b * 3.0, a - b - 3.0, a / b / 2.0, -a + +b * 2.0);
    spread = b - v * b;
    divided = a / v;
}
