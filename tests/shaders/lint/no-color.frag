void main() {} // W0003 `gl_FragColor` is never written
