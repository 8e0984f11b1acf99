#version 300 es
// profile: es3
precision mediump float;
uniform lowp usampler2DArray ids;
in vec2 at;
void main() {
    texture(ids, at);
    texture(at, ids);
    max(1u, 0);
    inverse(mat2x3(1.0));
}
