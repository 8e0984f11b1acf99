#version 300 es
// A console's background layer: a map of tile numbers, tiles of four-bit pixels, and a palette.
precision highp float;
precision highp int;
uniform highp usampler2D map, tiles;
uniform lowp sampler2D palette;
uniform ivec2 scroll;
uniform int blend_mode;
uniform vec3 backdrop;
out vec4 color;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) + scroll;
    uint entry = texelFetch(map, (pixel >> 3) & (textureSize(map, 0) - 1), 0).r;
    ivec2 within = pixel & 7;
    if ((entry & 0x400u) != 0u) within.x ^= 7;
    if ((entry & 0x800u) != 0u) within.y ^= 7;
    uint row = texelFetch(tiles, ivec2(within.y, entry & 0x3FFu), 0).r;
    uint index = row >> (4 * within.x) & 15u;
    vec3 rgb = index == 0u ? backdrop : texelFetch(palette, ivec2(index, entry >> 12), 0).rgb;
    switch (blend_mode) {
    case 1: rgb = min(rgb + backdrop, 1.0); break;
    case 2: rgb = max(rgb - backdrop, 0.0); break;
    case 3: rgb = (rgb + backdrop) * 0.5; break;
    }
    color = vec4(rgb, 1.0);
}
