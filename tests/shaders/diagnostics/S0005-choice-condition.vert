void main() {
    gl_PointSize = 1 ? 2.0 : 3.0;
}
