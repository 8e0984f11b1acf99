struct Light { vec3 toward; float gains[2]; };
uniform Light lights[2];
uniform mat4 transform;
attribute vec4 position;
attribute mat2 spin;
invariant varying vec2 uv;

void main() {
    uv = spin * position.xy * lights[1].gains[0];
    gl_Position = transform * position + gl_DepthRange.near;
    gl_PointSize = 2.0;
}
