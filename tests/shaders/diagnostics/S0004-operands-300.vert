#version 300 es
// profile: es3
uniform uint count;
uniform mat2x3 wide;
void main() {
    count + 1;
    1.5 % 1.0;
    true & false;
    1 << ivec2(1);
    wide * wide;
    uint one = 1;
}
