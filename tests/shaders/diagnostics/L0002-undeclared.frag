precision mediump float;
uniform sampler2D image;
uniform vec4 tint;
varying vec2 uv;

void main() {
    gl_FragColor = texture(image, uv) * tnit;
    gl_FragColor += tnit * gl_Color;
    gl_FragColor.a = smoothStep(0.0, 1.0, uv.x);
}
