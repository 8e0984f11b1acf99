// run: a = 1 2 3, b = 2 2 2 -> less = 1 0 0 1, most = 1 1 0 0, more = 0 0 1 1, least = 0 1 1 0, same = 0 1 0 0, other = 1 0 1 1
// run: a = 2 2 2, b = 2 2 2 -> less = 0 0 0 0, most = 1 1 1 1, more = 0 0 0 0, least = 1 1 1 1, same = 1 1 1 1, other = 0 0 0 0
uniform vec3 a;
uniform vec3 b;
varying vec4 less, most, more, least, same, other;
void main() {
    less = vec4(lessThan(a, b), any(lessThan(a, b)));
    most = vec4(lessThanEqual(a, b), all(lessThanEqual(a, b)));
    more = vec4(greaterThan(a, b), a.z > b.z);
    least = vec4(greaterThanEqual(ivec3(a), ivec3(b)), a.x >= b.x);
    same = vec4(not(notEqual(a, b)), a == b);
    other = vec4(not(equal(a, b)), mat2(a, 1.0) != mat2(b, 1.0));
}
