// run: x = 0.25, buffer = 2 -> gl_FragData = 1 1 1 1  0 0 0 0  0.25 0.25 0.25 0.25  0 0 0 0, gl_FragDepthEXT = 0.75
#extension GL_EXT_frag_depth : require
#extension GL_EXT_draw_buffers : require
precision mediump float;
uniform int buffer;
varying float x;
void main() {
    gl_FragData[0] = vec4(1.0);
    gl_FragData[buffer] = vec4(x);
    gl_FragDepthEXT = 1.0 - x;
}
