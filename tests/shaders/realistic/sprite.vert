// The commonest pair there is: a transformed, tinted, textured quad.
uniform mat4 transform;

attribute vec4 position;
attribute vec2 texCoord;
attribute vec4 color;

varying vec2 uv;
varying lowp vec4 tint;

void main() {
    gl_Position = transform * position;
    uv = texCoord;
    tint = color;
}
