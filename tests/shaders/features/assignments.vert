// Assignments and increments as values, and a target that is worked out once.
// run: x = 3 -> steps = 3 5 5 3, chained = 8 8 2, once = 0 3 1 2
uniform float x;
varying vec4 steps, once;
varying vec3 chained;
void main() {
    float a = x;
    steps.x = a++;
    steps.y = ++a;
    steps.z = a--;
    steps.w = --a;
    float b, c = 4.0;
    b = a += 5.0;
    chained = vec3(a, b, c /= 2.0);
    vec3 v = vec3(0.0);
    int i = int(x) - 2;
    v[i++] += x;
    v[i]++;
    once = vec4(v, i);
}
