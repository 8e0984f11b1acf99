precision mediump float;
uniform bool on, other;

void main() {
    float a, b, c, d, e;
    if (on) a = 1.0; else if (!on) a = 2.0;
    if (on == true) b = 1.0; else if (on == false) b = 2.0;
    if (on != true) c = 1.0; else if (on) c = 2.0;
    if (!on) d = 1.0; else if (on == false) d = 2.0;
    if (on == true) e = 1.0; else if (other == false) e = 2.0;
    gl_FragColor = vec4(a + b + c);
    gl_FragColor += d; // W0001 `d` can be read
    gl_FragColor += e; // W0001 `e` can be read
}
