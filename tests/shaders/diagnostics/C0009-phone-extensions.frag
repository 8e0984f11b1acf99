#extension GL_EXT_shader_framebuffer_fetch : enable
precision mediump float;
uniform sampler2DShadow depths;
void main() {
    gl_FragColor = gl_LastFragData[0];
}
