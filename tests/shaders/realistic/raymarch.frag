// Sphere tracing of a blended ball and box on a floor, with soft shadows.
precision highp float;

uniform float time;

varying vec2 uv;

float box(vec3 p, vec3 size) {
    vec3 d = abs(p) - size;
    return length(max(d, 0.0)) + min(max(d.x, max(d.y, d.z)), 0.0);
}

float blend(float a, float b, float radius) {
    float t = clamp(0.5 + 0.5 * (b - a) / radius, 0.0, 1.0);
    return mix(b, a, t) - radius * t * (1.0 - t);
}

float scene(vec3 p) {
    float ball = length(p - vec3(sin(time), 0.3, 0.0)) - 0.6;
    return min(blend(ball, box(p + vec3(0.5, 0.5, 0.0), vec3(0.5)), 0.3), p.y + 1.0);
}

vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.01, 0.0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

bool march(vec3 origin, vec3 direction, out vec3 hit) {
    float travelled = 0.0;
    for (int i = 0; i < 48; i++) {
        hit = origin + direction * travelled;
        float gap = scene(hit);
        if (gap < 0.002) return true;
        travelled += gap;
        if (travelled > 20.0) break;
    }
    return false;
}

float shadow(vec3 p, vec3 toLight) {
    float lit = 1.0;
    for (float t = 0.125; t < 2.0; t += 0.125) lit = min(lit, 6.0 * scene(p + toLight * t) / t);
    return max(lit, 0.0);
}

void main() {
    vec3 direction = normalize(vec3(uv * 2.0 - 1.0, -1.5));
    vec3 color = mix(vec3(0.8, 0.85, 0.9), vec3(0.3, 0.5, 0.9), uv.y);
    vec3 hit;
    if (march(vec3(0.0, 0.2, 3.0), direction, hit)) {
        vec3 toLight = normalize(vec3(0.6, 0.8, 0.4));
        float diffuse = max(dot(normalAt(hit), toLight), 0.0) * shadow(hit, toLight);
        color = mix(color, vec3(0.9, 0.6, 0.4) * (0.15 + diffuse), exp(-0.02 * dot(hit, hit)));
    }
    gl_FragColor = vec4(sqrt(color), 1.0);
}
