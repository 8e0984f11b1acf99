// An operation takes the highest precision of its operands, and scopes inherit defaults.
// run: low = 0.5, medium = 4, high = 8 -> gl_FragColor = 0.25 2 4 16
precision lowp float;
varying float low;
varying mediump float medium;
varying highp float high;
void main() {
    gl_FragColor.xyz = vec3(low * low, low * medium, low * high);
    {
        precision mediump float;
        float wide = medium;
        gl_FragColor.w = wide * wide;
    }
}
