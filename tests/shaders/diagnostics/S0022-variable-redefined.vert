uniform float scale;

attribute vec4 position;
uniform vec2 scale;
