float size();
float never_called();

void main() {
    gl_PointSize = size();
}
