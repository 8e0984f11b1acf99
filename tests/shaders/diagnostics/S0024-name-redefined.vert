struct light { vec3 color; };
void light() {}
