precision mediump float;
uniform float gain = 1.5;
uniform sampler2D day, night;
float ramp(float t) { float t = t * t; return t; }
void main() {
    const float twice = gain * 2.0;
    gl_FragColor = texture2D(gain > 1.0 ? day : night, gain.xx);
}
