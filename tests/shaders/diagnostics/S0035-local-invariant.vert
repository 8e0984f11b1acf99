void main() {
    invariant gl_Position;
}
