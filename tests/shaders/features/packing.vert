// Scalars that are computed alike share an instruction, though some must wait for their operands.
// run: u = 1 2 -3 4, w = 2 1 1 -1 -> lit = 1 0 2, chained = 4 8, decoded = 0.5 4 -1.5
// run: u = 4 -1 1 0, w = 1 2 3 5 -> lit = 5 1 10, chained = 2 10, decoded = 16 -0.5 0.5
uniform vec4 u, w;
varying vec3 lit, decoded;
varying vec2 chained;
float decode(float c) { return c <= 1.0 ? c / 2.0 : floor(c * c); }
void main() {
    float first = max(dot(u.xyz, w.xyz), 0.0);
    float early = first * 2.0;
    lit = vec3(first, max(dot(u.yzw, w.yzw), 0.0), early);
    // The second minimum depends on the first, so the two stay apart.
    float inner = min(dot(u.xy, w.xy), 20.0);
    chained = vec2(inner, min(dot(vec2(inner), w.yz), 20.0));
    decoded = vec3(decode(u.x), decode(u.y), decode(u.z));
}
