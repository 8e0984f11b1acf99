// Samplers in arrays and structs, and as parameters. A texel's alpha is 100 times its unit.
// run: maps = 1 2 3, layer.map = 5, layer.gain = 2 -> gl_FragColor = 100 200 300 1000
precision mediump float;
struct Layer { float gain; sampler2D map; };
uniform sampler2D maps[3];
uniform Layer layer;
float alpha(sampler2D map) { return texture2D(map, vec2(0.5)).a; }
float weighted(Layer l) { return l.gain * alpha(l.map); }
void main() {
    for (int i = 0; i < 3; i++) gl_FragColor[i] = alpha(maps[i]);
    gl_FragColor.w = weighted(layer);
}
