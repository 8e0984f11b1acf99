#version 300 es
// profile: es3
uniform int mode;
void main() {
    switch (mode) {
        gl_PointSize = 1.0;
    case 1:
    case 2 - 1:
    case mode:
    case 3u:
    default:
        if (mode > 5) { case 6: break; }
        continue;
    default:
    }
    break;
}
