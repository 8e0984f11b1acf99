// profile: webgl
precision mediump float;
uniform vec4 colors[4];
uniform int choice;

void main() {
    for (int i = 0; i < 2; i++) gl_FragColor += colors[i + 1];
    gl_FragColor += colors[choice];
}
