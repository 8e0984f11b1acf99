// Globals are initialised before `main` and shared by functions. Whatever has no initialiser is zero.
// run: x = 3 -> result = 11 14 0 0
const float BASE = 2.0 * 4.0;
uniform float x;
varying vec4 result;
float total = BASE;
vec2 untouched;
float add() { return total += x; }
void main() {
    float local;
    result.x = add();
    add();
    result.yzw = vec3(total, untouched.y, local);
}
