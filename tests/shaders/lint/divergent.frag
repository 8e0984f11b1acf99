#version 300 es
precision mediump float;
uniform sampler2D image;
uniform float u;
in vec2 uv;
out vec4 color;

vec4 look(vec2 at) { return texture(image, at); } // W0005 choosing a mipmap
float after_return() {
    if (uv.x < 0.0) return 0.0;
    return dFdx(uv.x); // W0004 `dFdx` needs the neighbouring pixels, which may take another path
}
float sign_of(float x) {
    if (x < 0.0) return -1.0;
    return 1.0;
}

void main() {
    color = look(uv) + after_return();
    if (uv.x > 0.5) {
        color += texture(image, uv); // W0005 choosing a mipmap
        color += texture(image, uv.yx);
        color += fwidth(uv.y); // W0004 `fwidth`
    }
    if (uv.y > 0.5) color += look(uv);
    color += uv.x > 0.1 ? dFdy(uv.x) : 0.0; // W0004 `dFdy`
    bool is_edge = uv.x > 0.2 && fwidth(uv.x) > 0.1; // W0004 `fwidth`

    float chosen = 0.0;
    if (uv.x > 0.3) chosen = 1.0;
    if (chosen > u) color += texture(image, uv); // W0005 choosing a mipmap
    if (sign_of(uv.x) > u) color += texture(image, uv); // W0005 choosing a mipmap

    for (int i = 0; i < 4; i++) {
        color += texture(image, uv); // W0005 choosing a mipmap
        if (color.a > 1.0) break;
    }
    for (int i = 0; i < 4; i++) {
        color += texture(image, uv);
        if (color.a > 1.0) continue;
        color += texture(image, uv); // W0005 choosing a mipmap
    }
    for (float x = 0.0; x < uv.x; x += 0.1) color += texture(image, uv); // W0005 choosing a mipmap
    float first = 0.0, second = 0.0;
    for (int i = 0; i < 4; i++) {
        if (second > u) color += texture(image, uv); // W0005 choosing a mipmap
        second = first;
        first = uv.x;
    }

    if (color.a < 0.5) discard;
    color += texture(image, uv); // W0006 may have been discarded
    color += dFdx(uv.x);
}
