#version 300 es
// A cast is free, but a negation or an absolute value before it must really happen.
// run: x = 1, i = 0 -> exponents = 127 383 127 255, back = 2 1 0, chosen = -2147483648 -1
// run: x = -4, i = 1 -> exponents = 385 129 129 255, back = -8 0 1, chosen = 7 -2147483648
uniform float x;
uniform int i;
flat out uvec4 exponents;
out vec3 back;
flat out ivec2 chosen;
void main() {
    exponents = floatBitsToUint(vec4(x, -x, abs(x), uintBitsToFloat(0x7F800000u))) >> 23;
    back.x = intBitsToFloat(floatBitsToInt(x) + 0x00800000);
    back.y = clamp(intBitsToFloat(floatBitsToInt(x) + 0x00800000 * (1 + i)), 0.0, 1.0);
    back.z = intBitsToFloat(floatBitsToInt(x) | i) < 0.0 ? 1.0 : 0.0;
    // The least integer has the bits of -0.
    chosen = i == 0 ? ivec2(int(0x80000000u), -1) : ivec2(7 * i, int(0x80000000u));
}
