// A neighbour that discards still lends its values.
// run: p = 1 1 | 3 0 | 1 6 | 3 5 -> gl_FragColor = 8 5 6 0
// run: p = 1 1 | -3 0 | 1 6 | 3 5 -> gl_FragColor = 8 5 6 0
#extension GL_OES_standard_derivatives : require
precision mediump float;
varying vec2 p;
void main() {
    if (p.x < 0.0) discard;
    gl_FragColor = vec4(dFdx(p.x * p.x), dFdy(p.y), fwidth(p.y), dFdx(2.0));
}
