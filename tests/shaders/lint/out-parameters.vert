attribute vec4 position;

void forgets(out float x) {} // W0002 `forgets` never sets `x`
void halves(out vec4 pair) { pair.xy = position.xy; } // W0002 `halves` leaves `pair.zw` unset
void nearer(float limit, out float nearest) { // W0002 `nearer` can leave `nearest` unset
    if (position.z > limit) return;
    nearest = position.z;
}
void adds(out float sum) { sum += 1.0; } // W0001 `sum` is read before it is set
void sets(out float y) { y = 1.0; }
void passes_on(out float z) { sets(z); }

void main() {
    float a, c = 1e3, d = 0.0, e;
    vec4 b;
    forgets(a);
    halves(b);
    nearer(1.0, c);
    adds(d);
    passes_on(e);
    gl_Position = b + c + d + e;
}
