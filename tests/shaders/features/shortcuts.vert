#version 300 es
// What the optimiser spells another way, beside near misses that it must leave alone.
// run: u = 3 -4 0.5 0.25, i = -75 -> doubled = -24 24 -2 0.25, gated = 0 -4 0.5 0, clamped = 0.5 0.75 -4 5, blends = 2.5 0.5 0.5, swapped = -4 3 0.5, unit = 1 0.5, cleared = -96 -96 -192
// run: u = -2 1 1 4, i = 75 -> doubled = -4 4 4 8, gated = 1 0 1 -2, clamped = 1 0 1 0, blends = 20 28 -2, swapped = 1 -2 1, unit = 1 0.25, cleared = 64 64 128
uniform vec4 u;
uniform int i;
out vec4 doubled, gated, clamped;
out vec3 blends, swapped;
out vec2 unit;
flat out ivec3 cleared;
void main() {
    doubled = vec4(2.0 * u.x * u.y, u.y * u.x * -2.0, u.w * (u.y * 2.0) * (u.z < 1.0 ? 1.0 : 0.5), 2.0 * (u.z * u.w));
    gated = vec4(float(u.x < 0.0) * u.y, u.y * float(u.x > 0.0), float(u.w > 0.0) * u.z, float(u.w > 1.0) * u.x);
    clamped = vec4(min(sqrt(u.w), 1.0), max(1.0 - abs(u.w), 0.0), min(u.y, 1.0), max(1.0 - u.y, 0.0));
    blends = vec3(mix(u.x * 2.0, u.y * 2.0, u.w), mix(u.x * 2.0, u.y * 4.0, u.w), u.x < 0.0 ? u.x : u.z);
    swapped = u.xyz * mat3(-0.0, 1.0, 0.0, 1.0, -0.0, -0.0, 0.0, -0.0, 1.0);
    // The second vector is scaled by the length of another, so it is no unit vector.
    vec2 along = vec2(u.w, u.z - u.z), scaled = along * inversesqrt(dot(along.xx * 4.0, along.xx * 2.0));
    unit = vec2(normalize(normalize(along)).x, normalize(scaled).x / (u.x < 0.0 ? 4.0 : 2.0));
    cleared = ivec3((i >> 5) << 5, (i >> 5) * 32, (i >> 5) << 6);
}
