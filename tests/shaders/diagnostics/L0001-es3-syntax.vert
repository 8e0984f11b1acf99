layout(location = 0) in vec4 position;
centroid varying vec2 uv;

void main() {
    float weights[2] = {0.25, 0.75};
    int mask = 3u;
    float wide = (float) mask;
    switch (mask) {
    case 1: break;
    default: break;
    }
}
