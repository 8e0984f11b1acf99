#version 300 es
// profile: es3
precision mediump float;
uniform sampler2D map, texture;
in vec2 uv;
void main() {
    gl_FragColor = texture2D(map, uv) + texture(map, uv);
    gl_FragData[1] = texture2DLodEXT(map, uv, 0.0);
    gl_FragDepthEXT = float(bitCount(3));
}
