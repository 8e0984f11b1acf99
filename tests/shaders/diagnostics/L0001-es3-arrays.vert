uniform Camera { mat4 view; };
float[2] weights;
void main() {
    float pair[2];
    pair[0] = float[2](0.25, 0.75)[0];
    for (int i = 0; i < pair.length(); i++) pair[i] = float(i << 1);
}
