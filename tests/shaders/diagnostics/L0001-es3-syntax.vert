layout(location = 0) in vec4 position;
uniform Camera { mat4 view; };

void main() {
    float[2] weights;
    vec2 v = {1.0, 2.0};
    int count = lights.length();
    int mask = 3u;
}
