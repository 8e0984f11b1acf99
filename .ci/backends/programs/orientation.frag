// Each channel shows one thing that a flip of y, or the remapping of depth, must not change.
#extension GL_OES_standard_derivatives : enable
precision highp float;
varying vec2 uv;

void main() {
    gl_FragColor = vec4(gl_FragCoord.y / 24.0, 0.5 + 4.0 * dFdy(uv.y), gl_FrontFacing, gl_FragCoord.z);
}
