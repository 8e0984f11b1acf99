#version 300 es
// profile: es3
precision mediump float;
uniform Material { sampler2D map; struct Tint { vec3 color; } tint; } material;
uniform Fog { float density; } fog;
uniform Wind { vec2 gust; };
uniform vec2 gust;
void main() {
    fog.density = Fog.density;
    bool same = fog == fog;
}
