#version 300 es
// Each instance blends with the one before by framebuffer fetch, beside a second colour that nothing blends with.
#extension GL_EXT_shader_framebuffer_fetch : require
#extension GL_EXT_blend_func_extended : require
precision highp float;
in vec2 uv;
layout(location = 0) inout vec4 color;
layout(location = 0, index = 1) out vec4 weight;

void main() {
    color = 0.5 * color.yzwx + 0.25 + 0.2 * vec4(uv, -uv);
    weight = uv.yxyx;
}
