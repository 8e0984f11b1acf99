// Quotients are cut towards zero, and those that are whole come out exact.
// run: a = 41 47 55 61, b = 41 47 55 61 -> quotient = 1 1 1 1, remainder = 0 0 0 0
// run: a = 7 -7 7 -7, b = 2 2 -2 -2 -> quotient = 3 -3 -3 3, remainder = 1 1 -1 -1
// run: a = 65535 65534 0 4096, b = 255 255 9 4097 -> quotient = 257 256 0 0, remainder = 0 254 0 4096
uniform ivec4 a;
uniform ivec4 b;
varying vec4 quotient, remainder;
void main() {
    quotient = vec4(a / b);
    remainder = mod(vec4(a), vec4(b));
}
