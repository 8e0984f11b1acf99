precision mediump float;
float set_elsewhere;

float sound(float x) { return x * set_elsewhere; }
float unsound(float x) {
    float y;
    return x * y; // W0001 `y` is read
}
float falling(float x) { return smoothstep(1.0, 0.0, x); } // W0008 reversed
