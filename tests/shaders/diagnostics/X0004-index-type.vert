// set: strict_loops=1

void main() {
    for (vec2 p = vec2(0.0); p.x < 1.0; p += 0.25) gl_PointSize += p.y;
}
