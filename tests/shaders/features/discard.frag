// Discards in `main`, in a function and in a loop.
// run: x = -1 -> discard
// run: x = 2 -> discard
// run: x = 9 -> discard
// run: x = 0 -> gl_FragColor = 0 0 0 0
// run: x = 2.5 | 2 | -1 | 9 -> gl_FragColor = 2.5 2.5 2.5 2.5
precision mediump float;
varying float x;
float checked(float v) {
    if (v > 8.0) discard;
    return v;
}
void main() {
    if (x < 0.0) discard;
    for (int i = 1; i < 4; i++) if (x == float(i)) discard;
    gl_FragColor = vec4(checked(x));
}
