in vec4 position;
highp uniform float scale;
void reset(const out float x) {}
