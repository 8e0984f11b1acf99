struct Light { vec3 color float range; };
attribute vec4 position;

void main() {
    float a = 1.0
    float b = 2.0;
    if (a > ) {
        b = max(a b);
    } else {
        b = (float) 1;
    }
    for (int i = 0; i < 08; i++) a[i = b;
    a = b ? 1.0;
}
