// A character: banded diffuse light over a cut-out texture.
precision mediump float;

uniform sampler2D skin;
uniform vec3 toLight;
uniform float bands;

varying vec3 worldNormal;
varying vec2 uv;

void main() {
    vec4 texel = texture2D(skin, uv);
    if (texel.a < 0.1) discard;
    float diffuse = dot(normalize(worldNormal), toLight) * 0.5 + 0.5;
    gl_FragColor = vec4(texel.rgb * (ceil(diffuse * bands) / bands), texel.a);
}
