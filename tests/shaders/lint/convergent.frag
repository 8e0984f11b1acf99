#version 300 es
// All the pixels of a primitive come to each derivative together, or it needs no neighbours.
precision mediump float;
uniform sampler2D image;
uniform mediump sampler2DShadow shadow;
uniform float u;
uniform int n;
in vec2 uv;
flat in int layer;
out vec4 color;

vec4 look(bool is_wanted) { return is_wanted ? texture(image, uv) : vec4(0.0); }
float by_mode() {
    if (n == 0) {
        if (uv.x < 0.0) return 0.0;
        return 1.0;
    }
    return dFdx(uv.x);
}

void main() {
    color = look(u > 0.0) + by_mode();
    if (u * 2.0 > 1.0 || layer == 1 || gl_FrontFacing) color += texture(image, uv);
    if (texture(image, vec2(u)).r > 0.5) color += fwidth(uv.x);
    if (uv.x > 0.5) {
        color += textureLod(image, uv, 0.0) + textureGrad(image, uv, uv, uv) + texelFetch(image, ivec2(uv), 0);
        color += texture(image, vec2(0.5)) + texture(image, uv, -100.0) + texture(shadow, vec3(uv, 0.5));
    }
    vec2 mixed = vec2(u, uv.x);
    if (mixed.x > 0.0) color += texture(image, uv);
    float reused = uv.x;
    reused = u;
    if (reused > 0.0) color += texture(image, uv);
    for (int i = 0; i < 8; i++) {
        if (i == n) break;
        color += texture(image, uv);
        for (int j = 0; j < 4; j++) if (color.a > 1.0) break;
    }
    if (u < 0.0) discard;
    color += texture(image, uv);
    if (color.a < 0.5) discard;
}
