attribute vec4 position;
varying vec4 written, packed_in, culled;
varying vec2 forgotten; // W0003 `forgotten` is never written

void main() { // W0003 `gl_Position` is never written
    written = position;
    packed_in.xy = position.xy;
    if (position.w > 0.0) culled = position;
}
