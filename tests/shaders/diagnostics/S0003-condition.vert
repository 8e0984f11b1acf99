void main() {
    if (gl_PointSize) return;
}
