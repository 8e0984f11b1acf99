// The test texture gives (s, t, r, 100 * unit + detail), where a 2D lookup's r is s - t.
// run: volume = 1, camera = 2, p = 8 4 2 -4 -> gl_FragColor = 6 3 3.5 300
#extension GL_OES_texture_3D : require
#extension GL_OES_EGL_image_external : require
precision mediump float;
uniform lowp sampler3D volume;
uniform samplerExternalOES camera;
varying vec4 p;
void main() {
    gl_FragColor = texture3DProj(volume, p) + texture2D(camera, p.xy);
}
