attribute mediump vec2 uv;
