// The test texture gives (s, t, r, 100 * unit + detail), where a 2D lookup's r is s - t.
// run: image = 1, cube = 2, p = 8 4 2 -4 -> base = 4 8 -4 100, level = 4 2 2 103, face = 8 4 2 196
uniform sampler2D image;
uniform samplerCube cube;
attribute vec4 p;
varying vec4 base, level, face;
void main() {
    base = texture2D(image, p.yx);
    level = texture2DProjLod(image, p.xyz, 3.0);
    face = textureCubeLod(cube, p.xyz, p.w);
}
