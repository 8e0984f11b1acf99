precision mediump float;
uniform sampler2D image;
varying vec2 uv;

void main() {
    gl_FragColor = mix(uv, vec4(1.0), 0.5);
    gl_FragColor = texture2DLod(image, uv, 0.0);
    gl_FragColor.a = pow(uv.x, 2);
}
