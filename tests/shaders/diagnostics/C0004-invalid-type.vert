struct Outer { struct Inner { float x; } inner; };

void main() {
    sampler2D image;
    void nothing;
}
