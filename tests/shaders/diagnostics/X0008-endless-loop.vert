void main() {
    for (int i = 0; i != 5; i += 2) gl_PointSize += 1.0;
}
