#version 300 es
uniform highp sampler2DShadow nearby;
uniform highp sampler2DArray tiles;
in vec4 position;
out vec2 uv;
out vec4 fromVertex;

void main() {
    uv = position.xy * 0.437 + 0.511;
    fromVertex = texture(tiles, vec3(uv, 1.0)) * texture(nearby, vec3(uv, 0.5));
    gl_Position = position;
}
