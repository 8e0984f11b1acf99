#version 300 es
// A block is a run of registers. Its truth values are integers, and a row-major column is spread over registers.
// run: i = 1, Frame = 2 9 0i 256i  1 4 9 9  2 5 9 9  3 6, Lamps = 9 9 9 9  7 8 1i -> flags = 0 1 1, column = 8 10 12, spot = 7 8 1
// run: i = 0, Frame = 1 9 -1i 0i  1 4 9 9  2 5 9 9  3 6, Lamps = 3 4 0i 9 -> flags = 1 0 1, column = 1 2 3, spot = 3 4 0
struct Spot { vec2 at; bool lit; };
layout(std140) uniform Frame {
    float gain;
    bvec2 on;
    layout(row_major) mat2x3 turn;
};
layout(std140) uniform Lamps { Spot spots[6]; } lamps;
uniform int i;
out vec3 flags, column, spot;

vec3 described(Spot it) {
    return vec3(it.at, it.lit);
}

void main() {
    flags = vec3(on, on[i]);
    column = turn[i] * gain;
    spot = described(lamps.spots[i]);
}
