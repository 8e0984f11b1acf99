void reset(out float x);
void reset(inout float x) { x = 0.0; }
