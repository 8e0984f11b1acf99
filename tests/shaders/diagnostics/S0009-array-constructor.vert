#version 300 es
// profile: es3
void main() {
    float three[3] = float[3](1.0, 2.0);
    float mixed[] = float[](1.0, true);
    int count = three.length + vec2(1.0).length() + three.size();
}
