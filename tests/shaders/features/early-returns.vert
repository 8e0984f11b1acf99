// Returns from branches, from nested loops and from `main`. `out` parameters are still copied.
// run: wanted = 6 -> found = 2 3 1, after = 1
// run: wanted = 0 -> found = -1 -1 0, after = 0
// run: wanted = 11 -> found = 4 4 0, after = 0
uniform int wanted;
varying vec3 found;
varying float after;
bool factor(int n, out ivec2 pair) {
    pair = ivec2(-1);
    if (n < 1) return false;
    for (int a = 2; a < 5; a++) {
        for (int b = 2; b < 5; b++) {
            pair = ivec2(a, b);
            if (a * b == n) return true;
        }
    }
    return false;
}
void main() {
    ivec2 pair;
    bool has = factor(wanted, pair);
    found = vec3(pair, has);
    if (!has) return;
    after = 1.0;
}
