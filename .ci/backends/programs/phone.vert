#version 300 es
in vec4 position;
out vec2 uv;

void main() {
    uv = position.xy;
    gl_Position = position;
}
