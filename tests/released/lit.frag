precision mediump float;
uniform sampler2D image;
uniform bool on;
invariant varying vec2 uv;

void main() {
    if (!on) discard;
    gl_FragColor = texture2D(image, uv) * gl_FragCoord.w + 0.25;
}
