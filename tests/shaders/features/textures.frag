// The test texture gives (s, t, r, 100 * unit + detail), where a 2D lookup's r is s - t.
// run: image = 1, cube = 2, p = 8 4 2 -4 -> gl_FragData = 8 4 4 100  4 2 2 100  -2 -1 -1 101.5  8 4 2 196
#extension GL_EXT_draw_buffers : require
precision mediump float;
uniform sampler2D image;
uniform samplerCube cube;
varying vec4 p;
void main() {
    gl_FragData[0] = texture2D(image, p.xy);
    gl_FragData[1] = texture2DProj(image, p.xyz);
    gl_FragData[2] = texture2DProj(image, p, 1.5);
    gl_FragData[3] = textureCube(cube, p.xyz, p.w);
}
