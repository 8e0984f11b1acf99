#version 300 es
precision mediump float;
layout(location = 0) out vec4 albedo; // W0003 `albedo.w` is never written
layout(location = 1) out vec4 depth;
layout(location = 2) out vec4 normal; // W0003 `normal` is never written

void main() { // W0003 `gl_FragDepth` is not written on every path
    albedo.rgb = vec3(1.0);
    depth.r = gl_FragCoord.z;
    if (gl_FragCoord.x > 1.0) gl_FragDepth = 0.5;
}
