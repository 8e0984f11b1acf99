// The test texture's alpha is 100 * unit + the level, or + dPdx.s + 10 * dPdy.t.
// run: image = 1, cube = 2, p = 8 4 2 -4 -> gl_FragData = 8 4 4 102  4 2 2 148  8 4 2 196  8 4 2 228
#extension GL_EXT_shader_texture_lod : require
#extension GL_EXT_draw_buffers : require
precision mediump float;
uniform sampler2D image;
uniform samplerCube cube;
varying vec4 p;
void main() {
    gl_FragData[0] = texture2DLodEXT(image, p.xy, p.z);
    gl_FragData[1] = texture2DProjGradEXT(image, p.xyz, p.xy, p.xy);
    gl_FragData[2] = textureCubeLodEXT(cube, p.xyz, p.w);
    gl_FragData[3] = textureCubeGradEXT(cube, p.xyz, p.xyz, p.yzx);
}
