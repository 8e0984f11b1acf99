// Run-time indices into uniforms stride over matrices and structs, and clamp.
// run: i = 1, plain = 10 20 30, frames = 1 2 3 4 5 6 7 8, items[1].a = 7, items[1].b = 8 9 -> result = 20 7 7 9
// run: i = -4, plain = 10 20 30, frames = 1 2 3 4 5 6 7 8, items[0].a = 2, items[0].b = 5 6 -> result = 10 1 2 5
// run: i = 70, plain = 10 20 30, frames = 1 2 3 4 5 6 7 8, items[2].a = 3, items[2].b = 1 4 -> result = 30 7 3 4
struct Item { float a; float b[2]; };
uniform int i;
uniform float plain[3];
uniform mat2 frames[2];
uniform Item items[3];
varying vec4 result;
void main() {
    result = vec4(plain[i], frames[i][i].x, items[i].a, items[i].b[i]);
}
