// What feeds an invariant output is rounded as it is written: here 1e8 swallows x.
// run: x = 1 -> gl_Position = 0 0 0 1
uniform float x;
invariant gl_Position;
void main() {
    gl_Position = vec4((x + 1e8) - 1e8, 0.0, 0.0, 1.0);
}
