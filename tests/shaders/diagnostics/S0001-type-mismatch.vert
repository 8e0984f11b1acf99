#define SIZE 4
attribute vec4 position;

void main() {
    float a = 1;
    vec3 b = position;
    int c = a * 2;
    gl_PointSize = SIZE;
}
