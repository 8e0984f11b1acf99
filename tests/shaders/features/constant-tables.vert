#version 300 es
// A long constant array that is indexed at run time lies in constant registers.
// run: i = 3 -> prime = 7, tap = 0 -1 0.25 -3, corner = 1 1
// run: i = -2 -> prime = 2, tap = 0 0 1 0, corner = 0 0
// run: i = 40 -> prime = 13, tap = 0 1 0.5 -4, corner = 1 1
struct Tap { vec2 at; float weight; int rank; };
const int PRIMES[] = int[](2, 3, 5, 7, 11, 13);
const Tap TAPS[5] = Tap[](Tap(vec2(0), 1.0, 0), Tap(vec2(-1, 0), 0.5, -1), Tap(vec2(1, 0), 0.5, -2),
                          Tap(vec2(0, -1), 0.25, -3), Tap(vec2(0, 1), 0.5, -4));
uniform int i;
flat out int prime;
out vec4 tap;
out vec2 corner;
void main() {
    prime = PRIMES[i];
    tap = vec4(TAPS[i].at, TAPS[i].weight, TAPS[i].rank);
    corner = vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1))[i];
}
