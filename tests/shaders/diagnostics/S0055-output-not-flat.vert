#version 300 es
// profile: es3
struct Hit { float depth; uint id; };
out int index;
out Hit hit;
void main() {}
