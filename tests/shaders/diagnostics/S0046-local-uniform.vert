void main() {
    uniform float scale;
}
