void main() {
    gl_Position.xg = vec2(0.0);
}
