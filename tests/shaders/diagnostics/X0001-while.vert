uniform float limit;

void main() {
    while (gl_PointSize < limit) gl_PointSize *= 2.0;
    int counted = 0;
    while (counted < 4) counted++;
}
