// Passes a tangent frame on for normal mapping.
uniform mat4 modelView;
uniform mat4 projection;
uniform mat3 normalMatrix;
uniform vec4 uvTransform;

attribute vec4 position;
attribute vec3 normal;
attribute vec4 tangent;
attribute vec2 texCoord;

varying vec3 viewPosition;
varying mat3 frame;
varying vec2 uv;

void main() {
    vec4 p = modelView * position;
    vec3 n = normalize(normalMatrix * normal);
    vec3 t = normalize(normalMatrix * tangent.xyz);
    frame = mat3(t, cross(n, t) * tangent.w, n);
    viewPosition = p.xyz;
    uv = texCoord * uvTransform.xy + uvTransform.zw;
    gl_Position = projection * p;
}
