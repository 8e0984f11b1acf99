float twice;
int twice;
#line 40 2
void main() { gl_Position = vec4(twixe); while (true) {} }
