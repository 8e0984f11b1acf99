uniform int first;

void main() {
    for (int i = first; i < 8; i++) gl_PointSize += 1.0;
}
