attribute vec4 position;

void main() {
    position.w = 1.0;
    +gl_PointSize = 1.0;
}
