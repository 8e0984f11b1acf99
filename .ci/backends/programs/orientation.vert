attribute vec4 position;
varying vec2 uv;

void main() {
    // Taking one corner across the diagonal turns one of the two triangles over.
    uv = position.x + position.y > 1.0 ? vec2(-0.53, -0.41) : position.xy;
    gl_Position = vec4(uv, 0.7 * uv.x - 0.2 * uv.y, 1.0);
}
