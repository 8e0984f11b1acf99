// A television: a curved tube, scan lines, an aperture mask and a vignette.
precision mediump float;

uniform sampler2D image;
uniform vec2 sourceSize;
uniform float curvature;

varying vec2 uv;

vec2 bend(vec2 p) {
    p = p * 2.0 - 1.0;
    p *= 1.0 + p.yx * p.yx * curvature * 0.25;
    return p * 0.5 + 0.5;
}

vec3 mask(float column) {
    float phase = mod(floor(column), 3.0);
    if (phase < 1.0) return vec3(1.0, 0.7, 0.7);
    if (phase < 2.0) return vec3(0.7, 1.0, 0.7);
    return vec3(0.7, 0.7, 1.0);
}

void main() {
    vec2 p = bend(uv);
    if (any(lessThan(p, vec2(0.0))) || any(greaterThan(p, vec2(1.0)))) {
        gl_FragColor = vec4(0.0, 0.0, 0.0, 1.0);
        return;
    }
    vec3 color = pow(texture2D(image, p).rgb, vec3(2.2));
    color *= 0.75 + 0.25 * sin(p.y * sourceSize.y * 6.2831853);
    color *= mask(gl_FragCoord.x) * (1.0 - smoothstep(0.3, 0.8, distance(p, vec2(0.5))));
    gl_FragColor = vec4(pow(color, vec3(1.0 / 2.2)), 1.0);
}
