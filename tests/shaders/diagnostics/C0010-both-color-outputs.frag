void main() {
    gl_FragColor = vec4(0.0);
    gl_FragData[0] = vec4(1.0);
}
