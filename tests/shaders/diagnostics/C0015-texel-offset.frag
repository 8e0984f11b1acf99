#version 300 es
// profile: es3
precision mediump float;
uniform sampler2D map;
uniform ivec2 shift;
in vec2 at;
out vec4 color;
void main() {
    color = textureOffset(map, at, shift);
    color += textureOffset(map, at, ivec2(0, 8));
}
