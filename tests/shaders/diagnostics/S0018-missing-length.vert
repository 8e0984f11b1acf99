#version 300 es
// profile: es3
uniform float weights[];
float[] first(float[] values);
float[];
float scalar[] = 1.0;
float[2] grid[3];
void main() {
    int pair[] = int[](1, 2);
    pair[] = 1;
}
