void main() {
    gl_Position = mat4(1.0) * vec3(1.0);
    bool inside = gl_Position < vec4(1.0);
    int odd = 7 % 2;
    gl_PointSize *= vec2(2.0);
}
