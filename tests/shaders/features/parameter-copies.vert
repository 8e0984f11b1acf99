// Parameters are copied in and out, so they alias neither their arguments nor each other.
// run: x = 1 -> byValue = 1 12, sameTwice = 2 1, withGlobal = 2 1, target = 0 5 2
uniform float x;
varying vec2 byValue, sameTwice, withGlobal;
varying vec3 target;
float g;
int place;
float scribble(float v) { v += 1.0; g = 10.0; return v + g; }
float both(inout float a, float b) { a += 1.0; return b; }
float throughGlobal(inout float a) { a += 1.0; float seen = g; g = 50.0; return seen; }
void move(out float a) { place = 2; a = 5.0; }
void main() {
    float v = x;
    byValue.y = scribble(v);
    byValue.x = v;
    sameTwice.y = both(v, v);
    sameTwice.x = v;
    g = x;
    withGlobal.y = throughGlobal(g);
    withGlobal.x = g;
    vec2 pair = vec2(0.0);
    place = int(x);
    move(pair[place]);
    target = vec3(pair, place);
}
