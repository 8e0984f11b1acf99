precision mediump float;

uniform sampler2D atlas;

varying vec2 uv;
varying lowp vec4 tint;

void main() {
    gl_FragColor = texture2D(atlas, uv) * tint;
}
