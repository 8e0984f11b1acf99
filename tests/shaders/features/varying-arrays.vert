// Outputs start at zero, can be read back, and can be indexed at run time.
// run: i = 2, frame = 1 2 3 4 -> list = 1 2 0 0 4 6, gl_Position = 4 6 0 0, gl_PointSize = 5
// run: i = 0, frame = 1 2 3 4 -> list = 5 8 0 0 0 0, gl_Position = 0 0 0 0, gl_PointSize = 1
uniform int i;
attribute mat2 frame;
varying vec2 list[3];
void main() {
    list[0] = frame[0];
    list[i] += list[0] + frame[1];
    gl_Position.xy = list[2];
    gl_PointSize = gl_Position.x + 1.0;
}
