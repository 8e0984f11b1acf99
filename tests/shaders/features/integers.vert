#version 300 es
// Signed and unsigned arithmetic has 32 bits and wraps. `halves` shows a result as its high and low 16 bits.
// run: a = 65537, b = -7, n = 3 -> product = 2 1 65528 65529, quotients = -9362 21845 2 -1, wrapped = 32768 0 65535 65535
// run: a = 100, b = 9, n = 0 -> product = 0 10000 0 900, quotients = 11 -1 -1 -1, wrapped = 32768 0 65535 65535
uniform int a;
uniform int b;
uniform uint n;
flat out uvec4 product, wrapped;
flat out ivec4 quotients;

uvec2 halves(int value) {
    return uvec2(uint(value) >> 16, value & 0xFFFF);
}

void main() {
    product = uvec4(halves(a * a), halves(a * b));
    // Dividing by zero gives all ones.
    quotients = ivec4(a / b, uint(a) / n, uint(a) % n, a / (b - b));
    int greatest = 0x7FFFFFFF - a;
    uint none = n - n;
    none--;
    wrapped = uvec4(halves(greatest + a + 1), halves(int(none)));
}
