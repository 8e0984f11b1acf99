void main() {
    gl_Position = true ? vec4(1.0) : 0.0;
}
