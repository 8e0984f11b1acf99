invariant uniform float scale;

void main() {
    gl_Position = vec4(0.0);
}

invariant gl_Position;
