// Each of these is sound, or may well be, so nothing is said.
precision mediump float;
uniform float u, w;
uniform int n;
varying vec2 uv;
struct Hit { float distance; vec3 normal; };
float global;

void start() { global = u; }
bool intersect(out Hit hit) {
    if (uv.x < 0.0) return false;
    hit.distance = uv.x;
    return true;
}
float scaled(bool is_scaled) {
    float scale;
    if (is_scaled) scale = u;
    return scale;
}
void fill(inout vec2 pair) { pair = uv; }
float never_called() { float x; return x; }

void main() {
    start();
    vec4 color = vec4(global + scaled(true));

    float both, opposite, twice, again, left;
    if (u > 0.0) both = 1.0; else both = 2.0;
    if (uv.x < 0.5) opposite = 1.0; else if (uv.x >= 0.5) opposite = 2.0;
    if (u < w) twice = 1.0;
    if (u >= w) twice = 2.0;
    if (u > 1.0) again = 1.0;
    if (u > 1.0) color += again;
    if (u > 2.0) discard; else left = 1.0;
    color += both + opposite + twice + left;

    Hit hit;
    if (intersect(hit)) color += hit.distance;
    vec2 pair;
    fill(pair);
    vec4 spare;
    spare.xy = pair;
    color.xy += (spare * 2.0).xy;

    float table[4], large[1000], found, previous, last;
    for (int i = 0; i < 4; i++) {
        table[i] = float(i);
        large[i] = u;
        if (i == n) found = u;
        if (i > 0) color += previous;
        previous = u;
        last = w;
    }
    color += table[2] + large[3] + found + last;

    float late;
    if (w > 0.0) late = 1.0;
    if (w <= 0.0) discard;
    gl_FragColor = color + late;
}
