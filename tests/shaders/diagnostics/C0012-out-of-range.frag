precision mediump float;

void main() {
    lowp float gain = 4.0;
    for (int i = 0; i < 2000; i++) gl_FragColor += gain;
}
