void main() {
    for (int i = 0; i < 8; i++) i += 2;
}
