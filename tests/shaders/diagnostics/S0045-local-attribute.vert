void main() {
    attribute vec4 position;
}
