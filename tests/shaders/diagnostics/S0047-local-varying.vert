void main() {
    varying vec2 uv;
}
