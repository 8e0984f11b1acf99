void main() {
    gl_Position.xx = vec2(0.0);
}
