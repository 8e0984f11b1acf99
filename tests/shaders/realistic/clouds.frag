// Five octaves of value noise.
precision highp float;

uniform float time;

varying vec2 uv;

float hash(vec2 cell) {
    float n = mod(dot(cell, vec2(17.0, 59.0)), 251.0);
    return mod((n * 31.0 + 7.0) * n, 251.0) / 251.0;
}

float noise(vec2 p) {
    vec2 cell = floor(p);
    vec2 t = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash(cell), hash(cell + vec2(1.0, 0.0)), t.x),
               mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), t.x), t.y);
}

void main() {
    const mat2 twist = mat2(1.6, 1.2, -1.2, 1.6);
    vec2 p = uv * 3.0 + time * 0.1;
    float cover = 0.0, amplitude = 0.5;
    for (int octave = 0; octave < 5; octave++) {
        cover += amplitude * noise(p);
        p = twist * p;
        amplitude *= 0.5;
    }
    gl_FragColor = vec4(mix(vec3(0.25, 0.45, 0.85), vec3(1.0), smoothstep(0.35, 0.75, cover)), 1.0);
}
