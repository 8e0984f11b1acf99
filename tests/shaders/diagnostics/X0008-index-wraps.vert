#version 300 es
// profile: es3
void main() {
    for (uint i = 3u; i >= 0u; i--) {
        gl_Position.x += 1.0;
    }
}
