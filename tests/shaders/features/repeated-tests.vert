// Branches that test one value share a condition code, unless some path between them sets it.
// run: mode = 0, other = 0, v = 1 2 3 4 -> result = 1 2 3 4
// run: mode = 1, other = 0, v = 1 2 3 4 -> result = 65 66 67 68
// run: mode = 0, other = 1, v = 1 2 3 4 -> result = 1 2 3 -4
// run: mode = 1, other = 1, v = 1 2 3 4 -> result = 81 82 83 44
uniform float mode, other;
uniform vec4 v;
varying vec4 result;

vec4 plusFour(vec4 x) { return x + 1.0 + 1.0 + 1.0 + 1.0; }

// This is too much work to flatten.
void raise() {
    if (mode != 0.0) result = plusFour(plusFour(plusFour(plusFour(result))));
}

void main() {
    result = v;
    raise();
    raise();
    if (other != 0.0) {
        result.w = -v.w;
        raise();
    }
    raise();
    raise();
}
