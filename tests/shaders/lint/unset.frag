precision mediump float;
uniform float u, w;
uniform int n;
varying vec2 uv;
struct Light { vec3 color; float falloff[2]; };
float global;

float half_of(float x) { return x * 0.5; }
void add_one(inout float x) { x += 1.0; } // W0001 `total` is read before
float red(Light light) { return light.color.r; }

void main() {
    gl_FragColor = vec4(0.0);
    float plain;
    gl_FragColor.r += plain; // W0001 `plain` is read before it is set
    gl_FragColor.g += plain;
    gl_FragColor += global; // W0001 `global` is read

    vec4 part;
    part.xy = uv;
    gl_FragColor.xy += part.yx;
    gl_FragColor += part * 2.0; // W0001 `part.zw` is read

    mat2 turn;
    turn[0] = uv;
    turn[1].x = u;
    gl_FragColor.xy += turn * uv; // W0001 `turn[1].y` is read

    Light light;
    light.color = vec3(u);
    light.falloff[0] = u;
    gl_FragColor.r += red(light) + light.falloff[0];
    gl_FragColor.r += light.falloff[1]; // W0001 `light.falloff[1]` is read

    float argument, total;
    gl_FragColor.r += half_of(argument); // W0001 `argument` is read
    add_one(total);
    gl_FragColor.r += total;

    float one_side;
    if (u > 0.0) one_side = 1.0;
    gl_FragColor.r += one_side; // W0001 `one_side` can be read

    float chain;
    if (n == 0) chain = 1.0;
    else if (n == 1) chain = 2.0;
    gl_FragColor.r += chain; // W0001 `chain` can be read

    float skipped;
    bool both = u > 0.0 && (skipped = w) > 0.0;
    gl_FragColor.r += skipped; // W0001 `skipped` can be read

    float sum, rare, previous;
    for (int i = 0; i < 4; i++) {
        sum += u; // W0001 `sum` is read
        if (uv.x > float(i)) rare += 1.0; // W0001 `rare` is read
        gl_FragColor.r += previous; // W0001 `previous` can be read
        previous = float(i);
    }
    gl_FragColor.r += sum + rare;

    bool flag;
    if (flag) gl_FragColor.a = 1.0; // W0001 `flag` is read
    int index;
    gl_FragColor[index] = 1.0; // W0001 `index` is read
    float large[1000];
    gl_FragColor.r += large[7]; // W0001 `large` is read
}
