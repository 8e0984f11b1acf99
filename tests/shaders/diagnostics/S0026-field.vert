struct Light { vec3 color; };
uniform Light sun;

void main() {
    gl_Position.xyz = sun.colour;
    gl_PointSize = sun.color.w;
}
