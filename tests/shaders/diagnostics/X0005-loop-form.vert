void main() {
    for (int i = 1; i < 64; i *= 2) gl_PointSize += 1.0;
}
