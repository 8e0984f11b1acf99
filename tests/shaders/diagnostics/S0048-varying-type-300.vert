#version 300 es
// profile: es3
struct Ray { vec3 from, to; };
struct Path { Ray first; };
out Ray rays[2];
out Path path;
in bool visible;
void main() {}
