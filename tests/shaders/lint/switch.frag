#version 300 es
precision mediump float;
uniform int mode;
uniform sampler2D image;
in vec2 uv;
out vec4 color;

void main() {
    float covered, uncovered, fallen, broken;
    switch (mode) {
        case 0: covered = 1.0; break;
        default: covered = 2.0;
    }
    switch (mode) {
        case 0: uncovered = 1.0; break;
        case 1: uncovered = 2.0; break;
    }
    switch (mode) {
        case 0: fallen = 1.0;
        case 1: fallen = 2.0; break;
        default: fallen = 3.0;
    }
    switch (mode) {
        case 0: if (uv.x > 0.5) break; broken = 1.0; break;
        default: broken = 2.0;
    }
    color = vec4(covered + fallen);
    color += uncovered; // W0001 `uncovered` can be read
    color += broken; // W0001 `broken` can be read

    switch (mode) {
        case 0: color += texture(image, uv); break;
    }
    switch (int(uv.x)) {
        case 0: color += texture(image, uv); break; // W0005 choosing a mipmap
    }
    color += texture(image, uv);
}
