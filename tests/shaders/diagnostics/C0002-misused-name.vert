void main() {
    float length = 2.0;
    gl_PointSize = length(vec2(length));
}
