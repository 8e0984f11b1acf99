// The Mandelbrot set, with a smooth palette.
precision highp float;

uniform vec2 centre;
uniform float zoom;

varying vec2 uv;

void main() {
    vec2 c = (uv - centre) * (2.0 + zoom) - vec2(0.5, 0.0);
    vec2 z = vec2(0.0);
    float trips = 0.0;
    for (int i = 0; i < 64; i++) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        if (dot(z, z) > 64.0) break;
        trips++;
    }
    vec3 color = vec3(0.0);
    if (trips < 64.0) {
        float depth = trips - log2(log2(dot(z, z)));
        color = 0.5 + 0.5 * cos(depth * 0.2 + vec3(3.0, 3.6, 4.0));
    }
    gl_FragColor = vec4(color, 1.0);
}
