#version 300 es
// An array that is not `const` is read from a table too, for as long as its elements are constants.
// run: i = 1 -> read = 8 8 20 8, parts = 4 3 -2 3, written = 50 7
// run: i = 9 -> read = 12 12 50 12, parts = 10 9 -5 10, written = 12 7
struct Tap { vec2 at; int rank; };
uniform int i;
flat out ivec4 read;
out vec4 parts;
flat out ivec2 written;
int dither[5] = int[](0, 8, 2, 10, 12);

int pick(int among[5], int which) {
    return among[which];
}

void main() {
    int filled[5];
    for (int n = 0; n < 5; n++) filled[n] = 10 * n + 10;
    Tap taps[] = Tap[](Tap(vec2(1, 2), -1), Tap(vec2(3, 4), -2), Tap(vec2(5, 6), -3), Tap(vec2(7, 8), -4), Tap(vec2(9, 10), -5));
    read = ivec4(dither[i], pick(dither, i), pick(filled, i), dither[i]);
    parts = vec4(taps[i].at.yx, taps[i].rank, taps[i].at[i / 2]);
    dither[1] = 50;
    written.x = dither[i];
    filled[i] = 7;
    written.y = filled[i];
}
