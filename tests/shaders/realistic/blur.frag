// One direction of a Gaussian blur, 17 taps wide.
precision mediump float;

const int RADIUS = 8;
const float SIGMA = 3.5;

uniform sampler2D image;
uniform vec2 stride;

varying vec2 uv;

float weight(float distance) {
    return exp(-distance * distance / (2.0 * SIGMA * SIGMA));
}

void main() {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = -RADIUS; i <= RADIUS; i++) {
        sum += texture2D(image, uv + stride * float(i)) * weight(float(i));
        total += weight(float(i));
    }
    gl_FragColor = sum / total;
}
