uniform vec4 lights[4];

void main() {
    gl_Position = lights[4];
}
