#version 300 es
// A right shift fills with the sign only if its left operand is signed.
// run: a = -16, m = 12 10, n = 2 -> logic = 8 14 6 15, shifts = -64 -4 3 1, assigned = 6 3, powers = 3 4 1 2
// run: a = 5, m = 255 256, n = 0 -> logic = 0 511 511 -6, shifts = 5 5 0 0, assigned = 255 256, powers = 63 7 32 0
uniform int a;
uniform uvec2 m;
uniform uint n;
flat out ivec4 logic, shifts;
flat out uvec2 assigned;
flat out uvec4 powers;
void main() {
    logic = ivec4(m.x & m.y, m.x | m.y, m.x ^ m.y, ~a);
    shifts = ivec4(a << n, a >> n, uint(a) >> 30, uint(a) > 100u);
    assigned = m;
    assigned ^= n * 10u;
    assigned >>= n;
    assigned %= uvec2(1000u, n == 0u ? 1000u : 4u);
    powers = uvec4(m.x / 4u, m.x % 8u, m.y / 8u, m.y % 4u);
}
