uniform sampler2D image;

void main() {
    gl_Position = vec4(image);
}
