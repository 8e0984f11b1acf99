// A struct keeps its samplers while loops and branches change its numbers. A texel's alpha is 100 times its unit.
// run: layers[0].map = 1, layers[1].map = 2, layers[1].gain = 3, which = 1 -> gl_FragColor = 0 0 0 1200
// run: layers[0].map = 1, layers[0].gain = 1, which = 0 -> gl_FragColor = 0 0 0 100
precision highp float;
struct Layer { float gain; sampler2D map; };
uniform Layer layers[2];
uniform int which;
float fading(Layer layer) {
    float sum = 0.0;
    for (int i = 0; i < 300; i++) {
        if (layer.gain <= 0.0) break;
        sum += layer.gain * texture2D(layer.map, vec2(0.5)).a;
        layer.gain -= 1.0;
    }
    return sum;
}
void main() {
    gl_FragColor.w = fading(layers[which]);
}
