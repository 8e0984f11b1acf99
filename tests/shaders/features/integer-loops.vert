#version 300 es
// Integer indices are counted exactly, past 2^24 too.
// run: step = 3 -> sums = 900 5 32
// run: step = -1 -> sums = -300 5 32
uniform int step;
flat out ivec3 sums;
void main() {
    for (int i = 0; i < 300; i++) sums.x += step;
    for (int i = 100000000; i < 100000005; i++) sums.y++;
    for (uint bit = 32u; bit != 0u; bit--) sums.z++;
}
