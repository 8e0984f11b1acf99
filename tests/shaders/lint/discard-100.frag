#extension GL_OES_standard_derivatives : enable
precision mediump float;
uniform sampler2D image;
varying vec2 uv;

void main() {
    if (uv.x < 0.5) discard;
    gl_FragColor = texture2D(image, uv);
    if (uv.y < 0.5) gl_FragColor += texture2D(image, uv); // W0005 choosing a mipmap
    if (uv.y > 0.7) gl_FragColor += dFdx(uv.x); // W0004 `dFdx`
}
