void main() {
    break;
    discard;
}
