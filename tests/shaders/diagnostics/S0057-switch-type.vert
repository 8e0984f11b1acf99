#version 300 es
// profile: es3
in float kind;
void main() {
    switch (kind) {
    case 0: break;
    }
}
