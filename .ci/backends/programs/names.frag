precision highp float;
invariant varying vec4 smooth;
varying vec4 unwritten;

void main() {
    gl_FragColor = smooth.x > 2.0 ? unwritten : smooth;
}
