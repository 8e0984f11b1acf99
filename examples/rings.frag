precision mediump float;
varying vec2 uv;

void main() {
    float glow = 0.0;
    for (float radius = 0.0; radius < 0.75; radius += 0.03125)
        glow += clamp(1.0 - 120.0 * abs(distance(uv, vec2(0.5)) - radius), 0.0, 1.0);
    gl_FragColor = vec4(glow * vec3(uv, 1.0), 1.0);
}
