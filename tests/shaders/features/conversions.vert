// run: x = 2.75 -2.75 0 -0.5 -> whole = 2 -2 0 0, truth = 1 1 0 1, both = 1 1 0 0, first = 2.75 2 1
uniform vec4 x;
varying vec4 whole, truth, both;
varying vec3 first;
void main() {
    whole = vec4(ivec4(x));
    truth = vec4(bvec4(x));
    both = vec4(ivec4(bvec4(ivec4(x))));
    first = vec3(float(x), int(x), bool(x));
}
