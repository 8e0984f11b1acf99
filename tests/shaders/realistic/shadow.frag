// Percentage-closer filtering of depths that are packed into RGBA.
precision highp float;

uniform sampler2D shadowMap;
uniform vec2 texelSize;
uniform lowp vec4 color;

varying vec4 lightSpace;
varying float diffuse;

float depthAt(vec2 p) {
    return dot(texture2D(shadowMap, p), 1.0 / vec4(1.0, 255.0, 65025.0, 16581375.0));
}

void main() {
    vec3 p = lightSpace.xyz / lightSpace.w * 0.5 + 0.5;
    float lit = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            lit += step(p.z - 0.002, depthAt(p.xy + vec2(x, y) * texelSize));
        }
    }
    gl_FragColor = vec4(color.rgb * (0.25 + diffuse * lit / 9.0), color.a);
}
