void main() {
    gl_Position[1.0] = 0.0;
}
