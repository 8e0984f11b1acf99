uniform vec4 tint;
varying vec2 uv;
