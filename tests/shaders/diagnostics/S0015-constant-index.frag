#version 300 es
// profile: es3
precision mediump float;
uniform sampler2D maps[2];
uniform Light { vec4 color; } lights[2];
out vec4 layers[2];
void main() {
    for (int i = 0; i < 2; i++) layers[i] = texture(maps[i], vec2(0.5)) * lights[i].color;
}
