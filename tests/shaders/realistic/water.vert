// A surface displaced by three travelling waves.
struct Wave {
    vec2 direction;
    float height;
    float frequency;
};

uniform Wave waves[3];
uniform float time;
uniform mat4 viewProjection;
uniform vec3 eye;

attribute vec3 position;

varying vec3 surfaceNormal;
varying vec3 toEye;
varying vec4 ripples;
varying vec4 screen;

void main() {
    vec3 p = position;
    vec2 slope = vec2(0.0);
    for (int i = 0; i < 3; i++) {
        float phase = dot(waves[i].direction, position.xy) * waves[i].frequency + time;
        p.z += 0.1 * waves[i].height * sin(phase);
        slope += waves[i].direction * (0.1 * waves[i].height * waves[i].frequency * cos(phase));
    }
    surfaceNormal = vec3(-slope, 1.0);
    toEye = eye - p;
    ripples = p.xyxy * vec4(0.5, 0.5, 0.3, -0.3) + time * vec4(0.02, 0.01, -0.01, 0.03);
    gl_Position = viewProjection * vec4(p, 1.0);
    screen = vec4((gl_Position.xy + gl_Position.w) * 0.5, gl_Position.zw);
}
