void main() { // W0003 `gl_FragColor` is not written on every path
    if (gl_FragCoord.x < 1.0) return;
    gl_FragColor = vec4(1.0);
}
