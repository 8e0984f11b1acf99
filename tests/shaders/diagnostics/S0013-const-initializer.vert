uniform float time;

void main() {
    const float phase = time;
    gl_PointSize = phase;
}
