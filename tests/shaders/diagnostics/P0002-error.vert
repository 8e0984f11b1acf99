#ifndef LIGHTS
#error define LIGHTS first
#endif
