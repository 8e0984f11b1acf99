// Names that mean something to a host's compiler, and varyings whose two ends it is strict about.
struct uint64_t { float index; };
struct location { vec4 average; };
struct whole { uint64_t bits; };
uniform location place;
uniform whole part;
uniform float average, nonprivate;
attribute vec4 position;
invariant varying vec4 smooth;
varying vec4 unwritten;

void main() {
    smooth = 0.5 + 0.3 * position * place.average * average * nonprivate / (part.bits.index + 1.0);
    gl_Position = position;
}
