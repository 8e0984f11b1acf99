#version 300 es
// profile: es3
uniform Camera {
    mat4 view
    mat4 projection;
} camera;
float weights[2] = {0.25, 0.75};
void main() {
    switch (gl_VertexID) {
    case 0 gl_PointSize = 1.0;
    case 1: gl_PointSize = 2.0
    default: break;
    }
    uint big = 4294967296u;
}
