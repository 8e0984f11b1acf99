#version 300 es
// Cases fall through, `default` may stand anywhere, and `continue` belongs to the loop around.
// run: mode = 0 -> plain = 10, falling = 111, looped = 23
// run: mode = 1 -> plain = 20, falling = 110, looped = 24
// run: mode = 2 -> plain = 20, falling = 1000, looped = 33
// run: mode = 9 -> plain = -1, falling = 100, looped = 0
uniform int mode;
flat out int plain, falling, looped;

int choose(int which) {
    switch (which) {
    case 0: return 10;
    case 1:
    case 2: return 20;
    }
    return -1;
}

void main() {
    plain = choose(mode);
    switch (mode) {
    case 0: falling += 1;
    case 1: falling += 10;
    default: falling += 100; break;
    case 2: falling += 1000;
    }
    for (int i = 0; i < 4; i++) {
        switch (i + mode) {
        case 0: case 5: break;
        case 1: case 2: looped += 1; continue;
        case 3: case 4: looped += 1; break;
        default: continue;
        }
        looped += 10;
    }
}
