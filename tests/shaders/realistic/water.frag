// Ripples from two normal maps; the sky and the bed are mixed by Fresnel's term.
precision mediump float;

uniform sampler2D rippleMap;
uniform sampler2D bed;
uniform samplerCube sky;
uniform vec3 tint;
uniform vec3 toSun;

varying vec3 surfaceNormal;
varying vec3 toEye;
varying vec4 ripples;
varying vec4 screen;

void main() {
    vec2 bump = texture2D(rippleMap, ripples.xy).xy + texture2D(rippleMap, ripples.zw).xy - 1.0;
    vec3 n = normalize(surfaceNormal + vec3(bump * 0.2, 0.0));
    vec3 view = normalize(toEye);
    vec3 mirrored = reflect(-view, n);
    vec3 below = texture2DProj(bed, screen + vec4(refract(-view, n, 0.75).xy * 0.05, 0.0, 0.0)).rgb * tint;
    float fresnel = 0.02 + 0.98 * pow(1.0 - clamp(dot(n, view), 0.0, 1.0), 5.0);
    float glint = pow(max(dot(mirrored, toSun), 0.0), 64.0);
    gl_FragColor = vec4(mix(below, textureCube(sky, mirrored).rgb, fresnel) + glint, 1.0);
}
