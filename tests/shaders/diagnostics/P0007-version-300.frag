#version 300 es
out vec4 color;
