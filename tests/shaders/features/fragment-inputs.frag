// run: gl_FragCoord = 3.5 4.5 0.25 1, gl_FrontFacing = 1, gl_PointCoord = 0.5 0.75, gl_DepthRange.diff = 0.5 -> gl_FragColor = 4.5 0.75 1 0.125
// run: gl_FrontFacing = 0 -> gl_FragColor = 0 0 -1 0
precision mediump float;
void main() {
    gl_FragColor = vec4(gl_FragCoord.y, gl_PointCoord.t, gl_FrontFacing ? 1.0 : -1.0, gl_FragCoord.z * gl_DepthRange.diff);
}
