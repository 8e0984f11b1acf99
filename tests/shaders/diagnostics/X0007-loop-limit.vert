// profile: webgl
uniform int count;

void main() {
    for (int i = 0; i < count; i++) gl_PointSize += 1.0;
}
