#include "common.glsl"
#if QUALITY > 1
#endif QUALITY
#define SCALE(v, by) ((v) * (by))
const float x = SCALE(1.0);
#ifdef GL_ES
